"""A picture from behind a body, by rays alone: it needs no display and no graphics driver."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from silkline._core.maths.vector import UP, cross, dot, norm, right_of, unit
from silkline.spatial.values import Vec3
from silkline.state import State
from silkline.world import World

WIDTH, HEIGHT, FOCAL_LENGTH = 320, 192, 170.0
# In metres.
BEHIND, ABOVE, VIEW, HAZE, STOREY, GOAL_HEIGHT = 7.0, 2.0, 2000.0, 500.0, 4.0, 80.0
SKY, WALL, FLOOR = (176, 203, 235), (205, 170, 140), (105, 108, 115)
SUN = np.array([0.6, -0.3, 0.74])


def _scenery(world: World, eye: Vec3, right: Vec3, look: Vec3, up: Vec3) -> Image.Image:
    down, across = np.indices((HEIGHT, WIDTH)).reshape(2, -1, 1) + 0.5
    sideways = (across - WIDTH / 2) * np.array(right) - (down - HEIGHT / 2) * np.array(up)
    ways = np.array(look) + sideways / FOCAL_LENGTH
    hits = world.raycast_many(eye, ways, VIEW)
    distances, normals = hits.distances[:, None], hits.normals
    heights = hits.points[:, 2:]
    walls = np.array(WALL) * np.where(heights % STOREY < STOREY / 3.0, 0.85, 1.0)
    lit = np.where(normals[:, 2:] > 0.5, FLOOR, walls) * (0.75 + 0.25 * normals @ SUN)[:, None]
    pixels = SKY + (lit - SKY) * np.exp(-distances / HAZE)
    return Image.fromarray(pixels.reshape(HEIGHT, WIDTH, 3).astype(np.uint8))


def picture(world: World, state: State, heading: Vec3, goal: Vec3) -> NDArray[np.uint8]:
    """The body, its webs and a mast at the goal are drawn over all else."""
    boom, look = UP * ABOVE - heading * BEHIND, unit(heading - UP * 0.1)
    wall = world.spherecast(state.position, boom, norm(boom), 0.2)
    eye = state.position + (unit(boom) * wall.distance if wall else boom)
    right, up = right_of(heading), cross(right_of(heading), look)
    image = _scenery(world, eye, right, look, up)
    pen = ImageDraw.Draw(image)

    def line(start: Vec3, end: Vec3, colour: str, width: int) -> None:
        seen = [
            (WIDTH / 2 + dot(way, right) * zoom, HEIGHT / 2 - dot(way, up) * zoom)
            for way in (start + (end - start) * (n / 16) - eye for n in range(17))
            if dot(way, look) > 0.2 and (zoom := FOCAL_LENGTH / dot(way, look))
        ]
        pen.line(seen, colour, width)

    line(goal, goal + UP * GOAL_HEIGHT, "gold", 3)
    for rope in state.ropes:
        line(rope.points[-2], state.position, "white", 2)
    line(state.position - state.up * 0.9, state.position + state.up * 0.5, "teal", 8)
    line(state.position + state.up * 0.55, state.position + state.up * 0.9, "white", 6)
    return np.array(image)
