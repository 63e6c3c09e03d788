"""The menus, worked as a player would, in one window. `test_shell.py` runs it as a program."""

import gc
import json
import shutil
import traceback
import weakref
from pathlib import Path
from types import SimpleNamespace

import numpy as np
from direct.gui.DirectGuiBase import DirectGuiWidget
from panda3d.core import ButtonHandle, KeyboardButton
from pytest import approx
from scenes import ARCADE, DATA
from test_gamepad import DUALSENSE, Pad

import silkline as sl
from silkline.game.costumes import COSTUMES
from silkline.game.modes import best_times
from silkline.game.modes.mode import Mode, Outcome
from silkline.game.modes.trial import MEDALS
from silkline.game.progress import load_progress
from silkline.game.screen import Options
from silkline.game.session import Session
from silkline.game.settings import TEXT_SIZES, load_settings, offers
from silkline.game.shell import RESULT_DEAF, Shell
from silkline.game.ui.navigation import REPEAT_DELAY, REPEAT_INTERVAL
from silkline.game.ui.title_pages import keep_recent
from silkline.riders.routes import find_route

FRAME = 0.05
mouse = SimpleNamespace(x=0.9, y=0.9)


def wait(seconds=0.0):
    for _ in range(round(seconds / FRAME) + 1):
        shell.frame(FRAME)
    while shell.waiting.is_busy:
        shell.frame(FRAME)


def tap(*buttons):
    for button in buttons:
        for is_down in (True, False):
            shell.controls._change("keys", button, is_down)
        wait()


def texts():
    return [row.text for row in shell.menu.sheet.rows]


def current():
    return texts()[shell.menu.current]


def choose(*rows):
    for text in rows:
        shell.menu.go_to(texts().index(text))
        tap("enter")


def point_at(text, step=0):
    view, base = shell.navigation.view, shell.base
    wanted = texts().index(text), step
    left, right, bottom, top = next(box for box, target in view.targets if target == wanted)
    spot = base.aspect2d.get_relative_point(view.root, ((left + right) / 2, 0, (bottom + top) / 2))
    mouse.x, mouse.y = spot.x / base.a2dRight, spot.z / base.a2dTop
    wait()


def plugged(pad):
    shell.controls._drop_pad()
    shell.controls._connect(pad)

    def push(*buttons):
        for button in buttons:
            for is_down in (True, False):
                pad.set(button, is_down)
                wait()

    return push


def the_title_counts_for_nothing_and_offers_the_lessons_first():
    start = shell.session.state.position
    wait(0.5)
    assert shell.session.state.position != start
    assert (shell.played, shell.swings, shell.distance, current()) == (0, 0, 0, "Lessons")
    tap("escape")
    assert shell.menu.is_open


def the_mouse_hovers_clicks_adjusts_and_scrolls():
    point_at("Settings")
    assert current() == "Settings"
    tap("mouse1")
    point_at("Input")
    tap("mouse1")
    point_at("Sensitivity", -1)
    tap("mouse1")
    assert load_settings().value.sensitivity == 0.8
    tap("mouse3")
    choose("Controls")
    tap(*["wheel_down"] * 20)
    point_at("Back")
    tap("mouse1")
    assert shell.menu.sheet.title == "Settings"


def a_pad_steers_by_stick_and_its_press_does_not_reach_the_game():
    pad = Pad()
    push = plugged(pad)
    choose("Settings", "Controls")
    pad.axes["left_y"] = -1.0
    wait(REPEAT_DELAY / 2)
    assert shell.menu.current == 1
    wait(REPEAT_DELAY / 2 + 5 * REPEAT_INTERVAL)
    pad.axes["left_y"] = 0.0
    assert 5 <= shell.menu.current <= 8
    push("face_b", "face_b")
    shell.play("free")
    wait(0.5)
    push("start")
    assert current() == "Resume"
    jumps = shell.session.tally["jump"]
    pad.set("face_a", True)
    wait(0.3)
    assert (shell.menu.is_open, shell.session.tally["jump"]) == (False, jumps)
    pad.set("face_a", False)
    wait()
    push("face_a")
    assert shell.session.tally["jump"] == jumps + 1


