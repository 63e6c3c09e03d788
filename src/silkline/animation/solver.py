"""Turns a shape into a place for every bone, planted on the surfaces and outside them."""

import math
from collections.abc import Mapping

from silkline._core.maths.vector import (
    ZERO,
    clamp,
    cross,
    dot,
    norm,
    reject,
    saturate,
    unit,
)
from silkline.animation.arms import ArmAim
from silkline.animation.frames import Frame, bone_frame, mix, moved, toward
from silkline.animation.shapes import ARM_SWEEP, LEG_SWEEP, Shape
from silkline.animation.skeleton import SIDES, SOLE, Limb, Skeleton
from silkline.animation.springs import Spring
from silkline.animation.surroundings import GRAZE, Surroundings
from silkline.spatial.values import Vec3

# Each bone's frame and its joint, from the body's centre, in the world's axes. The `up` of a
# squashed bone is short.
Bones = dict[str, tuple[Frame, Vec3]]
# A limb's middle joint, its end, and the axis of its hinge.
Bend = tuple[Vec3, Vec3, Vec3]

# The head undoes this share of the body's pitch, up to this many degrees, to keep looking ahead.
GAZE, MOST_GAZE = 0.65, 55.0
# In degrees: how far a raised arm lifts its shoulder.
SHRUG = 22.0
# In 1/s: how soon a part that a surface pushed goes back, and an arm follows its web.
RELAX_RATE, AIM_RATE = 14.0, 45.0
# In m/s: a surface moves a part no faster than this against the body. A corner that is passed at
# speed would otherwise throw a limb aside in one frame.
DODGE_SPEED = 7.0
# In radians a second: the fastest that the hinge of an elbow or a knee turns.
SWIVEL_SPEED = 32.0
# In radians: an arm that is further than this from its web turns no faster.
WIDE_AIM = 1.0
# A foot finds a floor this many leg's lengths above or below it, and goes there at this many m/s.
STEP_REACH, STEP_SPEED = 0.55, 7.0
# In 1/s: how soon a planted hand follows a ledge. Near full reach it slides twice as far.
LEDGE_RATE = 22.0
# A hand is on its surface once a shape is this far toward one that plants it.
PLANTED = 0.9
# A limb folds to no less than this share of its length.
TIGHTEST = 0.18
# In leg's lengths: how far a foot lifts before it no longer lies flat, and keeps from its hip.
PEELED, HIP_ROOM = 0.22, 0.3


