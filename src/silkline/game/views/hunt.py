"""Draws the hunt's drones and missiles."""

from typing import Any, NamedTuple

from silkline._core.maths.vector import UP, norm, saturate
from silkline.engines.panda3d import widgets
from silkline.game.modes.hunt import DroneHunt
from silkline.game.modes.hunt.drone import AIMING_SECONDS, Drone
from silkline.game.modes.hunt.missiles import Missile
from silkline.game.session import Session
from silkline.game.views.hunt_hud import SIGNS, HuntHud, drawn_at
from silkline.game.views.props import solid, torus
from silkline.game.views.view import ModeView
from silkline.levels import shapes
from silkline.spatial.values import Vec3

SIZE = 1.5
# A new drone grows to its size in this many seconds.
ARRIVAL_SECONDS = 0.5
# A drone rolls by this many degrees for each m/s sideways, and tumbles at this many a second.
BANK, TUMBLE = 2.0, 300.0
# The aiming beam ends this many metres short of the hero, so that it never fills the view.
BEAM_GAP = 2.5
HULL, ROTOR, DEAD = (0.16, 0.17, 0.22, 1.0), (1.0, 0.25, 0.55, 1.0), (0.1, 0.1, 0.1, 1.0)


class _Model(NamedTuple):
    body: Any
    eye: Any
    beam: Any


class HuntView(ModeView):
    def __init__(self, base: Any, actors: Any, hunt: DroneHunt) -> None:
        super().__init__(base, actors)
        self._hunt, self._hud = hunt, HuntHud(base, self._screen, hunt)
        self._drones: dict[Drone, _Model] = {}
        self._missiles: dict[Missile, Any] = {}

    def update(self, session: Session, seconds: float) -> None:
        hunt = self._hunt
        for gone in self._drones.keys() - set(hunt.drones):
            for path in self._drones.pop(gone):
                path.remove_node()
        for drone in hunt.drones:
            if drone not in self._drones:
                self._drones[drone] = self._new_drone()
            self._place(drone, self._drones[drone], session.state.position)
        for spent in self._missiles.keys() - set(hunt.missiles):
            self._missiles.pop(spent).remove_node()
        for missile in hunt.missiles:
            if missile not in self._missiles:
                self._missiles[missile] = self._new_missile(missile)
            place = drawn_at(hunt, missile)
            self._missiles[missile].set_pos(place[:])
            self._missiles[missile].look_at((place + missile.velocity)[:])
        self._hud.update(session)

    def destroy(self) -> None:
        self._hud.destroy()
        super().destroy()

    def _new_drone(self) -> _Model:
        """Its front is a wide, lit eye. Its back is a dark tail with a fin."""
        body = self._root.attach_new_node("drone")
        lows = (-0.6, -0.8, -0.3), (-1.1, -0.12, 0.1), (-0.12, -2.0, -0.1), (-0.06, -2.1, -0.1)
        highs = (0.6, 0.8, 0.3), (1.1, 0.12, 0.22), (0.12, -0.8, 0.1), (0.06, -1.5, 0.9)
        solid(body, shapes.boxes(lows, highs), HULL)
        for x, y in ((-1.15, -0.85), (1.15, -0.85), (-1.15, 0.85), (1.15, 0.85)):
            solid(body, torus(0.62, 0.13, 12)[..., [0, 2, 1]] + (x, y, 0.2), ROTOR)
        body.flatten_strong()
        lens = torus(0.2, 0.2, 10) * (1.3, 0.7, 0.8) + (0.0, 0.85, -0.1)
        line = shapes.boxes((-1.0, 0.0, -1.0), (1.0, 1.0, 1.0))
        return _Model(
            body,
            solid(body, lens, widgets.WHITE, glows=True),
            solid(self._root, line, widgets.RED, glows=True),
        )

    def _new_missile(self, missile: Missile) -> Any:
        """A web is a thin dart, and a shot a ring with a bright core."""
        if missile.is_web:
            return solid(self._root, torus(0.1, 0.1, 6) * (1, 10, 1), widgets.WHITE, glows=True)
        shot = solid(self._root, torus(0.55, 0.14, 12), widgets.RED, glows=True)
        solid(shot, torus(0.15, 0.15, 6) * (1, 5, 1), widgets.GOLD, glows=True)
        return shot

    def _place(self, drone: Drone, model: _Model, hero: Vec3) -> None:
        place, ahead, velocity = drawn_at(self._hunt, drone), drone.forward, drone.velocity
        # It turns only when it thinks, so the drawing eases after it.
        was = Vec3(*model.body.get_quat().get_forward()) if drone.age > ARRIVAL_SECONDS else ahead
        model.body.set_pos(place[:])
        model.body.look_at((place + was + ahead * 0.5)[:])
        sideways = velocity.x * ahead.y - velocity.y * ahead.x
        model.body.set_r(drone.fallen_for * TUMBLE if drone.fall else sideways * BANK)
        grown = saturate((drone.age + self._hunt.lateness) / ARRIVAL_SECONDS)
        model.body.set_scale(SIZE * max(grown, 0.1))
        model.eye.set_color_scale(DEAD if drone.fall else SIGNS[drone.mood].colour)
        reach = norm(hero - place) - BEAM_GAP
        if drone.fall or drone.aimed_for is None or reach <= 0.0:
            model.beam.hide()
            return
        width = 0.02 + 0.05 * drone.aimed_for / AIMING_SECONDS
        model.beam.show()
        model.beam.set_pos(place[:])
        model.beam.look_at((hero + UP * 0.3)[:])
        model.beam.set_scale(width, reach, width)
