"""Draws the hunt: drones, missiles and the ring of threats."""

from typing import Any

from silkline.engines.panda3d import widgets
from silkline.game import hud
from silkline.game.modes.hunt import THREAT_RANGE, DroneHunt
from silkline.game.session import Session
from silkline.game.views.props import solid, torus
from silkline.game.views.view import ModeView
from silkline.levels import shapes

THREAT_RING = 0.46
SECTOR_ANGLES = {"front": 0.0, "right": 90.0, "behind": 180.0, "left": -90.0}


class HuntView(ModeView):
    def __init__(self, base: Any, actors: Any, hunt: DroneHunt) -> None:
        super().__init__(base, actors)
        self._hunt = hunt
        self._drones = [self._new_drone() for _ in hunt.drones]
        self._missiles: dict[object, Any] = {}
        self._dial = self._screen.attach_new_node("threats")
        self._dial.set_z(-0.15)
        self._sectors = {
            name: hud.ring(
                self._dial, THREAT_RING, THREAT_RING + 0.012, widgets.WHITE, degrees=80.0
            )
            for name in SECTOR_ANGLES
        }
        for name, path in self._sectors.items():
            path.set_r(SECTOR_ANGLES[name])
        self._pips = [
            hud.ring(self._dial, THREAT_RING + 0.025, THREAT_RING + 0.06, widgets.WHITE, 2, 7.0)
            for _ in hunt.drones
        ]

    def _new_drone(self) -> tuple[Any, Any]:
        body = self._root.attach_new_node("drone")
        solid(
            body,
            shapes.boxes(
                [(-0.6, -0.8, -0.3), (-1.1, -0.12, 0.1)], [(0.6, 0.8, 0.3), (1.1, 0.12, 0.22)]
            ),
            (0.16, 0.17, 0.22, 1.0),
        )
        for x, y in ((-1.15, -0.85), (1.15, -0.85), (-1.15, 0.85), (1.15, 0.85)):
            solid(body, torus(0.62, 0.13, 12)[..., [0, 2, 1]] + (x, y, 0.2), (1.0, 0.25, 0.55, 1.0))
        body.flatten_strong()
        body.set_scale(1.3)
        return body, solid(
            body, shapes.boxes((-0.4, 0.7, -0.2), (0.4, 0.95, 0.2)), widgets.WHITE, glows=True
        )

    def update(self, session: Session, seconds: float) -> None:
        hunt = self._hunt
        for drone, (body, eye) in zip(hunt.drones, self._drones, strict=True):
            body.set_pos(drone.position[:])
            body.look_at((drone.position + drone.forward)[:])
            body.set_r(drone.fallen_for * 300.0)
            eye.set_color_scale(
                (0.1, 0.1, 0.1, 1)
                if drone.fall
                else widgets.RED
                if drone.alert_for
                else widgets.TEAL
            )
        for gone in self._missiles.keys() - set(hunt.missiles):
            self._missiles.pop(gone).remove_node()
        for missile in hunt.missiles:
            if missile not in self._missiles:
                dart = torus(0.16, 0.16, 6) * (1.0, 6.0, 1.0)
                self._missiles[missile] = solid(
                    self._root, dart, widgets.WHITE if missile.is_web else widgets.RED, glows=True
                )
            self._missiles[missile].set_pos(missile.position[:])
            self._missiles[missile].look_at((missile.position + missile.arc.velocity)[:])
        threats = hunt.threats(session.state.position, session.view.look)
        for name, path in self._sectors.items():
            alerts = [threat.is_alert for threat in threats if threat.sector == name]
            path.set_color_scale(
                widgets.RED if any(alerts) else widgets.GOLD if alerts else (1, 1, 1, 0.15)
            )
        for index, pip in enumerate(self._pips):
            pip.show() if index < len(threats) else pip.hide()
            for threat in threats[index : index + 1]:
                pip.set_r(threat.angle)
                pip.set_color_scale(widgets.RED if threat.is_alert else widgets.GOLD)
                pip.set_alpha_scale(1.0 if threat.distance < THREAT_RANGE else 0.5)
