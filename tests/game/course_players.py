"""Scripted players who race a course through a whole session, a frame at a time."""

import math

import silkline as sl
from silkline.riders.racer import Racer


def _play(session, name, fps, player, seconds=None):
    """The race, once it is finished or it is too late for any medal."""
    session.start_mode(race := session.courses.race(name))
    decide = player(race)
    for _ in range(math.ceil((seconds or race.medals[-1].seconds + 1.0) * fps)):
        session.advance(1.0 / fps, decide())
        if race.is_finished:
            break
    return race


def race_with(session, name, *, uses_moves, shake, fps):
    def player(race):
        racer = Racer(race.card, race.course.layout.start, uses_moves=uses_moves, shake=shake)
        return lambda: racer.decide(session.hero, 1.0 / fps)

    return _play(session, name, fps, player)


def hold_buttons(session, name, fps=10):
    """With no hand on the mouse, the look is the camera's own, which drifts behind the motion."""

    def held():
        return sl.Input(move=(0, 1), look=session.camera.look, swing=True)

    return _play(session, name, fps, lambda race: held)


def watch_autopilot(session, name):
    return _play(session, name, 10, lambda race: sl.Input)
