"""Shares the top of the tree's walk among many casts that begin near one point.

Each would go down through the boxes that hold the point. An outlook has opened those already, and
lists the boxes that lie beside them. A cast tests that list with no turn to take or to wait for.
"""

from silkline._core.collision.branches import (
    NOTHING,
    SLOTS,
    copy_child,
    empty_slot,
    new_waiting,
    overlapping,
    still_box,
)
from silkline._core.collision.geometry import OUTLOOK_BRANCHES, Geometry, Outlook
from silkline._core.runtime.doors import inlined, kernel
from silkline._core.runtime.record import scratch_maker
from silkline.spatial.values import Vec3

# Opening a box puts four in the place of one. The last branch is for what is written past the end.
MOST_OPENED = (SLOTS * (OUTLOOK_BRANCHES - 1) - 1) // (SLOTS - 1)
# In metres: higher and deeper than anything.
ANY_HEIGHT = 1e18

new_outlooks = scratch_maker(Outlook, 1)


@kernel
def _fill(outlook: Outlook, world: Geometry, point: Vec3, reach: float) -> None:
    # A tree that is one leaf has no boxes to list, so its casts begin at the root.
    outlook.centre, outlook.reach = point, reach if world.root > NOTHING else 0.0
    extent = Vec3(reach, reach, ANY_HEIGHT)
    box, region = still_box(point, point), still_box(point - extent, point + extent)
    holding, opened, found, listed = new_waiting(), 0, int(world.root > NOTHING), 0
    holding[0].child = world.root
    while opened < found:
        branch, opened = world.branches[holding[opened].child], opened + 1
        near, round_it = overlapping(branch, region), overlapping(branch, box)
        # Each child is written to both lists, and counted in one or none: a test would be slower.
        for slot in range(SLOTS):
            child = holding[found].child = branch.children[slot].number
            copy_child(outlook.branches[listed >> 2], listed & 3, branch, slot)
            opens = round_it >> slot & (child > NOTHING) & (found < MOST_OPENED)
            found, listed = found + opens, listed + (near >> slot & 1) - opens
    outlook.count = (listed + 3) >> 2
    for spare in range(listed, listed + SLOTS - 1):
        empty_slot(outlook.branches[spare >> 2], spare & 3)


@inlined
def looking_from(world: Geometry, point: Vec3, reach: float, spare: Outlook) -> Geometry:
    """The same world, which lasts as long as `spare` does. Queries within `reach` are quicker."""
    _fill(spare, world, point, reach)
    nodes, branches, triangles, parts, movers, clock, _, root = world
    return Geometry(nodes, branches, triangles, parts, movers, clock, spare, root)
