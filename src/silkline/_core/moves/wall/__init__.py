"""Running up and along walls, round their corners, and over their tops."""

from silkline._core.moves.wall.entry import react
from silkline._core.moves.wall.footing import HOP_SPEED, WallKnobs, WallRun, carry, modify
from silkline._core.moves.wall.run import act, end, tick

__all__ = ["HOP_SPEED", "WallKnobs", "WallRun", "act", "carry", "end", "modify", "react", "tick"]
