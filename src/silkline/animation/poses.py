"""The key poses. Where a pose has a side, the web is in the right hand."""

from silkline.animation.shapes import both, shape

# On foot. The gait adds the steps and the swing of the arms.
STAND = shape(
    both(0.2, 0.1, -0.92), ((0.07, 0.08, 0.0), (0.09, -0.09, 0.0)), footed=1, drop=0.03, bend=3,
    knees=12,
)  # fmt: skip
RUN = shape(both(0.2, 0.16, -0.6), both(0.01, -0.04, 0.0), footed=1, lean=17, bend=9, toes=35)
ABSORB = shape(
    both(0.55, 0.4, -0.5), ((0.14, 0.12, 0.0), (0.14, -0.1, 0.0)), footed=1, drop=0.4, lean=30,
    bend=16, knees=20,
)  # fmt: skip
THREE_POINT = shape(
    ((0.8, -0.5, -0.05), (0.0, 0.85, -0.2)), ((0.34, 0.18, 0.0), (0.2, -0.36, 0.0)), footed=1,
    right_palm=1, drop=0.6, lean=52, bend=22, twist=16, knees=28, nod=10,
)  # fmt: skip
PERCH = shape(
    both(-0.15, 0.65, -0.6), both(0.16, -0.04, 0.0), footed=1, left_palm=1, right_palm=1, drop=0.68,
    lean=40, bend=24, knees=42,
)  # fmt: skip
SLING = shape(
    both(0.2, 0.8, 0.3), ((0.14, 0.6, 0.0), (0.16, 0.16, 0.0)), footed=1, drop=0.4, lean=-30,
    bend=12, knees=15,
)  # fmt: skip
ROLL = shape(
    both(0.12, 0.5, -0.25), both(0.04, 0.2, -0.05), drop=0.78, lean=30, bend=55, nod=85, toes=30
)

# On a wall, which these take for their floor.
CLIMB = shape(
    both(0.42, 0.5, 0.0), both(0.1, -0.34, 0.0), footed=1, drop=0.24, lean=80, bend=6, knees=30,
    nod=14, toes=30,
)  # fmt: skip
# The sky is to the right, so the body rises that way and the right hand trails on the wall.
SKIM = shape(
    ((0.3, 0.2, -0.55), (0.85, -0.15, -0.25)), ((0.3, -0.08, 0.0), (-0.42, -0.08, 0.0)), footed=1,
    right_palm=1, drop=0.3, lean=20, sway=52, side=6, bend=6, toes=30,
)  # fmt: skip
CLING = shape(
    ((0.4, 0.6, -0.05), (0.3, 0.55, 0.62)), ((0.3, -0.2, 0.0), (0.2, -0.58, 0.0)), footed=1,
    left_palm=1, right_palm=1, drop=0.58, lean=82, bend=-4, side=-8, knees=62, nod=5,
)  # fmt: skip

# On a web. The legs trail on the way down, drive through the bottom, and kick up the far side.
_ON_THE_LINE = {"bank": -7.0, "side": -12.0, "toes": 60.0}
_UP = (0.05, 0.1, 1.0)
HANG = shape(
    ((0.22, 0.0, -0.9), _UP), ((0.0, -0.22, 0.22), (-0.02, 0.03, 0.02)), twist=8, **_ON_THE_LINE
)
TRAIL = shape(
    ((0.8, -0.45, -0.25), _UP), ((0.1, -0.66, 0.52), (0.0, -0.42, 0.1)), tilt=16, bend=-18,
    twist=18, **_ON_THE_LINE,
)  # fmt: skip
# These turn the hips aside, or else a camera behind would lose the legs in front of the body.
DRIVE = shape(
    ((0.75, -0.25, -0.3), _UP), ((0.3, 0.3, 0.64), (-0.14, 0.16, 0.4)), tilt=-10, turn=38, bend=20,
    twist=-12, knees=12, **_ON_THE_LINE,
)  # fmt: skip
KICK = shape(
    ((0.6, -0.5, -0.5), _UP), ((0.22, 0.85, 0.54), (-0.12, 0.62, 0.24)), tilt=-16, turn=50, bend=12,
    twist=-22, **_ON_THE_LINE,
)  # fmt: skip
LAUNCH = shape(
    ((0.7, -0.2, -0.55), _UP), ((0.14, 0.42, 0.14), (-0.06, -0.05, 0.2)), tilt=-4, turn=34,
    bend=-10, twist=-10, **_ON_THE_LINE,
)  # fmt: skip
HAUL_HIGH = shape(
    ((-0.55, 0.42, 0.68), _UP), ((0.0, 0.05, 0.2), (0.0, -0.1, 0.08)), side=-4, toes=55
)
HAUL_LOW = shape(
    ((-0.4, 0.45, 0.0), _UP), ((0.02, 0.3, 0.55), (0.0, 0.2, 0.42)), side=-10, bend=14, toes=45
)
COILED = shape(both(0.2, 0.5, 0.6), both(0.08, 0.3, 0.55), tilt=-15, bend=18, toes=40)
ARRIVE = shape(both(0.4, 0.6, -0.3), both(0.12, 0.2, 0.45), tilt=6, bend=22, knees=20, toes=30)
ZIP = shape(
    ((0.35, -0.4, -0.8), _UP), ((0.02, -0.22, 0.4), (-0.02, -0.08, 0.01)), side=-8, twist=15,
    bend=-6, toes=70,
)  # fmt: skip