class Solver:
    def __init__(self, skeleton: Skeleton) -> None:
        self._skeleton, joints = skeleton, skeleton.joints
        self._leg = min(leg.length for leg in skeleton.legs.values())
        self._ankle = min(joints[f"{side}_foot"].z for side in SIDES) - SOLE
        # A ball at the heel and one at the toe. They are rounder than a shoe, so they stand out.
        radius = min(skeleton.foot_radius, self._ankle)
        ends = 0.6 * radius - skeleton.heel, skeleton.toe - 0.6 * radius
        self._sole = radius, [(0.0, along, radius - self._ankle) for along in ends]
        # The body turns about a point this far up its trunk.
        self._core = max(-joints["hips"].z, 0.2)
        self._pushes: dict[str, Vec3] = {}
        # Where each part that keeps out of surfaces is, and where it was a frame ago.
        self._places: dict[str, Vec3] = {}
        self._last_places: dict[str, Vec3] = {}
        self._floors = dict.fromkeys(SIDES, 0.0)
        self._ledges: dict[str, Spring] = {}
        self._hinges: dict[str, Vec3] = {}
        self._slopes = dict.fromkeys(SIDES, ZERO)
        self._sink = Spring(25.0)
        self._aims: dict[str, list[Spring]] = {}
        self._is_new = True

    def solve(
        self,
        shape: Shape,
        spin: Mapping[str, float],
        aims: Mapping[str, ArmAim],
        stance: tuple[Frame, Vec3],
        near: Surroundings,
        seconds: float,
    ) -> Bones:
        self._near, self._seconds, self._kept = near, seconds, math.exp(-RELAX_RATE * seconds)
        self._last_places, self._places = self._places, {}
        self._swivel = min(SWIVEL_SPEED * seconds, math.pi)
        self._swivel_chord = 2.0 * math.sin(self._swivel / 2.0) + 1e-9
        (frame, origin), leg = stance, self._leg
        whole = frame.banked(shape.bank + spin["bank"]).pitched(shape.tilt + spin["tilt"])
        whole = whole.turned(shape.turn + spin["turn"])
        height, hunch = SOLE + self._ankle + leg * (1.0 - shape.drop), shape.lean + shape.bend / 2.0
        hunch = math.radians(hunch)
        pivot = Vec3(0.0, self._core * math.sin(hunch), height + self._core * math.cos(hunch))
        base = whole.out(-pivot, frame.out(pivot, origin))
        footed = saturate(shape.footed)
        feet = {
            side: self._footfall(side, shape[start : start + 3], whole, base, frame.up, footed)
            for side, start in (("left", 6), ("right", 9))
        }
        sink = self._sink.follow(min(self._floors.values()), seconds) * footed
        bones = self._trunk(
            shape, whole, moved(whole.out((0.0, 0.0, height), base), frame.up, sink)
        )
        floor = dot(origin, frame.up) + SOLE + sink
        push = self._settle(bones, shape, frame.up, floor)
        if push is not ZERO:
            bones = {role: (turn, joint + push) for role, (turn, joint) in bones.items()}
        for side, hand, palm, lift in (
            ("left", shape[0:3], shape.left_palm, shape.left_lift),
            ("right", shape[3:6], shape.right_palm, shape.right_lift),
        ):
            self._arm(bones, side, hand, aims[side], palm, frame.up, floor)
            # Feet that stand stay where they are when the trunk is pushed. Others go with it.
            goal, flat = moved(feet[side], push, 1.0 - footed), saturate(1.0 - lift / PEELED)
            self._leg_to(bones, side, goal, shape, whole, footed * flat)
        self._is_new = False
        return bones

    def _footfall(
        self, side: str, foot: tuple[float, ...], whole: Frame, base: Vec3, up: Vec3, footed: float
    ) -> Vec3:
        """Where an ankle should be, over the floor that is really under it."""
        (outward, forward, lift), leg = foot, self._leg
        across = self._skeleton.joints[f"{side}_upper_leg"].x + SIDES[side] * outward * leg
        if footed < 1e-4:
            self._floors[side], self._slopes[side] = 0.0, ZERO
            return whole.out((across, forward * leg, SOLE + self._ankle + lift * leg), base)
        sole = whole.out((across, forward * leg, SOLE), base)
        # A foot that is well up does not need to know yet.
        if lift < PEELED:
            height, normal = self._near.floor(sole, up, STEP_REACH * leg) or (0.0, up)
            most = math.inf if self._is_new else STEP_SPEED * self._seconds
            kept = 0.0 if self._is_new else self._kept
            self._floors[side] += clamp(height - self._floors[side], -most, most)
            self._slopes[side] = mix(self._slopes[side], kept, normal - up, 1.0 - kept)
        slope = self._slopes[side]
        ankle = moved(moved(sole, whole.up, self._ankle + lift * leg), slope, self._ankle * footed)
        return moved(ankle, up, self._floors[side] * footed)

    def _trunk(self, shape: Shape, whole: Frame, hips: Vec3) -> Bones:
        pelvis = whole.banked(shape.sway).pitched(shape.lean).turned(-0.3 * shape.twist)
        bend, side, twist = shape.bend / 2.0, shape.side / 2.0, shape.twist * 0.65
        spine = pelvis.pitched(bend).banked(side).turned(twist)
        chest = spine.pitched(bend).banked(side).turned(twist)
        gaze = clamp(GAZE * (shape.tilt + shape.lean + shape.bend), -MOST_GAZE, MOST_GAZE)
        nod = clamp(shape.nod - gaze, -MOST_GAZE, MOST_GAZE) / 2.0
        neck = chest.turned(-0.7 * shape.twist).pitched(nod)
        head = neck.pitched(nod).banked(-0.3 * (shape.sway + shape.side))
        bones, parent = {"hips": (pelvis, hips)}, "hips"
        for role, frame in (("spine", spine), ("chest", chest), ("neck", neck), ("head", head)):
            turn, joint = bones[parent]
            bones[role], parent = (frame, turn.out(self._skeleton.offsets[role], joint)), role
        return bones

    def _settle(self, bones: Bones, shape: Shape, up: Vec3, floor: float) -> Vec3:
        """The move that brings planted hands within reach, and the trunk out of all surfaces."""
        skeleton, (chest, joint) = self._skeleton, bones["chest"]
        lower = 0.0
        for side, palm in (("left", shape.left_palm), ("right", shape.right_palm)):
            if palm > 0.01:
                offset = skeleton.joints[f"{side}_upper_arm"] - skeleton.joints["chest"]
                height = dot(chest.out(offset, joint), up) - floor - skeleton.hand_radius
                excess = clamp(height - 0.9 * skeleton.arms[side].length, 0.0, 0.3 * self._leg)
                lower = max(lower, excess * saturate(palm / PLANTED))
        start = up * -lower if lower else ZERO
        push = relaxed = self._pushes.pop("trunk") * self._kept if "trunk" in self._pushes else ZERO
        for role, bulk in () if self._near.is_open else skeleton.bulks.items():
            frame, joint = bones[role]
            centre = frame.out(
                bulk.centre, joint if start is push is ZERO else joint + start + push
            )
            if (more := self._near.way_out_of(bulk, frame, centre)) is not ZERO:
                push += more
        place = bones["chest"][1] if start is ZERO else bones["chest"][1] + start
        if push is ZERO:
            self._places["trunk"] = place
            return start
        push = self._eased("trunk", "trunk", place, relaxed, push)
        return start if push is ZERO else start + push

    def _cleared(self, name: str, radius: float, centres: tuple[Vec3, ...], part: str = "") -> Vec3:
        """The move that keeps balls outside the surfaces. It comes quickly, and goes slowly."""
        push = relaxed = self._pushes.pop(name) * self._kept if name in self._pushes else ZERO
        for centre in () if self._near.is_open else centres:
            more = self._near.way_out(centre if push is ZERO else centre + push, radius)
            if more is not ZERO:
                push = more if push is ZERO else push + more
        if push is ZERO:
            self._places[part or name] = centres[0]
            return ZERO
        return self._eased(name, part or name, centres[0], relaxed, push)

    def _eased(self, name: str, part: str, place: Vec3, relaxed: Vec3, push: Vec3) -> Vec3:
        """A surface stops a part that moves into it at once, but drives it back only so fast."""
        pushed, most = place + push, DODGE_SPEED * self._seconds
        last = self._last_places.get(part, pushed)
        if push is not relaxed and math.dist(pushed, last) > most:
            way = toward(relaxed, push)
            if (excess := dot(pushed - last, way) - most) > 0.0:
                push = moved(push, way, -min(excess, math.dist(relaxed, push)))
                pushed = place + push
        self._places[part] = pushed
        if math.hypot(*push) < GRAZE:
            return ZERO
        self._pushes[name] = push
        return push

    def _steadied(self, limb: Limb, root: Vec3, bend: Bend, last: Vec3) -> Bend:
        """A limb that is pushed along the way that its joint points would whip the joint round."""
        _, end, hinge = bend
        aside = unit(reject(hinge, last))
        hinge = mix(last, math.cos(self._swivel), aside, math.sin(self._swivel))
        return _two_bones(limb, root, end, cross(hinge, toward(root, end)) * limb.bends)

    def _arm(
        self,
        bones: Bones,
        side: str,
        hand: tuple[float, ...],
        aim: ArmAim,
        palm: float,
        up: Vec3,
        floor: float,
    ) -> None:
        skeleton, sign, (chest, joint) = self._skeleton, SIDES[side], bones["chest"]
        arm, offsets, (first, second, reach) = skeleton.arms[side], skeleton.offsets, hand
        if aim.weight > 1e-4:
            to_first, to_second = self._aimed(side, chest.into(aim.direction))
            first += (to_first - first) * aim.weight
            second += (to_second - second) * aim.weight
        else:
            self._aims.pop(side, None)
        (x, y, z), (u, v, w) = ARM_SWEEP.directions(first, second)
        collar = chest.out(offsets[f"{side}_shoulder"], joint)
        shrug = chest.banked(-sign * SHRUG * max(z, 0.0))
        root = shrug.out(offsets[arm.roles[0]], collar)
        reach = arm.length * (reach + (0.985 - reach) * aim.weight)
        goal = self._past_the_head(bones, moved(root, chest.out((x * sign, y, z)), reach), sign)
        if (palm := saturate(palm * (1.0 - aim.weight) / PLANTED)) > 1e-4:
            goal = mix(goal, 1.0 - palm, self._handhold(arm, root, goal, up, floor), palm)
        else:
            self._ledges.pop(arm.roles[2], None)
        goal = _within_reach(arm, root, goal)
        if (push := self._cleared(arm.roles[2], skeleton.hand_radius, (goal,))) is not ZERO:
            goal += push
        bend = _two_bones(arm, root, goal, chest.out((u * sign, v, w)))
        bones[f"{side}_shoulder"] = shrug, collar
        self._place(bones, arm, root, bend, skeleton.elbow_radius, None)

    def _handhold(self, arm: Limb, root: Vec3, goal: Vec3, up: Vec3, floor: float) -> Vec3:
        """On the surface under `goal`, or as near to there as the arm reaches."""
        if (name := arm.roles[2]) not in self._ledges:
            self._ledges[name] = Spring(LEDGE_RATE, 0.0)
        found = self._near.floor(moved(goal, up, floor - dot(goal, up)), up, 0.5 * arm.length)
        ledge = self._ledges[name].follow(found[0] if found else 0.0, self._seconds)
        height = dot(root, up) - floor - ledge - self._skeleton.hand_radius
        level = reject(goal - root, up)
        spare = max(0.97 * arm.length - abs(height), 0.0)
        # The root alone would make a hand that is nearly out of reach dart under its shoulder.
        room = min(math.sqrt(spare * (spare + 2.0 * abs(height))), 2.0 * spare)
        return moved(moved(root, up, -height), level, min(room / (norm(level) or 1.0), 1.0))

    def _aimed(self, side: str, way: Vec3) -> list[float]:
        """The arm's angles. When the web passes behind the back, the arm goes round the front."""
        wanted = ARM_SWEEP.angles(Vec3(way.x * SIDES[side], way.y, way.z))
        springs = self._aims.setdefault(side, [Spring(AIM_RATE, angle) for angle in wanted])
        off = math.dist(wanted, [spring.value for spring in springs])
        # A far goal is followed more gently, which keeps the hand's speed about the same.
        seconds = self._seconds / max(off / WIDE_AIM, 1.0)
        return [
            spring.follow(angle, seconds) for spring, angle in zip(springs, wanted, strict=True)
        ]

    def _past_the_head(self, bones: Bones, hand: Vec3, sign: float) -> Vec3:
        """A short arm beside a large head goes round it, and not into it."""
        (frame, joint), ball = bones["head"], self._skeleton.bulks["head"]
        depth = ball.radius + self._skeleton.hand_radius
        depth -= math.dist(hand, frame.out(ball.centre, joint))
        return moved(hand, frame.right, sign * 1.3 * depth) if depth > 0.0 else hand

    def _leg_to(
        self, bones: Bones, side: str, goal: Vec3, shape: Shape, whole: Frame, flat: float
    ) -> None:
        skeleton, sign, (pelvis, joint) = self._skeleton, SIDES[side], bones["hips"]
        leg = skeleton.legs[side]
        root = pelvis.out(skeleton.offsets[leg.roles[0]], joint)
        goal = _within_reach(leg, root, _clear_of_the_hip(leg, root, goal, pelvis))
        bend = _two_bones(leg, root, goal, _knee_way(pelvis, toward(root, goal), sign, shape.knees))
        # A foot on the floor lies flat. One in the air follows the shin.
        foot = bone_frame(*bend).pitched(shape.toes)
        if flat > 0.0:
            level = whole.turned(-0.6 * sign * shape.knees)
            up = mix(foot.up, 1.0 - flat, level.up + self._slopes[side], flat)
            foot = bone_frame(up, ZERO, mix(foot.right, 1.0 - flat, level.right, flat))
        if (push := self._sole_cleared(leg.roles[2], foot, goal)) is not ZERO:
            # A foot that a wall pushes toward its hip slides along the wall instead.
            goal += push
            if (aside := _clear_of_the_hip(leg, root, goal, pelvis)) is not goal:
                goal += reject(aside - goal, unit(push) * saturate(norm(push) * 50.0))
                goal += self._sole_cleared(f"{side}_sole", foot, goal, leg.roles[2])
            bend = _two_bones(
                leg, root, goal, _knee_way(pelvis, toward(root, goal), sign, shape.knees)
            )
        self._place(bones, leg, root, bend, skeleton.knee_radius, foot)

    def _sole_cleared(self, name: str, foot: Frame, ankle: Vec3, part: str = "") -> Vec3:
        radius, (heel, toe) = self._sole
        return self._cleared(name, radius, (foot.out(heel, ankle), foot.out(toe, ankle)), part)

    def _place(
        self, bones: Bones, limb: Limb, root: Vec3, bend: Bend, radius: float, last: Frame | None
    ) -> None:
        last_hinge = self._hinges.get(limb.roles[1], bend[2])
        if math.dist(bend[2], last_hinge) > self._swivel_chord:
            bend = self._steadied(limb, root, bend, last_hinge)
        middle, end, hinge = bend
        self._hinges[limb.roles[1]] = hinge
        if (push := self._cleared(limb.roles[1], radius, (middle,))) is not ZERO:
            middle += push
        upper, lower = bone_frame(root, middle, hinge), bone_frame(middle, end, hinge)
        bones[limb.roles[0]], bones[limb.roles[1]] = (upper, root), (lower, middle)
        if push is not ZERO:
            # A knee or an elbow gives way to a surface, and its two bones are squashed to fit.
            for role, frame, start, stop, length in (
                (limb.roles[0], upper, root, middle, limb.upper),
                (limb.roles[1], lower, middle, end, limb.lower),
            ):
                bones[role] = frame._replace(up=(start - stop) / length), start
        bones[limb.roles[2]] = last or lower, end


