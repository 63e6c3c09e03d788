"""How a world's triangles and their tree lie in memory."""

from typing import Annotated, NamedTuple

from silkline._core.runtime.doors import kernel
from silkline._core.runtime.fours import Four
from silkline._core.runtime.record import Int32, Record, Rows
from silkline.spatial.values import Quat, Vec3

# The gap that a body keeps from every surface. All of geometry's tolerances come from it.
SKIN = 0.01
TOUCHING = SKIN * 1e-7
GRAZING = SKIN / 50.0

NO_PART = NO_MOVER = 0
# As `Clock.only`. There NO_PART means all the fixed parts.
EVERY_PART, EVERY_MOVER = -1, -2
MOST_MOTIONS = 8
# One number has a bit for each of their children.
OUTLOOK_BRANCHES = 15
# By this kind, a snapshot's part numbers are found and checked.
PartNumber = Annotated[Int32, "part"]
# Three times a triangle's place within its part, plus its side. Kernels check it as they use it.
EdgeNumber = Annotated[Int32, "edge"]


class Triangle(Record):
    a: Vec3
    b: Vec3
    c: Vec3
    normal: Vec3
    part: int


class Child(Record):
    number: int


class Branch(Record):
    """Up to four children, with their boxes: see `branches.py`."""

    low_x: Four
    low_y: Four
    low_z: Four
    high_x: Four
    high_y: Four
    high_z: Four
    children: Annotated[Rows[Child], 4]


class Outlook(Record):
    """The fixed parts as they lie round a point: see `outlook.py`."""

    branches: Annotated[Rows[Branch], OUTLOOK_BRANCHES]
    count: int
    # It has all that is less than `reach` from `centre` along X and along Y. With 0 it is none.
    centre: Vec3
    reach: float


class Node(Record):
    """A box round whole parts. It has two children, or is a leaf where `right` <= 0.

    A shape's node is a leaf whose `left` is the root of its branches. Node 0 is round all the
    fixed parts.
    """

    low: Vec3
    high: Vec3
    left: int
    right: int


class PartFlags(Record):
    present: bool
    takes_web: bool
    wall_run: bool
    friction: float
    bounce: float
    first_triangle: int
    triangle_count: int
    # Its row among the movers, or NO_MOVER.
    mover: int


class Motion(Record):
    """Between two times, a part goes on from this pose at a steady speed. Then it rests."""

    starts_at: float
    ends_at: float
    position: Vec3
    rotation: Quat
    velocity: Vec3
    # An axis through its position, in radians a second.
    spin: Vec3
    # It began with a teleport.
    is_jump: bool


class Path(Record):
    """A part's last few motions, oldest first, so that a body that lags can see its own time."""

    # When `move_to` was last called, and for how many seconds.
    called_at: float
    last_seconds: float
    # Whether that call followed another closely, and whether it is to last for the next frame.
    is_driven: bool
    fills_frame: bool
    # The last motion's real end, while a prediction has it go on.
    real_end: float
    count: Annotated[int, range(1, MOST_MOTIONS + 1)]
    motions: Annotated[Rows[Motion], MOST_MOTIONS]


class Mover(Record):
    """A part that has a pose. Its tree is in its own frame, and may be shared."""

    part: int
    # Its shape's node.
    root: int
    is_zone: bool
    is_grapple_point: bool
    # A zone's, in newtons.
    force: Vec3
    # The part that a grapple point rides on. Its position is then in that part's frame.
    host: int
    path: Path


class Clock(Record):
    """A world's time. A step works on a copy, which it sets to the body's own."""

    # Queries see the parts as they are at `time`, which lies in the tick from `since` to `until`.
    time: float
    since: float
    until: float
    # A mover that queries pass over; and the only part that they see, unless that is EVERY_PART.
    skipped: int
    only: int
    # It changes whenever a part comes or goes.
    revision: int
    # How far the frames have got, which may be part of a tick past `time`; and the last frame's
    # and the last tick's length.
    frame_time: float
    last_frame: float
    tick: float
    # Some part's motion before this time has been forgotten.
    horizon: float
    last_jump: float
    mover_rows: int
    zone_count: int
    grapple_count: int
    # The movers' tree: see `movers.py`. Its boxes hold from `fitted_from` to `fitted_to`, and in
    # that time no surface is faster than `fastest`.
    mover_count: int
    first_node: int
    fitted_from: float
    fitted_to: float
    fastest: float
    fits_since_sorting: int


class Geometry(NamedTuple):
    nodes: Rows[Node]
    branches: Rows[Branch]
    triangles: Rows[Triangle]
    parts: Rows[PartFlags]
    movers: Rows[Mover]
    clock: Clock
    outlook: Outlook
    # The child that queries of the fixed parts start from.
    root: int


@kernel
def with_clock(world: Geometry, clock: Clock) -> Geometry:
    nodes, branches, triangles, parts, movers, _, outlook, root = world
    return Geometry(nodes, branches, triangles, parts, movers, clock, outlook, root)


class Capsule(NamedTuple):
    """All points within `radius` of an upright segment. A sphere has no spine; a ray, neither."""

    radius: float
    half_spine: float
