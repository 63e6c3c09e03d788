"""Each lesson is passed by doing what its prompt says, and by nothing less."""

from collections import deque

import pytest
from scenes import ARCADE, CLASSIC, PHYSICAL

import silkline as sl
from silkline.game.modes.lessons import LESSONS, Lessons, lessons_for
from silkline.game.progress import load_progress
from silkline.game.session import Session

FRAME = 1 / 15
HELD = {"move": (0, 1), "swing": True}


def obey(session):
    """Goes only by what is on the screen: the prompt, the triangle, and how the hero moves."""
    session.seen.append(session.mode.prompt)
    prompt, mode, camera = session.seen[0], session.state.mode, session.camera
    if "{respawn}" in session.seen[-1]:
        session.respawn()
    taps = round(session.state.time / FRAME) % 4 < 2
    if "turn a corner" in prompt:
        camera.turn(60 * FRAME, 0)
    elif "Now!" in prompt:
        return HELD | {"jump": True}
    elif "{zip}" in prompt:
        return {"jump": mode != "air", "zip": taps and mode == "air"}
    elif "{zip_to}" in prompt:
        if session.ledge:
            return {"zip": taps or mode == "zip", "aim_at": session.aim_point()}
        camera.turn(40 * FRAME, 25 * FRAME * (camera.look.z < 0.5))
    elif "launch" in prompt:
        return {"jump": taps}
    elif "at a wall" in prompt:
        camera.turn(30 * FRAME * (mode != "wall"), -30 * FRAME * (camera.look.z > 0))
    elif "{dive}" in prompt or ("out of it" in prompt and session.state.position.z > 70):
        return {"dive": True}
    elif "{glide}" in prompt:
        return {"glide": True}
    return HELD


def attend(session, pupil, seconds):
    for _ in range(round(seconds / FRAME)):
        buttons = pupil(session)
        session.advance(FRAME, sl.Input(look=session.camera.look, **buttons))
        if session.mode.outcome:
            return


def class_in(world, first=None, tuning=ARCADE, **options):
    session = Session(world, tuning)
    # The pupil acts on the prompt of a fifth of a second ago.
    session.seen = deque(maxlen=1 + round(0.2 / FRAME))
    session.start_mode(Lessons(tuning, first, **options))
    return session


@pytest.fixture(scope="module")
def town():
    return sl.World.city()


def test_a_pupil_who_obeys_passes_them_all_and_that_is_saved(town):
    session = class_in(town)
    attend(session, obey, 180)
    assert session.mode.outcome, session.mode.status
    assert session.mode.outcome.title == "Lessons done"
    assert load_progress().value.lessons == [lesson.name for lesson in LESSONS]


@pytest.mark.slow
@pytest.mark.parametrize("preset", ["arcade", "nimble"])
@pytest.mark.parametrize("seed", [1, 2, 3])
def test_they_can_be_passed_in_other_cities(seed, preset):
    session = class_in(sl.World.city(seed, detail=True), tuning=sl.Tuning.preset(preset))
    attend(session, obey, 240)
    assert session.mode.outcome, session.mode.status


@pytest.mark.parametrize(
    ("name", "buttons"),
    [
        ("swing", {"move": (0, 1), "jump": True}),
        *((name, HELD) for name in ("steer", "release", "zip", "perch", "wall", "dive")),
        ("glide", {"dive": True}),
    ],
)
def test_doing_something_else_passes_none(town, name, buttons):
    session = class_in(town, name)
    attend(session, lambda session: buttons, 7)
    assert (session.mode.lesson.name, load_progress().value.lessons) == (name, [])


def test_turning_on_the_spot_is_no_steering(town):
    session = class_in(town, "steer")
    attend(session, lambda session: session.camera.turn(10, 0) or {}, 4)
    assert load_progress().value.lessons == []


def test_a_skipped_lesson_is_not_done_and_comes_first_next_time(town):
    session = class_in(town)
    for _ in LESSONS[:-1]:
        session.mode.skip()
        session.advance(FRAME, sl.Input())
    attend(session, obey, 15)
    assert load_progress().value.lessons == ["glide"]
    assert "Still to learn: Swing, Steer" in session.mode.outcome.lines[0]
    assert Lessons(ARCADE).lesson.name == "swing"


def test_what_an_autopilot_passes_is_not_saved(town):
    session = class_in(town, "glide", saved=False)
    attend(session, obey, 15)
    assert session.mode.outcome and load_progress().value.lessons == []


@pytest.mark.parametrize("tuning", [PHYSICAL, CLASSIC])
def test_moves_that_a_preset_lacks_are_not_taught(tuning):
    assert [lesson.name for lesson in lessons_for(tuning)] == ["swing", "steer"]
    assert "aim" in class_in(sl.World.empty(), tuning=tuning).mode.prompt