def _within_reach(limb: Limb, root: Vec3, goal: Vec3) -> Vec3:
    distance, most = math.dist(root, goal), 0.998 * limb.length
    return goal if distance <= most else moved(root, goal - root, most / distance)


def _knee_way(pelvis: Frame, to_foot: Vec3, sign: float, outward_degrees: float) -> Vec3:
    x, y, z = pelvis.into(to_foot)
    x, y, z = LEG_SWEEP.joint_way(Vec3(x * sign, y, z), outward_degrees)
    return pelvis.out((x * sign, y, z))


def _clear_of_the_hip(leg: Limb, root: Vec3, goal: Vec3, pelvis: Frame) -> Vec3:
    """A foot that passed through its hip would whip the knee round, so it goes beneath."""
    way, length = pelvis.out(LEG_SWEEP.middle), leg.length
    along, distance = (dot(goal, way) - dot(root, way)) / length, math.dist(root, goal) / length
    least = HIP_ROOM - (distance * distance - along * along) / (2.0 * HIP_ROOM)
    return moved(goal, way, (least - along) * leg.length) if along < least else goal


def _two_bones(limb: Limb, root: Vec3, goal: Vec3, pointing: Vec3) -> Bend:
    """The middle joint goes as nearly `pointing` as it can."""
    _, upper, lower, bends, length = limb
    least = max(TIGHTEST * length, 1.02 * abs(upper - lower))
    reach = min(max(math.dist(root, goal), least), 0.998 * length)
    along = (reach * reach + upper * upper - lower * lower) / (2.0 * reach)
    out = math.sqrt(max(upper * upper - along * along, 0.0))
    # With `pointing` for its hinge, a frame has the way out to its right and the true hinge ahead.
    frame = bone_frame(goal, root, pointing)
    hinge = frame.ahead if bends > 0.0 else -frame.ahead
    return frame.out((out, 0.0, along), root), moved(root, frame.up, reach), hinge
