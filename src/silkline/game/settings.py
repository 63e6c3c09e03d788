"""The player's preferences."""

from typing import Any, Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, Field, field_validator

from silkline.engines.panda3d.controls import KEYS
from silkline.errors import suggest
from silkline.game.costumes import COSTUMES
from silkline.game.quality import QUALITIES
from silkline.game.stored import Stored, config_folder

# Version 2 only adds keys, so a file of version 1 opens with their defaults.
VERSION = 2
# Arguments of `ChaseCamera` that the player can turn off.
CAMERA_EFFECTS = ("widen", "pull_back", "lag", "bank", "drift", "tilt", "give")
SENSITIVITIES = (0.1, 0.2, 0.3, 0.4, 0.6, 0.8, 1.0, 1.25, 1.5, 2.0, 3.0, 5.0)
TEXT_SIZES = (0.8, 1.0, 1.2, 1.4)


class Offer(NamedTuple):
    """How the menu offers a setting."""

    page: str
    text: str
    values: tuple[Any, ...]


def setting(page: str, text: str, default: Any, values: tuple[Any, ...] = (False, True)) -> Any:
    """A field of `Settings`, and its row on a page of the menu. A number may lie between values."""
    limits: dict[str, Any] = {"ge": values[0], "le": values[-1]} if type(default) is float else {}
    field = Field(default=default, **limits)
    field.metadata.append(Offer(page, text, values))
    return field


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", validate_assignment=True, allow_inf_nan=False)

    full_screen: bool = setting("Display", "Full screen", False)
    text_size: float = setting("Display", "Text size", 1.0, TEXT_SIZES)
    quality: Literal["auto", "low", "medium", "high"] = setting(
        "Display", "Quality", "auto", ("auto", *QUALITIES)
    )
    living_city: bool = setting("Display", "Living city", True)
    volume: float = setting("Sound", "Volume", 0.7, tuple(n / 10 for n in range(11)))
    wind_sound: bool = setting("Sound", "Wind", True)
    move_sounds: bool = setting("Sound", "Sounds of moves", True)
    streaks: bool = setting("Effects", "Speed streaks", True)
    wind_trails: bool = setting("Effects", "Wind trails", True)
    kick: bool = setting("Effects", "Kick on a good release", True)
    dust: bool = setting("Effects", "Dust and splashes", True)
    sensitivity: float = setting("Input", "Sensitivity", 1.0, SENSITIVITIES)
    invert: bool = setting("Input", "Invert look", False)
    use_pad: bool = setting("Input", "Gamepad", True)
    widen: bool = setting("Camera", "Widen with speed", True)
    pull_back: bool = setting("Camera", "Pull back with speed", True)
    lag: bool = setting("Camera", "Camera lag", True)
    bank: bool = setting("Camera", "Camera bank", True)
    drift: bool = setting("Camera", "Drift behind the motion", True)
    tilt: bool = setting("Camera", "Tilt for climbs and dives", True)
    give: bool = setting("Camera", "Look along walls", True)
    costume: str = "teal"
    minimap: bool = setting("Display", "Minimap", True)
    compass: bool = setting("Display", "Compass", True)
    large_map: bool = setting("Display", "Large map", True)
    # Only the bindings that the player has changed.
    keys: dict[str, str] = {}
    pad: dict[str, str] = {}

    @field_validator("costume")
    @classmethod
    def _is_a_costume(cls, name: str) -> str:
        if name not in COSTUMES:
            raise ValueError(f"unknown costume {name!r}: {suggest(name, COSTUMES)}")
        return name

    @field_validator("keys", "pad")
    @classmethod
    def _has_only_known_actions(cls, bindings: dict[str, str]) -> dict[str, str]:
        for action in bindings.keys() - KEYS.keys():
            raise ValueError(f"unknown action {action!r}: {suggest(action, KEYS)}")
        return bindings


def offers() -> dict[str, Offer]:
    """By the name of the setting, in the order of the menu."""
    fields = Settings.model_fields.items()
    return {name: each for name, field in fields for each in field.metadata if type(each) is Offer}


def load_settings() -> Stored[Settings]:
    return Stored(config_folder() / "settings.toml", Settings, VERSION)
