"""Turns a shape into a place for every bone, planted on the surfaces and outside them."""

import math
from collections.abc import Mapping

from silkline._core.maths.vector import (
    ZERO,
    clamp,
    cross,
    dot,
    is_longer,
    norm,
    reject,
    saturate,
    unit,
)
from silkline.animation.arms import ArmAim
from silkline.animation.frames import Frame, mix, moved
from silkline.animation.shapes import ARM_SWEEP, LEG_SWEEP, Shape
from silkline.animation.skeleton import SIDES, SOLE, Limb, Skeleton, bone_frame
from silkline.animation.springs import Spring
from silkline.animation.surroundings import Surroundings
from silkline.spatial.values import Vec3

# Each bone's frame and its joint, from the body's centre, in the world's axes.
Bones = dict[str, tuple[Frame, Vec3]]

# The head undoes this share of the body's pitch, up to this many degrees, to keep looking ahead.
GAZE, MOST_GAZE = 0.65, 55.0
# In degrees: how far a raised arm lifts its shoulder.
SHRUG = 22.0
# In 1/s: how soon a part that a surface pushed goes back, and an arm follows its web.
RELAX_RATE, AIM_RATE = 14.0, 45.0
# In radians: an arm that is further than this from its web turns no faster.
WIDE_AIM = 1.0
# A foot finds a floor this many leg's lengths above or below it, and goes there at this many m/s.
STEP_REACH, STEP_SPEED = 0.55, 7.0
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
        # The body turns about a point this far up its trunk.
        self._core = max(-joints["hips"].z, 0.2)
        self._pushes: dict[str, Vec3] = {}
        self._floors = dict.fromkeys(SIDES, 0.0)
        self._slopes = dict.fromkeys(SIDES, ZERO)
        self._sink = Spring(25.0)
        self._aims = {side: (Spring(AIM_RATE), Spring(AIM_RATE)) for side in SIDES}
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
        sole = whole.out((across, forward * leg, SOLE), base)
        found = self._near.floor(sole, up, STEP_REACH * leg) if footed > 0.01 else None
        height, normal = found or (0.0, up)
        most, kept = (math.inf, 0.0) if self._is_new else (STEP_SPEED * self._seconds, self._kept)
        self._floors[side] += clamp(height - self._floors[side], -most, most)
        self._slopes[side] = slope = mix(self._slopes[side], kept, normal - up, 1.0 - kept)
        ankle = moved(moved(sole, whole.up, self._ankle + lift * leg), slope, self._ankle * footed)
        return moved(ankle, up, self._floors[side] * footed)

    def _trunk(self, shape: Shape, whole: Frame, hips: Vec3) -> Bones:
        joints = self._skeleton.joints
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
            bones[role], parent = (frame, turn.out(joints[role] - joints[parent], joint)), role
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
        push = self._relaxed("trunk")
        for role, bulk in () if self._near.is_open else skeleton.bulks.items():
            frame, joint = bones[role]
            push += self._near.way_out_of(bulk, frame, frame.out(bulk.centre, joint + start + push))
        push = self._remembered("trunk", push)
        return start if push is ZERO else start + push

    def _cleared(self, name: str, balls: list[tuple[Vec3, float]]) -> Vec3:
        """The move that keeps these outside the surfaces. It comes at once, and goes slowly."""
        push = self._relaxed(name)
        for centre, radius in () if self._near.is_open else balls:
            push += self._near.way_out(centre + push, radius)
        return self._remembered(name, push)

    def _relaxed(self, name: str) -> Vec3:
        return self._pushes.pop(name) * self._kept if name in self._pushes else ZERO

    def _remembered(self, name: str, push: Vec3) -> Vec3:
        if push is ZERO or dot(push, push) < 1e-9:
            return ZERO
        self._pushes[name] = push
        return push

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
        arm, joints, (first, second, reach) = skeleton.arms[side], skeleton.joints, hand
        to_first, to_second = self._aimed(side, chest.into(aim.direction), aim.weight)
        (x, y, z), (u, v, w) = ARM_SWEEP.directions(
            first + (to_first - first) * aim.weight, second + (to_second - second) * aim.weight
        )
        collar = chest.out(joints[f"{side}_shoulder"] - joints["chest"], joint)
        shrug = chest.banked(-sign * SHRUG * max(z, 0.0))
        root = shrug.out(joints[arm.roles[0]] - joints[f"{side}_shoulder"], collar)
        reach = arm.length * (reach + (0.985 - reach) * aim.weight)
        goal = self._past_the_head(bones, moved(root, chest.out((x * sign, y, z)), reach), sign)
        if (palm := saturate(palm * (1.0 - aim.weight) / PLANTED)) > 1e-4:
            height = dot(root, up) - floor - skeleton.hand_radius
            level = reject(goal - root, up)
            room = math.sqrt(max((0.97 * arm.length) ** 2 - height * height, 0.0))
            planted = moved(moved(root, up, -height), level, min(room / (norm(level) or 1.0), 1.0))
            goal = mix(goal, 1.0 - palm, planted, palm)
        goal = _within_reach(arm, root, goal)
        goal += self._cleared(arm.roles[2], [(goal, skeleton.hand_radius)])
        toward = chest.out((u * sign, v, w))
        upper, lower, end = self._bent(arm, root, goal, toward, skeleton.elbow_radius)
        bones[f"{side}_shoulder"] = shrug, collar
        bones.update(zip(arm.roles, (upper, lower, (lower[0], end)), strict=True))

    def _aimed(self, side: str, way: Vec3, weight: float) -> list[float]:
        """The arm's angles. When the web passes behind the back, the arm goes round the front."""
        wanted, springs = (
            ARM_SWEEP.angles(Vec3(way.x * SIDES[side], way.y, way.z)),
            self._aims[side],
        )
        if weight < 1e-3 or self._is_new:
            self._aims[side] = Spring(AIM_RATE, wanted[0]), Spring(AIM_RATE, wanted[1])
            return list(wanted)
        off = math.dist(wanted, [spring.value for spring in springs])
        # A far goal is followed more gently, which keeps the hand's speed about the same.
        seconds = self._seconds / max(off / WIDE_AIM, 1.0)
        return [
            spring.follow(angle, seconds) for spring, angle in zip(springs, wanted, strict=True)
        ]

    def _past_the_head(self, bones: Bones, hand: Vec3, sign: float) -> Vec3:
        """A short arm beside a large head goes round it, and not into it."""
        (frame, joint), ball = bones["head"], self._skeleton.bulks["head"]
        x, y, z = frame.into(hand - joint) - ball.centre
        room = ball.radius + self._skeleton.hand_radius
        depth = room - math.sqrt(x * x + y * y + z * z)
        return moved(hand, frame.right, sign * 1.3 * depth) if depth > 0.0 else hand

    def _leg_to(
        self, bones: Bones, side: str, goal: Vec3, shape: Shape, whole: Frame, flat: float
    ) -> None:
        skeleton, sign, (pelvis, joint) = self._skeleton, SIDES[side], bones["hips"]
        leg = skeleton.legs[side]
        root = pelvis.out(skeleton.joints[leg.roles[0]] - skeleton.joints["hips"], joint)
        goal = _within_reach(leg, root, _clear_of_the_hip(leg, root, goal, pelvis))
        toward = _knee_way(pelvis, goal - root, sign, shape.knees)
        middle, _, hinge = _two_bones(leg, root, goal, toward)
        # A foot on the floor lies flat. One in the air follows the shin.
        foot = bone_frame(middle, goal, hinge).pitched(shape.toes)
        if flat > 0.0:
            level = whole.turned(-0.6 * sign * shape.knees)
            up = mix(foot.up, 1.0 - flat, level.up + self._slopes[side], flat)
            foot = bone_frame(up, ZERO, mix(foot.right, 1.0 - flat, level.right, flat))
        push = self._cleared(leg.roles[2], [] if self._near.is_open else self._sole(foot, goal))
        if push is not ZERO:
            # A foot that a wall pushes toward its hip slides along the wall instead.
            aside = _clear_of_the_hip(leg, root, goal + push, pelvis) - goal - push
            goal += push + reject(aside, unit(push) * saturate(norm(push) * 50.0))
            goal += self._cleared(
                f"{side}_sole", self._sole(foot, goal) if is_longer(aside, 1e-6) else []
            )
            toward = _knee_way(pelvis, goal - root, sign, shape.knees)
        upper, lower, end = self._bent(leg, root, goal, toward, skeleton.knee_radius)
        bones.update(zip(leg.roles, (upper, lower, (foot, end)), strict=True))

    def _sole(self, foot: Frame, ankle: Vec3) -> list[tuple[Vec3, float]]:
        skeleton = self._skeleton
        radius = min(skeleton.foot_radius, self._ankle)
        # A ball is rounder than a shoe, so it stands further out than the shoe's end would need.
        return [
            (foot.out((0.0, along, radius - self._ankle), ankle), radius)
            for along in (0.6 * radius - skeleton.heel, skeleton.toe - 0.6 * radius)
        ]

    def _bent(
        self, limb: Limb, root: Vec3, goal: Vec3, toward: Vec3, radius: float
    ) -> tuple[tuple[Frame, Vec3], tuple[Frame, Vec3], Vec3]:
        middle, end, hinge = _two_bones(limb, root, goal, toward)
        # A knee or an elbow gives way to a surface, and its two bones overlap a little.
        middle += self._cleared(limb.roles[1], [(middle, radius)])
        lower = bone_frame(middle, end, hinge)
        return (
            (bone_frame(root, middle, hinge), root),
            (lower, moved(end, lower.up, limb.lower)),
            end,
        )


