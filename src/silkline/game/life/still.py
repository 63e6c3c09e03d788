"""A world without its traffic, for all that must come out the same each time."""

import copy
from weakref import WeakKeyDictionary

from silkline.world import World

# A still world has no twin of its own.
_TWINS: WeakKeyDictionary[World, World | None] = WeakKeyDictionary()


def still_world(world: World) -> World:
    """A copy of `world` from before it came to life, and the same copy on every call.

    Lay courses, hide things and try scripted riders in it. It has a clock of its own, so a rider
    that is stepped there moves nothing in the player's world.
    """
    if world not in _TWINS:
        twin = _TWINS[world] = copy.copy(world)
        _TWINS[twin] = None
    return _TWINS[world] or world
