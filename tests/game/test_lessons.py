"""Each lesson is passed by doing what its prompt says, and by nothing less."""

import pytest
from pupil import FRAME, HELD, Pupil
from scenes import ARCADE, CLASSIC, PHYSICAL

import silkline as sl
from silkline.game.modes.lessons import LESSONS, Lessons, lessons_for
from silkline.game.progress import load_progress
from silkline.game.session import Session


def attend(session, pupil, seconds):
    for _ in range(round(seconds / FRAME)):
        actions, right, up = pupil(session)
        session.camera.turn(right * FRAME, up * FRAME)
        if "respawn" in actions:
            session.respawn()
        buttons = {name: name in actions for name in ("swing", "jump", "zip", "dive", "glide")}
        if "zip_to" in actions:
            buttons |= {"zip": True, "aim_at": session.aim_point()}
        move = (0, "forward" in actions)
        session.advance(FRAME, sl.Input(move=move, look=session.camera.look, **buttons))
        if session.mode.outcome:
            return


def class_in(world, first=None, tuning=ARCADE, **options):
    session = Session(world, tuning)
    session.start_mode(Lessons(tuning, first, **options))
    return session


@pytest.fixture(scope="module")
def town():
    return sl.World.city()


def test_a_pupil_who_obeys_passes_them_all_and_that_is_saved(town):
    session = class_in(town)
    attend(session, Pupil(), 180)
    assert session.mode.outcome, session.mode.status
    assert session.mode.outcome.title == "Lessons done"
    assert load_progress().value.lessons == [lesson.name for lesson in LESSONS]


@pytest.mark.slow
@pytest.mark.parametrize("preset", ["arcade", "nimble"])
@pytest.mark.parametrize("seed", [1, 2, 3])
def test_they_can_be_passed_in_other_cities(seed, preset):
    session = class_in(sl.World.city(seed, detail=True), tuning=sl.Tuning.preset(preset))
    attend(session, Pupil(), 240)
    assert session.mode.outcome, session.mode.status


@pytest.mark.parametrize(
    ("name", "buttons"),
    [
        ("swing", {"forward", "jump"}),
        *((name, HELD) for name in ("steer", "release", "zip", "perch", "wall", "dive")),
        ("glide", {"dive"}),
    ],
)
def test_doing_something_else_passes_none(town, name, buttons):
    session = class_in(town, name)
    attend(session, lambda session: (buttons, 0, 0), 7)
    assert (session.mode.lesson.name, load_progress().value.lessons) == (name, [])


def test_turning_on_the_spot_is_no_steering(town):
    session = class_in(town, "steer")
    attend(session, lambda session: ((), 150, 0), 4)
    assert load_progress().value.lessons == []


def test_a_skipped_lesson_is_not_done_and_comes_first_next_time(town):
    session = class_in(town)
    for _ in LESSONS[:-1]:
        session.mode.skip()
        session.advance(FRAME, sl.Input())
    attend(session, Pupil(), 15)
    assert load_progress().value.lessons == ["glide"]
    assert "Still to learn: Swing, Steer" in session.mode.outcome.lines[0]
    assert Lessons(ARCADE).lesson.name == "swing"


def test_what_an_autopilot_passes_is_not_saved(town):
    session = class_in(town, "glide", saved=False)
    attend(session, Pupil(), 15)
    assert session.mode.outcome and load_progress().value.lessons == []


@pytest.mark.parametrize("tuning", [PHYSICAL, CLASSIC])
def test_moves_that_a_preset_lacks_are_not_taught(tuning):
    assert [lesson.name for lesson in lessons_for(tuning)] == ["swing", "steer"]
    assert "aim" in class_in(sl.World.empty(), tuning=tuning).mode.prompt