def _within_reach(limb: Limb, root: Vec3, goal: Vec3) -> Vec3:
    distance, most = math.dist(root, goal), 0.998 * limb.length
    return goal if distance <= most else moved(root, goal - root, most / distance)


def _knee_way(pelvis: Frame, to_foot: Vec3, sign: float, outward_degrees: float) -> Vec3:
    x, y, z = pelvis.into(to_foot)
    way, front = LEG_SWEEP.directions(*LEG_SWEEP.angles(Vec3(x * sign, y, z)))
    spread = math.radians(outward_degrees)
    x, y, z = mix(front, math.cos(spread), cross(way, front), math.sin(spread))
    return pelvis.out((x * sign, y, z))


def _clear_of_the_hip(leg: Limb, root: Vec3, goal: Vec3, pelvis: Frame) -> Vec3:
    """A foot that passed through its hip would whip the knee round, so it goes beneath."""
    way, offset = pelvis.out(LEG_SWEEP.middle), (goal - root) / leg.length
    along = dot(offset, way)
    least = HIP_ROOM - (dot(offset, offset) - along * along) / (2.0 * HIP_ROOM)
    return moved(goal, way, (least - along) * leg.length) if along < least else goal


def _two_bones(limb: Limb, root: Vec3, goal: Vec3, toward: Vec3) -> tuple[Vec3, Vec3, Vec3]:
    """The middle joint, which points `toward`; the end; and the axis of the hinge."""
    upper, lower, way = limb.upper, limb.lower, unit(goal - root)
    least = max(TIGHTEST * limb.length, 1.02 * abs(upper - lower))
    reach = clamp(math.dist(root, goal), least, 0.998 * limb.length)
    along = (reach * reach + upper * upper - lower * lower) / (2.0 * reach)
    out = unit(reject(toward, way))
    middle = moved(moved(root, way, along), out, math.sqrt(max(upper * upper - along * along, 0.0)))
    return middle, moved(root, way, reach), cross(way, out) * limb.bends