# In the air.
LEAP = shape(
    ((0.4, -0.55, -0.45), (0.25, 0.5, 0.25)), ((0.02, 0.26, 0.56), (0.0, -0.36, 0.12)), tilt=10,
    bend=6, twist=14, toes=50,
)  # fmt: skip
DROP = shape(
    ((0.75, 0.0, 0.2), (0.7, 0.25, 0.35)), ((0.06, 0.16, 0.22), (0.08, -0.2, 0.2)), tilt=12,
    bend=10, toes=35,
)  # fmt: skip
SOAR = shape(
    ((0.3, -0.45, -0.8), (0.35, 0.3, -0.35)), ((0.06, 0.16, 0.62), (0.0, -0.3, 0.06)), tilt=44,
    turn=22, bend=-12, twist=10, toes=65,
)  # fmt: skip
CREST = shape(
    ((0.55, -0.35, -0.5), (0.5, -0.1, 0.75)), ((0.3, 0.12, 0.68), (-0.06, -0.48, 0.42)), tilt=46,
    bank=-14, turn=36, side=-14, bend=-6, knees=16, toes=55,
)  # fmt: skip
STRETCH = shape(
    ((0.45, -0.35, -0.8), (0.55, -0.35, -0.7)), ((0.04, -0.46, 0.42), (0.02, -0.16, 0.02)), tilt=70,
    turn=-20, bend=-20, knees=8, toes=70,
)  # fmt: skip
PLUNGE = shape(
    both(0.55, -0.3, -0.75), ((0.1, -0.28, 0.12), (0.08, -0.12, 0.02)), tilt=118, bend=-14, toes=70
)
REACH = shape(
    ((0.65, -0.25, -0.5), (0.3, 0.2, 0.95)), ((0.1, -0.05, 0.5), (0.04, -0.42, 0.14)), tilt=56,
    bank=6, turn=24, side=-14, bend=-14, twist=20, toes=65,
)  # fmt: skip
BRACE = shape(
    both(0.8, 0.2, 0.05), ((0.1, 0.26, 0.2), (0.1, 0.02, 0.16)), tilt=4, lean=12, bend=12, toes=15
)
FLAIL = shape(
    ((0.5, 0.4, 0.65), (0.75, -0.45, -0.1)), ((0.2, 0.5, 0.4), (0.16, -0.35, 0.4)), tilt=-22,
    bank=14, twist=-20, knees=15, toes=30,
)  # fmt: skip
DIVE = shape(both(0.24, -0.16, -0.95), both(-0.03, -0.05, 0.01), bend=-6, nod=10, toes=75)
# The body's own lean lays it flat, so this only spreads it.
GLIDE = shape(both(0.96, -0.12, 0.05), both(0.2, -0.08, 0.04), bend=-10, nod=-45, toes=70)

# In a trick.
TUCK = shape(both(0.1, 0.58, -0.4), both(0.03, 0.2, 0.74), lean=14, bend=42, nod=55, toes=55)
PENCIL = shape(
    ((-0.2, 0.36, -0.12), (0.15, 0.1, 0.95)), ((-0.06, 0.02, 0.02), (-0.06, -0.16, 0.14)), tilt=58,
    bend=-6, nod=20, toes=70,
)  # fmt: skip
LAYOUT = shape(
    both(0.95, -0.2, 0.1), ((0.0, -0.32, 0.08), (0.0, -0.1, 0.5)), bend=-28, nod=-35, toes=70
)
STAR = shape(
    ((0.8, 0.0, 0.55), (0.85, 0.0, -0.3)), ((0.4, 0.1, 0.16), (0.25, -0.2, 0.42)), tilt=20, side=12,
    knees=25, toes=65,
)  # fmt: skip
