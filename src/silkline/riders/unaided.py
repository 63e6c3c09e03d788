"""What a racer does where nothing aims its webs, as in `classic` and `physical`."""

from silkline._core.maths.vector import clamp, dot, right_of, unit
from silkline._core.riders.pilot import turned
from silkline.input import Input
from silkline.riders.gates import Gate
from silkline.riders.techniques import FORWARD, Gaze, Technique, climb_of
from silkline.spatial.values import Vec3
from silkline.state import State
from silkline.swinger import Swinger

# A wall within this many metres is gone round, by the first free one of these turns, in degrees.
TOO_NEAR, SIDESTEPS = 8.0, (0.0, 30.0, -30.0, 60.0, -60.0, 90.0, -90.0)
# Anchors are sought in these ways, in degrees aside and up, for a web of about this many metres.
AIMS = ((25.0, 55.0), (45.0, 55.0), (25.0, 40.0), (45.0, 40.0), (25.0, 22.0), (45.0, 22.0))
GOOD_WEB, SHORTEST_WEB = 34.0, 8.0
# An aim is worth this many metres of web for each m/s of drift that it opposes, and each degree up.
DRIFT_WORTH, HEIGHT_WORTH = 3.0, 0.5
# A web is fired below this rise, in m/s, less one for each metre too high. It is let go at this
# climb, in degrees, when it trails by this sine, or after this many seconds.
FIRE_BELOW, FLAT_RELEASE, FURTHEST_PAST, LONGEST_HOLD = 2.0, 20.0, 0.6, 4.0
# In m/s: the most speed that can still take a corner, and the drift that gets the whole stick.
CRUISE, FULL_LEAN = 16.0, 2.0
# The look rises by these degrees for each metre too low and each m/s too fast, within these.
FOR_HEIGHT, FOR_SPEED, LOWEST_LOOK, HIGHEST_LOOK = 4.0, 3.0, -60.0, 80.0


class OnFoot(Technique):
    """One who only steers has to run."""

    def __init__(self) -> None:
        super().__init__()
        self._turn = 0.0

    def _round_walls(self, hero: Swinger, state: State, gaze: Gaze) -> Gaze:
        """Having begun to go round a wall by one side, it keeps to that side."""
        for turn in sorted(SIDESTEPS, key=lambda turn: turn * self._turn < 0.0):
            way = turned(gaze.heading, turn, 0.0) if turn else gaze.heading
            if not hero.world.spherecast(state.position, way, TOO_NEAR, hero.tuning.body.radius):
                self._turn = turn
                return gaze._replace(heading=way)
        return gaze

    def _press(self, hero: Swinger, state: State, gate: Gate, gaze: Gaze) -> Input:
        return Input(move=FORWARD, look=self._round_walls(hero, state, gaze).look)


class AimedWebs(OnFoot):
    """It picks each anchor, leans against the drift, reels in for height, and lets go itself."""

    def _press(self, hero: Swinger, state: State, gate: Gate, gaze: Gaze) -> Input:
        gaze, velocity = self._round_walls(hero, state, gaze), state.velocity
        drift, speed = dot(velocity, right_of(gaze.heading)), dot(velocity, gaze.heading)
        below = gate.centre.z - state.position.z
        if not state.ropes:
            is_due = not self._last.swing and velocity.z < FIRE_BELOW + min(below, 0.0)
            aim = self._aim(hero, state, gaze, drift) if is_due else None
            return Input(move=FORWARD, look=aim or gaze.look, swing=aim is not None)
        past = dot(unit(state.position - state.ropes[0].anchor), gaze.heading)
        is_spent = past > FURTHEST_PAST or (past > 0.0 and climb_of(state) > FLAT_RELEASE + below)
        # A push goes along the look, so looking up trades speed for height.
        pitch = FOR_HEIGHT * (below - velocity.z) + FOR_SPEED * max(speed - CRUISE, 0.0)
        if speed > CRUISE and pitch < 0.0:
            pitch = LOWEST_LOOK
        return Input(
            move=(-drift / FULL_LEAN, 1.0),
            look=gaze.aim(0.0, clamp(pitch, LOWEST_LOOK, HIGHEST_LOOK)),
            swing=not is_spent and self._on_rope < LONGEST_HOLD,
            jump=state.mode == "ground" and not self._last.jump,
            reel=float(below > 0.0 and (speed < CRUISE or below > gate.half_height / 2.0)),
        )

    def _aim(self, hero: Swinger, state: State, gaze: Gaze, drift: float) -> Vec3 | None:
        """A web pulls to its own side, so the side away from the drift is the better."""
        costs = []
        for side in (-1.0, 1.0):
            for aside, up in AIMS:
                way = gaze.aim(side * aside, up)
                hit = hero.world.raycast(state.position, way, hero.tuning.rope.range)
                if hit and hit.distance > SHORTEST_WEB:
                    worth = HEIGHT_WORTH * up - DRIFT_WORTH * side * drift
                    costs.append((abs(hit.distance - GOOD_WEB) - worth, way))
        return min(costs)[1] if costs else None
