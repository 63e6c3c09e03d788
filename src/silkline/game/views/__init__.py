"""Draws what each mode adds."""

from typing import Any

from silkline.game.modes.free import FreeSwing
from silkline.game.modes.hunt import DroneHunt
from silkline.game.modes.mode import Mode
from silkline.game.modes.race import Race
from silkline.game.views.free import FreeView
from silkline.game.views.hunt import HuntView
from silkline.game.views.trial import TrialView
from silkline.game.views.view import ModeView


def view_of(mode: Mode, base: Any, actors: Any) -> ModeView:
    if isinstance(mode, FreeSwing):
        return FreeView(base, actors, mode)
    if isinstance(mode, Race):
        return TrialView(base, actors, mode)
    return HuntView(base, actors, mode) if isinstance(mode, DroneHunt) else ModeView(base, actors)