def prompts_follow_the_device_the_bindings_and_the_layout():
    def spelt():
        return shell.names.spell("{forward} {jump} {look} {nothing} {")

    choose("Settings", "Controls", "Jump")
    tap("j")
    assert spelt() == "W J Mouse {nothing} {"
    plugged(Pad())("face_b")
    assert spelt() == "Left stick ↑ A Right stick {nothing} {"
    plugged(Pad(model=DUALSENSE))("face_b")
    assert "✕" in spelt()
    tap("k")
    french = {"w": KeyboardButton.ascii_key("z")}
    shell.names._layout = SimpleNamespace(
        get_mapped_button=lambda key: french.get(key, ButtonHandle.none()),
        get_mapped_button_label=lambda key: "",
    )
    assert spelt().startswith("Z J")


def every_page_fits_at_the_largest_text_and_every_setting_has_a_row():
    shell.display.stored.value.text_size = max(TEXT_SIZES)
    shell.save_settings()
    pages = dict.fromkeys(each.page for each in offers().values())
    seen, base, root = set(), shell.base, shell.navigation.view.root
    ways = [
        (),
        ("Play", "Courses"),
        ("Play", "Time trial"),
        ("Play",),
        ("Place", "Open a file"),
        ("Hero",),
        ("Settings", "Controls"),
    ]
    for way in [*ways, *(("Settings", page) for page in pages)]:
        shell.menu.back_to_first()
        for text in way:
            choose(*[text] * (text in texts()))
        seen |= set(texts())
        for key in ("home", "end"):
            tap(key)
            labels = [each for each in root.find_all_matches("**/+TextNode") if each.node().text]
            low, high = np.array(
                [each.get_tight_bounds(base.aspect2d) for each in labels]
            ).swapaxes(0, 1)
            assert np.abs([low, high])[..., 0].max() < base.a2dRight, way
            assert np.abs([low, high])[..., 2].max() < base.a2dTop, way
            overlap = (np.minimum(high[:, None], high) - np.maximum(low[:, None], low))[..., ::2]
            assert (overlap.min(axis=2) > 0.005).sum() == len(labels), way
            assert shell.menu.current in shell.menu.shown
            assert current() in [each.node().text for each in labels], way
    assert seen >= {each.text for each in offers().values()}


def a_bad_file_is_explained_and_a_good_one_is_remembered():
    Path("maps").mkdir()
    shutil.copy(DATA / "tower.obj", "maps/{jump}\1.obj")
    Path("maps/broken.glb").write_text("nothing")
    Path("maps/notes.txt").touch()
    before = shell.session
    choose("Place", "Open a file", "maps/")
    assert "notes.txt" not in texts()
    choose("broken.glb")
    assert "broken.glb" in shell.menu.sheet.text and shell.session is before
    choose("Back", "{jump}\1.obj")
    assert shell.session is not before and shell.session.is_showing_off
    assert [Path(each.file).name for each in load_progress().value.places] == ["{jump}\1.obj"]
    shutil.rmtree("maps")
    choose("Place", "{jump}\1.obj")
    assert shell.menu.sheet.title == "That did not open"
    tap("escape", "escape")
    Path("fleeting").mkdir()
    choose("Place", "Open a file")
    Path("fleeting").rmdir()
    choose("fleeting/")
    assert "cannot be read" in shell.menu.sheet.text


def a_change_of_place_leaves_nothing_behind():
    def census():
        base = shell.base
        nodes = (len(root.find_all_matches("**")) for root in (base.render, base.render2d))
        tasks, buffers = base.task_mgr.getAllTasks(), base.graphics_engine.windows
        return *nodes, len(tasks), len(buffers), len(DirectGuiWidget.guiDict)

    counts, worlds = [], []
    for _ in range(3):
        for mode in ("hunt", "trial", "lessons", "free"):
            shell.play(mode)
            wait()
        worlds.append(weakref.ref(shell.session.world))
        shell.move_to(Session(sl.World.load(DATA / "tower.obj"), ARCADE))
        shell.game.hud.pass_time(60)
        wait()
        counts.append(census())
    gc.collect()
    assert counts[1] == counts[2], counts
    assert [world() for world in worlds] == [None] * 3


def a_costume_is_worn_and_saved():
    choose("Hero")
    tap("arrow_right")
    data = shell.game.stage.figure.root.find("**/+GeomNode").node().get_geom(0).get_vertex_data()
    colours = np.frombuffer(data.get_array(1).get_handle().get_data(), np.float32).reshape(-1, 4)
    old, new = (np.isclose(colours[:, :3], each[0]).all(1) for each in [*COSTUMES.values()][:2])
    assert new.any() and not old.any()
    assert load_settings().value.costume == [*COSTUMES][1]


