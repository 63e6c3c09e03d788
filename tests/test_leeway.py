"""The room round a rope, within which it need not look for edges."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scenes import FLOOR, PHYSICAL, boxes, soup

import silkline as sl
from silkline._core.collision.edges import room_round
from silkline._core.collision.geometry import SKIN


@given(st.integers(0, 2**32), st.booleans())
def test_no_edge_is_nearer_than_the_room_and_some_edge_is_about_as_near(seed, is_parallel):
    dice, shares = np.random.default_rng(seed), np.linspace(0, 1, 400)[:, None]
    triangles = dice.uniform(-9, 9, (8, 1, 3)) + dice.normal(size=(8, 3, 3)) * 2
    start, end = dice.uniform(-9, 9, (2, 3))
    if is_parallel:
        start, end = triangles[0, :2] + dice.normal(size=3)
    ones, edges = (
        triangles.reshape(-1, 1, 3),
        (np.roll(triangles, -1, 1) - triangles).reshape(-1, 1, 3),
    )
    offsets = start + (end - start) * shares - ones
    along = (offsets * edges).sum(2, keepdims=True) / (edges * edges).sum(2, keepdims=True)
    gap = min(np.linalg.norm(offsets - edges * along.clip(0, 1), axis=2).min(), 3)
    room = room_round(
        soup(triangles)._scene.view, *(sl.Vec3(*each.tolist()) for each in (start, end)), 3.0
    )
    assert room <= max(gap + 1e-9, SKIN)
    assert is_parallel or room > gap - 0.05


def test_a_bar_that_is_added_within_a_ropes_room_still_bends_it():
    world = boxes(FLOOR)
    hero = sl.Swinger(world, (0, 0, 20), (0, 6, 0), tuning=PHYSICAL)
    hero.attach((0, 0, 40))
    # A new web seeks less room.
    hero._body.ropes[1].age = 1.0
    for _ in range(5):
        hero.step()
    assert hero._body.ropes[1].leeway.room > 2
    world.add_box((-5, 0.5, 25), (5, 0.7, 25.2))
    assert any(event.kind == "wrap" for _ in range(20) for event in hero.step().events)
