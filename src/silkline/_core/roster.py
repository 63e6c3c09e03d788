"""Every move, with its memory and its knobs, and the order in which the moves are asked.

This is the only shared file that knows the moves by name.
"""

from silkline._core.collision.geometry import Geometry
from silkline._core.model import hooks
from silkline._core.model.body import Body, Command
from silkline._core.model.knobs import Knobs
from silkline._core.model.names import Mode, Reason, is_flying
from silkline._core.motion.fly import fly
from silkline._core.motion.forces import stick_direction
from silkline._core.motion.run import run
from silkline._core.moves import dive, glide, haul, jump, perch, slingshot, wall, web, whip, zip
from silkline._core.moves.dive import Dive, DiveKnobs
from silkline._core.moves.glide import GlideKnobs
from silkline._core.moves.haul import Haul
from silkline._core.moves.perch import Perch
from silkline._core.moves.slingshot import Slingshot, SlingshotKnobs
from silkline._core.moves.wall import WallKnobs, WallRun
from silkline._core.moves.web import Web
from silkline._core.moves.whip import Whip, WhipKnobs
from silkline._core.moves.zip import Zip, ZipKnobs
from silkline._core.runtime.doors import fills, inlined, kernel
from silkline.spatial.values import Vec3


class FullBody(Body):
    cold_from = "wall"
    web: Web
    slingshot: Slingshot
    dive: Dive
    whip: Whip
    zip: Zip
    haul: Haul
    wall: WallRun
    perch: Perch


class MoveKnobs:
    """Each group has an `enabled`, which the unassisted presets turn off."""

    slingshot: SlingshotKnobs = SlingshotKnobs()
    zip: ZipKnobs = ZipKnobs()
    wall: WallKnobs = WallKnobs()
    dive: DiveKnobs = DiveKnobs()
    glide: GlideKnobs = GlideKnobs()
    whip: WhipKnobs = WhipKnobs()


class FullKnobs(MoveKnobs, Knobs):
    pass


@kernel
def act(world: Geometry, tuning: FullKnobs, body: FullBody, command: Command) -> None:
    """Before the forces: whatever the buttons start or stop."""
    perch.act(tuning, body)
    wall.act(tuning, body, command)
    jump.act(tuning, body)
    zip.act(world, tuning, body, command)
    glide.act(tuning, body)
    dive.act(tuning, body)
    whip.act(world, tuning, body)
    web.act(world, tuning, body, command)
    slingshot.act(tuning, body, command)
    haul.act(tuning, body, command)


@kernel
def travel(
    world: Geometry, tuning: FullKnobs, body: FullBody, command: Command, kick: Vec3
) -> None:
    """The owner of the mode moves the body. `kick` is the velocity that the forces add."""
    if is_flying(body.mode):
        fly(world, tuning, body, kick)
    elif body.mode == Mode.GROUND:
        run(world, tuning, body, stick_direction(body, command), kick)
    elif body.mode == Mode.PERCH:
        perch.tick(world, tuning, body, kick)
    elif body.mode == Mode.WALL:
        wall.tick(world, tuning, body, command, kick)
    else:
        zip.tick(world, tuning, body, kick)


@kernel
def react(world: Geometry, tuning: FullKnobs, body: FullBody, command: Command) -> None:
    """After the body has moved: whatever that starts or stops."""
    wall.react(world, tuning, body, command)
    dive.react(tuning, body)
    zip.react(body)


@fills(hooks.end_move)
def _end_move(body: FullBody, reason: Reason) -> None:
    if body.mode == Mode.PERCH:
        perch.end(body, reason)
    elif body.mode == Mode.WALL:
        wall.end(body, reason)
    elif body.mode == Mode.ZIP:
        zip.end(body, reason)
    elif body.mode == Mode.DIVE:
        dive.end(body, reason)
    elif body.mode == Mode.GLIDE:
        glide.end(body, reason)


@fills(hooks.modify)
@inlined
def _modify(tuning: FullKnobs, body: FullBody) -> None:
    wall.modify(tuning, body)
    dive.modify(tuning, body)
    glide.modify(tuning, body)
    whip.modify(body)


@fills(hooks.web_caught)
def _web_caught(tuning: FullKnobs, body: FullBody) -> None:
    dive.web_caught(tuning, body)


@fills(hooks.carry_moves)
def _carry_moves(world: Geometry, body: FullBody) -> None:
    haul.carry(world, body)
    zip.carry(world, body)
    wall.carry(world, body)


@fills(hooks.forget_moves)
def _forget_moves(body: FullBody) -> None:
    slingshot.forget(body)
    haul.forget(body)
    zip.forget(body)
    dive.forget(body)
    whip.forget(body)