def a_result_ignores_mashing_and_then_starts_again():
    class Ending(Mode):
        def start(self, hero):
            self.outcome = None
            return super().start(hero)

    shell.play(mode := Ending())
    mode.outcome = Outcome("Won", ("Press {respawn}",))
    for _ in range(round(RESULT_DEAF / FRAME) - 3):
        tap("space")
    assert (shell.menu.sheet.title, shell.menu.sheet.text) == ("Won", "Press R")
    wait(0.3)
    tap("space")
    assert (shell.menu.is_open, mode.outcome) == (False, None)


def a_best_time_is_listed_with_its_medal():
    session = shell.session
    route, stored = find_route(session.world, None), best_times.load_best_times()
    seconds = route.length / dict(MEDALS)["Silver"] - 0.01
    run = best_times.Best(
        level=session.world._level.name, route=route.name, seconds=seconds, splits=[]
    )
    best_times.offer(stored, best_times.key_of(session.world, route, ARCADE), run, None)
    choose("Play", "Time trial")
    row = shell.menu.sheet.rows[0]
    assert (row.medal, row.value) == ("Silver", f"Silver, best {seconds:.2f} s")
    tap("enter")
    assert f"best {seconds:.2f}" in session.mode.status


def a_recording_runs_from_the_first_play_to_the_title():
    shell.unwritten_record = Path("a.silk")
    wait(0.3)
    assert not Path("a.silk").exists()
    played = shell.played
    choose("Play", "Free swing")
    wait(0.5)
    tap("escape")
    choose("Title")
    wait(0.3)
    replay = sl.Replay("a.silk")
    assert replay.is_complete and replay.seconds == approx(shell.played - played, abs=0.02)
    replay.verify()


def a_recent_file_that_has_gone_says_so_and_the_chooser_opens_near_it():
    gone = Path.cwd() / "moved" / "away" / "fox.glb"
    keep_recent("heroes", gone, {})
    choose("Hero")
    assert shell.menu.sheet.rows[texts().index(gone.name)].value == "missing"
    choose("Open a file")
    assert shell.menu.sheet.text.splitlines()[0] == str(Path.cwd())


def a_quality_chosen_in_the_menu_takes_over_from_the_flag():
    settings = shell.display.stored.value
    for name in ("medium", "auto", "low"):
        settings.quality = name
        assert shell.display.quality == name.replace("auto", shell.display._fitting_quality)


def the_words_of_the_hud_keep_clear_of_the_sliders_and_stay_whole_on_the_map():
    shell.play("hunt")
    tap("f1")
    hud, screen = shell.game.hud, shell.base.aspect2d
    sliders = shell.game.panel._frame
    edge = screen.get_relative_point(sliders, (sliders["frameSize"][1], 0, 0)).x
    assert hud.speedometer.get_x(screen) == approx(edge)
    tap("f1", "m")
    assert "Score 0" in shell.game.wayfinder.large_map._words._text.splitlines()
    tap("m")


SCENES = [
    the_title_counts_for_nothing_and_offers_the_lessons_first,
    the_mouse_hovers_clicks_adjusts_and_scrolls,
    a_pad_steers_by_stick_and_its_press_does_not_reach_the_game,
    prompts_follow_the_device_the_bindings_and_the_layout,
    a_costume_is_worn_and_saved,
    a_result_ignores_mashing_and_then_starts_again,
    a_best_time_is_listed_with_its_medal,
    a_recording_runs_from_the_first_play_to_the_title,
    a_bad_file_is_explained_and_a_good_one_is_remembered,
    a_change_of_place_leaves_nothing_behind,
    every_page_fits_at_the_largest_text_and_every_setting_has_a_row,
    a_recent_file_that_has_gone_says_so_and_the_chooser_opens_near_it,
    a_quality_chosen_in_the_menu_takes_over_from_the_flag,
    the_words_of_the_hud_keep_clear_of_the_sliders_and_stay_whole_on_the_map,
]

if __name__ == "__main__":
    session = Session(sl.World.load(DATA / "tower.obj"), ARCADE)
    shell, failures = Shell(session, Options((640, 360), True, "low")), {}
    del session
    shell.navigation._pointer_now = lambda: (mouse.x, mouse.y)
    for scene in SCENES:
        shell.show_title()
        wait()
        try:
            scene()
        except Exception:
            failures[scene.__name__] = traceback.format_exc()
    shell.close()
    print(json.dumps(failures))
