"""What the hunt draws over the picture. Each thing has a shape of its own, as well as a colour."""

import math
from typing import Any, NamedTuple

from silkline._core.maths.vector import saturate
from silkline.engines.panda3d import widgets
from silkline.engines.panda3d.widgets import Colour, Label
from silkline.game import hud
from silkline.game.modes.hunt import HEALTH, MERCY, DroneHunt, Threat
from silkline.game.modes.hunt.drone import ARMOUR, Drone
from silkline.game.modes.hunt.flight import STEP
from silkline.game.modes.hunt.missiles import Missile, damage
from silkline.game.session import Session
from silkline.game.ui.scale import text_scale
from silkline.spatial import bearing
from silkline.spatial.values import Vec3

# In halves of the window's height: the ring of threats, and how far its middle is below the view's.
THREAT_RING, RING_DROP = 0.42, 0.2


class Sign(NamedTuple):
    symbol: str
    colour: Colour


SIGNS = {
    "patrol": Sign("\N{BLACK CIRCLE}", widgets.TEAL),
    "alert": Sign("!", widgets.GOLD),
    "flank": Sign("\N{BLACK DIAMOND}", (1.0, 0.55, 0.2, 1.0)),
    "flee": Sign("\N{RIGHT-POINTING DOUBLE ANGLE QUOTATION MARK}", widgets.WHITE),
    "aim": Sign("\N{HEAVY EIGHT POINTED RECTILINEAR BLACK STAR}", widgets.RED),
}


def drawn_at(hunt: DroneHunt, thing: Drone | Missile) -> Vec3:
    """The fight moves in steps that are longer than a frame."""
    return thing.position + thing.velocity * min(hunt.lateness, STEP)


def _sign_of(drone: Drone) -> Sign:
    return SIGNS["aim" if drone.aimed_for is not None else drone.mood]


def _gauge(full: str, empty: str, value: int, most: int) -> str:
    return full * value + empty * (most - value)


class _Badge:
    """A drone's sign and armour. It is over the drone, or else on the ring at its bearing."""

    def __init__(self, parent: Any) -> None:
        self.path = parent.attach_new_node("badge")
        hud.ring(self.path, 0.0, 0.034, widgets.BACKDROP, 16)
        self._symbol = Label(self.path, 0.0, -0.018, 0.062, align="centre")
        self._armour = Label(self.path, 0.0, 0.046, 0.036, align="centre")
        self._pointer = self.path.attach_new_node("pointer")
        hud.ring(self._pointer, 0.0, 0.02, widgets.WHITE, sides=3).set_pos_hpr(
            0, 0, 0.055, 0, 0, 180
        )

    def show(self, base: Any, threat: Threat, place: Vec3) -> None:
        drone, sign = threat.drone, _sign_of(threat.drone)
        self._symbol.say(sign.symbol)
        self._symbol.path.set_color_scale(sign.colour)
        self.path.set_scale(text_scale(base) * (1.2 if drone.aimed_for is None else 1.55))
        hud.pin(base, self.path, place)
        if self.path.is_hidden():
            angle = math.radians(threat.angle)
            x, z = THREAT_RING * math.sin(angle), THREAT_RING * math.cos(angle) - RING_DROP
            self.path.set_pos(x, 0.0, z)
            self.path.show()
            self._pointer.set_r(threat.angle)
            self._pointer.show()
            self._armour.say("")
        else:
            # Clear of the drone, which is larger when it is near.
            self.path.set_z(self.path.get_z() + 0.08 + 2.5 / max(threat.distance, 10.0))
            self._pointer.hide()
            self._armour.say(_gauge("\N{BLACK SQUARE}", "\N{WHITE SQUARE}", drone.armour, ARMOUR))


class HuntHud:
    def __init__(self, base: Any, screen: Any, hunt: DroneHunt) -> None:
        self._base, self._hunt = base, hunt
        most = max(wave.drones for wave in hunt.waves)
        self._ring = hud.ring(screen, THREAT_RING - 0.003, THREAT_RING + 0.003, widgets.WHITE, 48)
        self._ring.set_z(-RING_DROP)
        self._ring.set_alpha_scale(0.3)
        self._badges = [_Badge(screen) for _ in range(most)]
        # An arc on the side of each shot in flight.
        self._warnings = [
            hud.ring(screen, THREAT_RING - 0.075, THREAT_RING - 0.055, widgets.RED, 8, 35.0)
            for _ in range(most)
        ]
        self._lock = screen.attach_new_node("lock")
        for corner in range(4):
            hud.ring(self._lock, 0.07, 0.08, widgets.WHITE, 2, 45.0).set_r(45.0 + 90.0 * corner)
        self._worth = Label(self._lock, 0.125, -0.02, 0.06, colour=widgets.GOLD, backed=True)
        self._flash = hud.ring(screen, 1.15, 1.6, widgets.RED, 32)
        # Under the health and the speed, which the player looks to just then.
        self._flash.set_bin("background", 0)
        self._corner = base.a2dBottomLeft.attach_new_node("health")
        self._health = Label(self._corner, 0.08, 0.24, 0.085, colour=widgets.RED, backed=True)
        self._fast = Label(self._corner, 0.07, 0.36, 0.055, colour=widgets.TEAL, backed=True)

    def update(self, session: Session) -> None:
        base, hunt = self._base, self._hunt
        hero, look = session.state.position, session.view.look
        threats = [] if hunt.outcome else hunt.threats(hero, look)
        self._ring.show() if threats else self._ring.hide()
        for badge, threat in zip(self._badges, threats, strict=False):
            badge.show(base, threat, drawn_at(hunt, threat.drone))
        for badge in self._badges[len(threats) :]:
            badge.path.hide()
        shots = [each for each in hunt.missiles if not each.is_web]
        for warning, shot in zip(self._warnings, shots, strict=False):
            warning.set_pos_hpr(0, 0, -RING_DROP, 0, 0, bearing(hero, look, shot.position).angle)
            warning.show()
        for warning in self._warnings[len(shots) :]:
            warning.hide()
        target = None if hunt.outcome else hunt.target(hero, look)
        hud.pin(base, self._lock, drawn_at(hunt, target) if target else None)
        if target is not None:
            worth = damage(target, hero, hunt.is_fast)
            self._worth.say(f"\N{MULTIPLICATION SIGN}{worth}" if worth > 1 else "")
        self._health.say(
            _gauge("\N{BLACK HEART SUIT}", "\N{WHITE HEART SUIT}", hunt.health, HEALTH)
        )
        self._fast.say("FAST \N{MULTIPLICATION SIGN}2" if hunt.is_fast else "")
        sting = saturate(1.0 - (hunt.seconds - hunt.hurt_at) / MERCY)
        self._flash.show() if sting else self._flash.hide()
        self._flash.set_scale(base.a2dRight, 1.0, base.a2dTop)
        self._flash.set_alpha_scale(0.6 * sting)

    def destroy(self) -> None:
        self._corner.remove_node()
