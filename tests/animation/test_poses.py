"""Poses, with no engine."""

import math
import pickle
from functools import cache

import numpy as np
import pytest
from performances import PERFORMANCES, perform
from pytest import approx
from scenes import ARCADE, FLOOR, FORWARD, IDLE, boxes

import silkline as sl
from silkline.animation import Animator, WebArms
from silkline.animation.skeleton import ROLES, SIDES, STANDARD
from silkline.animation.solver import DODGE_SPEED, SWIVEL_SPEED
from silkline.spatial import rotations

RATE = 120
ANKLE = STANDARD.joints["left_foot"].z + 0.9
# The ball round each joint, which is flesh.
RADII = {"hand": STANDARD.hand_radius, "lower_arm": 0.05, "lower_leg": 0.05, "foot": 0.04}


class Take:
    def __init__(self, world, states, rate):
        animator, self.world, self.states = Animator(), world, states
        self.poses = [animator.update(state, 1 / rate) for state in states]
        self.joints = np.array([list(pose.joints.values()) for pose in self.poses])
        self.centres = np.array([state.position for state in states])

    def __getitem__(self, role):
        return self.joints[:, ROLES.index(role)]

    def during(self, mode):
        """The frames that have been in this mode for a third of a second."""
        is_in = np.array([state.mode == mode for state in self.states])
        return np.flatnonzero(np.convolve(is_in, np.ones(RATE // 3))[: len(is_in)] == RATE // 3)

    def axis(self, role, axis):
        turns = [pose._bones[role][0] for pose in self.poses]
        return np.array([getattr(frame, axis) for frame in turns])


@cache
def take(name, rate=RATE):
    return Take(*perform(name, rate), rate)


@pytest.mark.parametrize("name", PERFORMANCES)
def test_nothing_pops_bends_backward_or_enters_a_surface(name):
    shot = take(name)
    # A joint may keep up with the body, or stay on a surface. A hand that throws a web does 20 m/s.
    moves = np.diff(shot.joints, axis=0)
    own = moves - np.diff(shot.centres, axis=0)[:, None]
    assert np.linalg.norm([moves, own], axis=-1).min(axis=0).max() * RATE < 26
    for side in SIDES:
        for limb, sense in (("leg", 1), ("arm", -1)):
            upper, lower = f"{side}_upper_{limb}", f"{side}_lower_{limb}"
            flexion = -(shot.axis(lower, "up") * shot.axis(upper, "ahead")).sum(axis=1)
            assert (flexion * sense < 0).all()
        for part, radius in RADII.items():
            for centre, joint in zip(shot.centres[::6], shot[f"{side}_{part}"][::6], strict=True):
                way = joint - centre
                assert not shot.world.spherecast(centre, way, math.hypot(*way), radius - 0.002)


@pytest.mark.parametrize("is_gliding", [False, True])
def test_a_limb_that_brushes_posts_at_speed_is_eased_aside(is_gliding):
    def speeds_past(*posts):
        hero = sl.Swinger(boxes(FLOOR, *posts), (0, 0, 40), (0, 28, 0))
        states = [hero.advance(1 / RATE, sl.Input(glide=is_gliding)) for _ in range(80)]
        shot = Take(hero.world, states, RATE)
        hinges = shot.axis("right_upper_arm", "right")
        assert np.linalg.norm(np.diff(hinges, axis=0), axis=1).max() * RATE < 1.5 * SWIVEL_SPEED
        moves = np.diff(shot["right_hand"] - shot.centres, axis=0)
        return np.linalg.norm(moves, axis=1) * RATE

    free = speeds_past()
    brushing = speeds_past(*(((0.45, y, 0), (3, y + 1, 60)) for y in range(5, 25, 4)))
    assert (brushing - free).max() > DODGE_SPEED / 2
    # It may meet two faces of a post at once.
    assert brushing.max() < free.max() + math.sqrt(2) * DODGE_SPEED


@pytest.mark.parametrize("name", ["run", "walk"])
def test_a_foot_that_is_down_does_not_slide_and_the_knees_point_forward(name):
    shot, steady = take(name), slice(int(0.8 * RATE), int(1.4 * RATE))
    for side in SIDES:
        hip, knee, foot = (
            shot[f"{side}_{part}"][steady] for part in ("upper_leg", "lower_leg", "foot")
        )
        is_down = foot[:, 2] < ANKLE + 0.002
        slips = np.linalg.norm(np.diff(foot, axis=0), axis=1)[is_down[1:] & is_down[:-1]] * RATE
        assert len(slips) > 5
        assert np.median(slips) < 0.02 * shot.states[steady.stop - 1].velocity.y
        assert (np.cross(knee - hip, foot - knee)[:, 0] < 0).all()


def test_feet_and_hands_are_planted_on_the_wall_and_the_floor():
    for name in ("climb", "skim"):
        shot = take(name)
        # A run begins before the touch.
        on_wall = shot.during("wall")[RATE // 6 :][: RATE // 2]
        for side in SIDES:
            assert 20 - shot[f"{side}_foot"][on_wall, 1].max() == approx(ANKLE, abs=0.01)
    assert 20 - shot["left_hand"][on_wall, 1] == approx(STANDARD.hand_radius, abs=0.02)
    clinging, perched = take("cling"), take("zip")
    for side in SIDES:
        for part, gap in (("foot", ANKLE), ("hand", STANDARD.hand_radius)):
            assert 20 - clinging[f"{side}_{part}"][int(1.5 * RATE), 1] == approx(gap, abs=0.01)
            assert perched[f"{side}_{part}"][-1, 2] - 30 == approx(gap, abs=0.01)


@pytest.mark.parametrize(("name", "frame"), [("stairs", -1), ("slope", int(1.38 * RATE))])
def test_each_foot_stands_on_the_floor_that_is_under_it(name, frame):
    shot = take(name)
    for side in SIDES:
        foot = shot[f"{side}_foot"][frame]
        assert shot.world.spherecast(foot, (0, 0, -1), 0.06, 0.06) is not None


def test_a_swing_drives_the_legs_through_and_ends_in_a_trick_a_stretch_and_a_reach():
    shot = take("swing")
    swinging = shot.during("swing")
    swinging = swinging[swinging > 3 * RATE]
    ahead = np.array([state.forward for state in shot.states])
    feet = (((shot["left_foot"] + shot["right_foot"]) / 2 - shot["hips"]) * ahead).sum(axis=1)
    climb = np.array([state.velocity.z for state in shot.states])[swinging]
    assert feet[swinging][climb < -12].max() < -0.3 and feet[swinging][climb > 8].max() > 0.3
    for frame in swinging[::10]:
        (rope,) = shot.states[frame].ropes
        arm = shot[f"{rope.hand}_hand"][frame] - shot[f"{rope.hand}_upper_arm"][frame]
        web = rope.anchor - shot.states[frame].position
        assert arm @ web > 0.98 * np.linalg.norm(arm) * np.linalg.norm(web)
    flying = shot.during("air")
    flying = flying[flying < swinging[0]]
    assert shot.axis("hips", "up")[flying, 2].min() < -0.95
    hand = shot.states[swinging[0]].ropes[0].hand
    assert shot[f"{hand}_hand"][flying[-1], 1] > shot["head"][flying[-1], 1] + 0.15


def test_a_fast_landing_rolls_and_a_straight_drop_crouches():
    rolled, dropped = take("roll"), take("land")
    assert rolled.axis("hips", "up")[:, 2].min() < -0.95 < 0.9 < rolled.axis("hips", "up")[-1, 2]
    assert dropped.axis("hips", "up")[:, 2].min() > 0
    assert dropped["right_hand"][:, 2].min() == approx(STANDARD.hand_radius, abs=0.01)


@pytest.mark.parametrize("name", ["swing", "dive", "glide", "zip", "land"])
def test_the_pose_hardly_depends_on_the_frame_rate(name):
    fine, coarse = take(name), take(name, 30)
    shapes = [shot.joints - shot.centres[:, None] for shot in (fine, coarse)]
    gaps = np.linalg.norm(shapes[0][3::4] - shapes[1], axis=2)
    assert np.median(gaps.max(axis=1)) < 0.04


def test_any_length_of_frame_is_survived():
    animator = Animator()
    for number, state in enumerate(take("cling").states[::5]):
        joints = animator.update(state, (0, 1e-9, 0.25, 1e6)[number % 4]).joints
        assert max(math.dist(joint, state.position) for joint in joints.values()) < 1.7


@pytest.mark.parametrize("axes", ["ursina", "unreal", "godot"])
def test_a_pose_is_in_the_axes_of_its_state(axes):
    shot, animator, arms, theirs = take("swing"), Animator(), WebArms(), sl.Axes.named(axes)
    for state in shot.states[:40]:
        pose = animator.update(state.in_axes(axes), 1 / RATE)
        aims = arms.update(state.in_axes(axes), 1 / RATE)
    ours, (rope,) = shot.poses[39], state.in_axes(axes).ropes
    assert theirs.convert_point(list(pose.joints.values()), "panda3d") == approx(shot.joints[39])
    turn = theirs.convert_quaternion(pose.rotations["left_upper_leg"], "panda3d")
    thigh = rotations.rotate(np.array(turn), np.array([0, 0, -0.43]))
    assert thigh == approx(ours.joints["left_lower_leg"] - ours.joints["left_upper_leg"])
    assert (aims[rope.hand].weight, aims[rope.hand].direction) == (
        approx(1, abs=0.01),
        approx(pose.aims[rope.hand].direction),
    )
    start = aims[rope.hand].web_start(pose.joints[f"{rope.hand}_upper_arm"], 0.6 / theirs.unit)
    assert math.dist(start, pose.hands[rope.hand]) * theirs.unit < 0.05


def test_a_replay_and_a_state_with_no_world_keep_their_feet_on_the_wall(tmp_path):
    make, (input, _) = PERFORMANCES["climb"]
    hero = make()
    with sl.Recorder(hero, tmp_path / "a.silk"):
        live = [hero.advance(1 / 60, input) for _ in range(70)]
    replay = sl.Replay(tmp_path / "a.silk")
    stored = [replay.state_at(state.time) for state in live]
    for states, world in ((stored, replay.world()), (pickle.loads(pickle.dumps(live)), None)):
        animator = Animator()
        feet = [animator.update(state, 1 / 60, world).joints["left_foot"].y for state in states]
        assert 20 - max(feet[30:]) == approx(ANKLE, abs=0.01)


@pytest.mark.parametrize("height", [0.9, 4.0])
def test_a_body_of_any_height_stands_still_on_a_lift(height):
    world = boxes(FLOOR)
    lift = world.add_box((-9, -9, 0), (9, 9, 1))
    tuning = ARCADE.replace({"body.height": height, "body.radius": height / 5})
    hero, animator = sl.Swinger(world, (0, 0, 1.01 + height / 2), tuning=tuning), Animator(height)
    lift.set_motion((3, 0, 4))
    for _ in range(60):
        pose = animator.update(state := hero.step(IDLE), 1 / hero.tuning.tick_rate)
    for side in SIDES:
        sole = pose.joints[f"{side}_foot"].z - ANKLE * height / 1.8
        assert sole == approx(1 + lift.position.z, abs=0.005 * height)
    assert state.velocity.x == approx(3)


def test_bad_arguments_are_named():
    state = sl.Swinger(boxes(FLOOR)).step(FORWARD)
    for call, complaint in (
        (lambda: Animator(0), "height"),
        (lambda: Animator(bones={"head": "x"}), "Give model"),
        (lambda: Animator(model=3), "path"),
        (lambda: Animator().update(state, math.nan), "seconds"),
        (lambda: Animator().update(state, 0, "city"), "world"),
        (lambda: WebArms().update(None, 0), "state"),
    ):
        with pytest.raises(sl.SilklineError, match=complaint):
            call()
