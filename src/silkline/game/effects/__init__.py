"""What makes speed felt: streaks, trails of wind, a kick of the view, dust and splashes.

All of it runs on the hero's own clock, so it stops in a pause and slows in a slow replay.
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from silkline._core.maths.vector import unit
from silkline.camera import CameraView
from silkline.game.effects.bursts import Bursts
from silkline.game.effects.streaks import Streaks
from silkline.game.effects.trails import Trails
from silkline.game.settings import Settings
from silkline.game.shore import Shore
from silkline.spatial.values import Triple, Vec3
from silkline.state import Event, State
from silkline.world import World

# The rush grows from nothing to the whole between these speeds, in m/s, and at this rate, in 1/s.
BRISK, HEADLONG, RUSH_RATE = 13.0, 40.0, 6.0
# A kick widens the view by this many degrees and adds this much rush, at its peak in seconds.
KICK_DEGREES, KICK_RUSH, KICK_PEAK = 8.0, 0.45, 0.11
# A hero who is this many metres further on than its speed explains has been put there.
TELEPORT = 1.0
# In metres: a landing this near the water is in it, and so is a hero whose middle is this near.
WET, WADING = 0.3, 2.0
# A hero who falls in is put ashore at once, but the view stays on the splash for these seconds.
SPLASH_HOLD = 0.45
# By then it has turned this share of the way to the splash.
SPLASH_TURN = 0.7


def kick_at(age: float) -> float:
    """From 0 to 1 at `KICK_PEAK`, and back."""
    share = min(max(age, 0.0) / KICK_PEAK, 50.0)
    return share * math.exp(1.0 - share)


class Effects:
    """`splashed` is told of each splash, with its impact in m/s, even if it is not drawn."""

    def __init__(
        self, base: Any, world: World, settings: Settings, splashed: Callable[[float], None]
    ) -> None:
        self._splashed, self._terrain = splashed, world._level.terrain
        self._shore = Shore(world) if len(world._level.water) else None
        root = base.render.attach_new_node("effects")
        self.streaks, self.trails, self.bursts = Streaks(root), Trails(root), Bursts(root)
        self.clear()
        self.switch(settings)

    def switch(self, settings: Settings) -> None:
        self._settings = settings
        for effect, is_on in (
            (self.streaks, settings.streaks),
            (self.trails, settings.wind_trails),
            (self.bursts, settings.dust),
        ):
            effect.root.show() if is_on else effect.root.hide()

    def clear(self) -> None:
        self._last: tuple[State, CameraView] | None = None
        self._held: tuple[float, CameraView, Vec3] | None = None
        self._rush, self._kicked_at = 0.0, -math.inf
        self.trails.clear()
        self.bursts.clear()

    def follow(self, state: State, view: CameraView) -> CameraView:
        """Takes in what has happened since the last frame, and gives the view to draw."""
        now, (last, last_view) = state.time, self._last or (state, view)
        seconds, speed = now - last.time, math.hypot(*state.velocity)
        reach = TELEPORT + max(speed, math.hypot(*last.velocity)) * seconds
        if seconds < 0.0 or math.dist(state.position, last.position) > reach:
            self.clear()
            if seconds > 0.0:
                self._splash_if_fallen_in(last, last_view, now)
        elif seconds > 0.0:
            goal = min(max((speed - BRISK) / (HEADLONG - BRISK), 0.0), 1.0)
            self._rush = goal + (self._rush - goal) * math.exp(-RUSH_RATE * seconds)
            for event in state.events:
                self._react(event, state)
        self._last = state, view
        if self._held and now < self._held[0] + SPLASH_HOLD and self._settings.dust:
            since, held, splash = self._held
            turn = SPLASH_TURN * math.sin((now - since) / SPLASH_HOLD * math.pi / 2.0)
            look = held.look + (unit(splash - held.position) - held.look) * turn
            return replace(held, look=unit(look))
        kick = self._kick(now)
        return replace(view, fov=view.fov + KICK_DEGREES * kick) if kick > 1e-3 else view

    def draw(self, state: State, view: CameraView, hands: Mapping[str, Triple]) -> None:
        now = state.time
        rush = min(self._rush + KICK_RUSH * self._kick(now), 1.0)
        self.streaks.update(view, state.velocity, rush)
        self.trails.update(now, hands, max(rush, 0.7) if state.mode == "glide" else rush)
        self.bursts.update(now)

    def _kick(self, now: float) -> float:
        return kick_at(now - self._kicked_at) if self._settings.kick else 0.0

    def _react(self, event: Event, state: State) -> None:
        if event.kind == "good_release":
            self._kicked_at = event.time
        elif event.kind == "land":
            surface = self._water_under(event.point, WET)
            self.bursts.add(event.time, event.point, state.velocity, event.speed, bool(surface))
            if surface:
                self._splashed(event.speed)

    def _splash_if_fallen_in(self, last: State, view: CameraView, now: float) -> None:
        velocity = last.velocity
        if surface := self._water_under(last.position, WADING - velocity.z * (now - last.time)):
            impact = max(math.hypot(*velocity), BRISK)
            self.bursts.add(last.time, surface, velocity, impact, is_water=True)
            self._held = now, view, surface
            self._splashed(impact)

    def _water_under(self, point: Vec3, within: float) -> Vec3 | None:
        if self._shore is None:
            return None
        height = float(self._terrain.height_at(point[:2])) if self._terrain else 0.0
        is_wet = point.z - height < within and self._shore.is_water(point.x, point.y)
        return Vec3(point.x, point.y, height) if is_wet else None
