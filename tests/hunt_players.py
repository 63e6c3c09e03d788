"""Players of the hunt who should lose. Each has only the sticks, the buttons and the look."""

import math

from silkline import Input
from silkline.game.modes.hunt import DroneHunt
from silkline.game.modes.hunt.hunter import Hunter, face
from silkline.game.session import Session


def _aim_and_mash(session, seconds):
    """With a perfect aim at the drone that is most open to it, and no time spent turning."""
    here, hunt = session.state.position, session.mode
    if hunt.flying:
        prey = min(hunt.flying, key=lambda d: (d.aimed_for is None, math.dist(here, d.position)))
        face(session, prey.position - here, 1.0, steepest=85.0)
    session.throw()
    return session.camera.look


def idler(session, seconds):
    return Input(look=session.camera.look)


def masher(session, seconds):
    session.throw()
    return idler(session, seconds)


def sharpshooter(session, seconds):
    return Input(look=_aim_and_mash(session, seconds))


def runner(session, seconds):
    """Runs at the drones, and jinks."""
    side = math.copysign(1.0, math.sin(2.0 * session.state.time))
    return Input(look=_aim_and_mash(session, seconds), move=(side, 0.7))


def holder(session, seconds):
    """Holds forward, swing and throw, and never steers."""
    return masher(session, seconds).replace(move=(0, 1), swing=True)


def play_hunt(world, tuning, player, seed, seconds=600.0, frame=1 / 30, watch=None, traffic=True):
    """`player` is one of the above, or `Hunter`. Returns the hunt, ended or out of time."""
    session, hunt = Session(world, tuning), DroneHunt(world, seed=seed)
    session.set_living(traffic)
    session.start_mode(hunt)
    play = Hunter() if player is Hunter else player
    while not hunt.outcome and hunt.seconds < seconds:
        session.advance(frame, play(session, frame))
        if watch:
            watch(session)
    return hunt
