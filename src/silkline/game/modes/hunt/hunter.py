"""A scripted player of the hunt. It turns the camera and presses buttons, as a person does."""

import math
from itertools import product
from typing import TYPE_CHECKING

from silkline._core.maths.vector import UP, ZERO, clamp, dot, flatten, norm, right_of, unit
from silkline._core.riders.pilot import turned
from silkline.game.modes.hunt import DroneHunt
from silkline.game.modes.hunt.airways import is_visible
from silkline.game.modes.hunt.drone import SIGHT, Drone
from silkline.game.modes.hunt.missiles import damage
from silkline.input import Input
from silkline.spatial import bearing
from silkline.spatial.values import Vec3

if TYPE_CHECKING:
    from silkline.game.session import Session

# It turns the view no faster than this, in degrees a second, and tilts it no further than this.
TURN_RATE, STEEPEST = 200.0, 35.0
# It looks this many radians under its prey, which the hero would otherwise hide.
DIP = 0.15
# It makes up its mind this often, and zips no more often than this, in seconds.
PLAN_INTERVAL, ZIP_INTERVAL = 0.3, 1.2
# It makes for a point this many metres behind a drone, or to one side of one that faces it.
ASTERN, ABEAM = 12.0, 14.0
# It feels this many metres ahead for the open way, at these angles to where it wants to go.
FEELER, FEELER_DEGREES = 60.0, (0.0, 25.0, -25.0, 50.0, -50.0, 80.0, -80.0, 115.0, -115.0)
# A web aimed by hand is sought at these degrees up and aside, and is at least this many metres.
WEB_PITCHES, WEB_YAWS = (50.0, 35.0, 20.0), (15.0, -15.0, 35.0, -35.0, 60.0, -60.0)
SHORTEST_WEB = 15.0
# It is let go at this climb, in degrees, or after this many seconds.
LET_GO_CLIMB, LONGEST_HOLD = 20.0, 3.5
# A drone that sees a web from further than this many metres has time to dodge it.
TOO_CLOSE_TO_DODGE = 24.0


def face(session: "Session", way: Vec3, seconds: float, steepest: float = STEEPEST) -> None:
    """Turn the camera toward a direction, as fast as a hand would."""
    camera, most = session.camera, TURN_RATE * seconds
    off = bearing(ZERO, camera.look, way)
    rise = clamp(off.elevation, -steepest, steepest) - math.degrees(math.asin(camera.look.z))
    camera.turn(clamp(off.angle, -most, most), clamp(rise, -most, most))


def _is_worth_a_web(drone: Drone, origin: Vec3, is_fast: bool) -> bool:
    is_near = math.dist(origin, drone.position) < TOO_CLOSE_TO_DODGE
    return (is_near or not drone.can_dodge(origin)) and damage(drone, origin, is_fast) > 1


class Hunter:
    """It keeps swinging, comes at each drone from behind or the side, and throws when it counts."""

    def __init__(self) -> None:
        self._prey: Drone | None = None
        self._course, self._is_in_sight = ZERO, False
        self._plan_in = self._zip_in = self._fired_at = 0.0

    def __call__(self, session: "Session", seconds: float) -> Input:
        """One frame's input. It also turns the session's camera, and throws."""
        hunt, position = session.mode, session.state.position
        if not isinstance(hunt, DroneHunt) or hunt.outcome:
            return Input(look=session.camera.look)
        self._plan_in -= seconds
        if self._plan_in <= 0.0:
            self._plan_in = PLAN_INTERVAL
            self._plan(session, hunt.flying)
        prey = self._prey if self._is_in_sight else None
        face(session, unit(prey.position - position) - UP * DIP if prey else self._course, seconds)
        drone = hunt.target(position, session.view.look)
        if drone is not None and _is_worth_a_web(drone, position, hunt.is_fast):
            session.throw()
        return self._travel(session, seconds, hunt.is_fast)

    def _plan(self, session: "Session", drones: list[Drone]) -> None:
        world, position = session.world, session.state.position
        ahead = position + session.state.velocity
        prey = self._prey = min(
            drones, key=lambda drone: math.dist(ahead, drone.position), default=None
        )
        goal, self._is_in_sight = world.spawn, False
        if prey is not None:
            gap, back = prey.position - position, -flatten(prey.forward)
            goal = prey.position + back * ASTERN
            if prey.faces(position):
                side = right_of(unit(flatten(gap)))
                goal += side * math.copysign(ABEAM, dot(side, session.state.velocity))
            self._is_in_sight = norm(gap) < SIGHT and is_visible(world, position, prey.position)
        self._course = self._open_way(session, flatten(goal - position))

    def _open_way(self, session: "Session", wish: Vec3) -> Vec3:
        state, reach = session.state, clamp(norm(wish), 1.0, FEELER)
        ahead = unit(wish) if norm(wish) else session.world.spawn_facing

        def merit(way: Vec3) -> float:
            wall = session.world.raycast(state.position + UP, way + UP * 0.1, reach)
            room = wall.distance / reach if wall else 1.0
            return 2.0 * room + dot(way, ahead) + 0.4 * dot(way, self._course)

        turns = map(math.radians, FEELER_DEGREES)
        return max((ahead * math.cos(a) + right_of(ahead) * math.sin(a) for a in turns), key=merit)

    def _swing_by_hand(self, session: "Session", input: Input) -> Input:
        """With no assists, it webs what is high and ahead, and lets go on the way up."""
        state = session.state
        if state.ropes:
            is_past = dot(state.ropes[0].pivot - state.position, self._course) < 0.0
            is_rising = bearing(ZERO, self._course, state.velocity).elevation > LET_GO_CLIMB
            is_done = (is_past and is_rising) or state.time > self._fired_at + LONGEST_HOLD
            return input.replace(swing=not is_done, reel=1.0)
        if state.time < self._fired_at + PLAN_INTERVAL or state.velocity.z > 1.0:
            return input
        for pitch, yaw in product(WEB_PITCHES, WEB_YAWS):
            way = turned(self._course, yaw, pitch)
            hit = session.world.raycast(state.position, way, session.hero.tuning.rope.range)
            if hit and hit.distance > SHORTEST_WEB:
                self._fired_at = state.time
                return input.replace(swing=True, aim_at=hit.point)
        return input

    def _travel(self, session: "Session", seconds: float, is_fast: bool) -> Input:
        """The stick keeps the course while the view is on a drone. A zip wins back lost speed."""
        look = session.camera.look
        heading = unit(flatten(look))
        move = dot(self._course, right_of(heading)), dot(self._course, heading)
        if session.has_crosshair:
            return self._swing_by_hand(session, Input(move=move, look=look))
        self._zip_in -= seconds
        if not is_fast and self._zip_in <= 0.0:
            self._zip_in = ZIP_INTERVAL
            point = session.aim_point()
            has_hold = session.hero.preview_zip(Input(aim_at=point)) is not None
            return Input(move=move, look=look, zip=True, aim_at=point if has_hold else None)
        state = session.state
        is_zipping = state.mode == "zip"
        return Input(move=move, look=look, swing=not is_zipping, jump=state.mode == "perch")
