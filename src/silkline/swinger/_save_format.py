"""What a saved hero holds. Units are metres and seconds, and vectors are in the world's axes.

Later releases must open it, so a field is never renamed, and a new one has a default.
"""

import reprlib
from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StrictBool, ValidationError

from silkline._core.model.body import HANDS, MOST_BENDS
from silkline.errors import BadValueError
from silkline.spatial.values import LARGEST, Quat, Vec3
from silkline.swinger._checks import level_facing
from silkline.world._facts import checked_rotation

FORMAT, VERSION = "silkline.hero", 1

Number = Annotated[float, Field(strict=True, ge=-LARGEST, le=LARGEST)]
Amount = Annotated[float, Field(strict=True, ge=0.0, le=LARGEST)]
Whole = Annotated[int, Field(strict=True, ge=0)]
HandName = Literal["left", "right"]


def _rotation(numbers: tuple[float, ...]) -> Quat:
    """A unit one keeps its last bits."""
    is_unit = abs(sum(each * each for each in numbers) - 1.0) < 1e-12
    return Quat(*numbers) if is_unit else checked_rotation(numbers)


if TYPE_CHECKING:
    Vector = Vec3
    Heading = Vec3
    Rotation = Quat
else:
    Vector = Annotated[tuple[Number, Number, Number], AfterValidator(lambda each: Vec3(*each))]
    Heading = Annotated[Vector, AfterValidator(lambda way: level_facing(way, "it"))]
    Rotation = Annotated[tuple[Number, Number, Number, Number], AfterValidator(_rotation)]


class _Saved(BaseModel):
    # A game may keep facts of its own beside these, so other keys are ignored.
    model_config = ConfigDict(allow_inf_nan=False)


class SavedPart(_Saved):
    """How to know a part again, and where it was."""

    number: Whole
    # Digests: of its triangles, and of those with the place that it was added at.
    shape: Whole
    origin: Whole
    position: Vector
    rotation: Rotation


class SavedPlace(_Saved):
    """A point, which goes with its part if it has one."""

    point: Vector
    part: SavedPart | None


class SavedBend(_Saved):
    point: Vector
    part: SavedPart
    # The two ends of the edge that the rope goes round.
    edge: tuple[Vector, Vector]


class SavedRope(_Saved):
    hand: HandName
    anchor: SavedPlace
    bends: Annotated[list[SavedBend], Field(max_length=MOST_BENDS)]
    length: Annotated[Amount, Field(gt=0.0)]
    pivot_offset: Vector
    tension: Number
    reel_speed: Number
    age: Amount
    # How long the stick has driven this swing.
    driven_for: Amount
    is_fired: StrictBool
    is_assisted: StrictBool
    is_drawing: StrictBool
    is_reeling: StrictBool
    # For an anchor that the game moves. With no seconds it goes on, and with no mass it is fixed.
    anchor_velocity: Vector
    anchor_seconds: Amount | None
    anchor_mass: Amount


class SavedFloor(_Saved):
    part: SavedPart
    normal: Vector
    height: Number


class SavedFlow(_Saved):
    """What the assists remember of the last few seconds."""

    last_hand: HandName
    since_rope: Amount
    since_footing: Amount
    surge: Amount
    stumble: Annotated[Amount, Field(le=1.0)]
    street_height: Number
    skyline: Number


class SavedHero(_Saved):
    format: str
    version: int
    time: Amount
    position: Vector
    velocity: Vector
    rotation: Rotation
    heading: Heading
    # The velocity of what he rides or hangs from, or last did.
    carried_at: Vector
    external_force: Vector
    impulse: Vector
    buttons: list[str]
    ropes: Annotated[list[SavedRope], Field(max_length=HANDS)]
    floor: SavedFloor | None
    wall: SavedPart | None
    zip: SavedPlace | None
    flow: SavedFlow


def damaged(where: str, problem: str) -> BadValueError:
    return BadValueError(
        f"This saved hero is damaged at {where}: {problem.rstrip('.')}. Load an earlier save."
    )


def parsed(data: Any) -> SavedHero:
    if not isinstance(data, Mapping) or data.get("format") != FORMAT:
        remedy = " Give text to json.loads first." if isinstance(data, str) else ""
        remedy = " A snapshot goes to hero.restore." if isinstance(data, bytes) else remedy
        raise BadValueError(
            f"load takes the dict that hero.save() gave, not {reprlib.repr(data)}.{remedy}"
        )
    version = data.get("version")
    if type(version) is not int or version < 1:
        raise damaged("version", f"it must be {VERSION}, not {reprlib.repr(version)}")
    if version > VERSION:
        raise BadValueError(
            f"This hero is saved in format {version}, from a newer Silkline; this one reads up to "
            f"{VERSION}. Upgrade Silkline."
        )
    try:
        saved = SavedHero.model_validate(dict(data))
    except ValidationError as error:
        first = error.errors()[0]
        problem = first["msg"].removeprefix("Value error, ").replace("Input should", "it should")
        where = ".".join(map(str, first["loc"]))
        raise damaged(where, "it is missing" if first["type"] == "missing" else problem) from None
    if len({rope.hand for rope in saved.ropes}) < len(saved.ropes):
        raise damaged("ropes", "one hand holds two")
    if saved.floor and not saved.floor.normal.z > 1e-3:
        raise damaged("floor.normal", "it should point up")
    return saved
