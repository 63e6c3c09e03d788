"""Draws free swing: the spools and their beams, and the score for flow."""

import math
from collections import deque
from typing import Any

import numpy as np

from silkline.engines.panda3d import meshes, widgets
from silkline.engines.panda3d.widgets import Label
from silkline.game.modes.free import MOST_POPUPS, FreeSwing, Popup
from silkline.game.modes.free.flow import PATIENCE
from silkline.game.session import Session
from silkline.game.views.props import solid
from silkline.game.views.view import ModeView
from silkline.game.wayfinding.markers import VIOLET, card, flat
from silkline.levels.furniture import turned

# A beam is this many metres tall. It is as wide as the second at least, and else as the third for
# each metre that it is away, so that it stays some pixels wide.
BEAM_HEIGHT, BEAM_WIDTH, BEAM_SPREAD = 160.0, 0.5, 0.007
# A spool spins at these degrees a second, and past these metres it shrinks only slowly.
SPIN, NEAR_ENOUGH = 120.0, 50.0
POPUP_SECONDS, POPUP_FADE, POPUP_SIZE = 3.0, 0.5, 0.062
TONES = {"fresh": widgets.TEAL, "repeat": widgets.WHITE, "loss": widgets.RED, "total": widgets.GOLD}
# In halves of the window's height.
BAR_WIDTH = 0.46


def _spool(parent: Any) -> Any:
    spool = parent.attach_new_node("spool")
    solid(spool, turned([(0.45, -0.5), (0.52, 0.0), (0.45, 0.5)], 10), VIOLET, glows=True)
    for end in (-0.62, 0.5):
        flange = turned([(0.0, end), (0.8, end), (0.8, end + 0.12), (0.0, end + 0.12)], 10)
        solid(spool, flange, (1.0, 0.97, 0.85, 1.0))
    spool.set_pos_hpr_scale(0.0, 0.0, 0.4, 0.0, 0.0, 25.0, 1.3, 1.3, 1.3)
    spool.flatten_strong()
    return spool


def _beam() -> Any:
    corners = turned([(0.5, 0.0), (0.5, 0.3), (0.5, 1.0)], 4)
    colours = np.concatenate(
        [np.broadcast_to(VIOLET[:3], corners.shape), 0.8 * (1.0 - corners[..., 2:])], axis=-1
    )
    beam = meshes.soup("beam", corners, color=colours)
    meshes.make_plain(beam)
    beam.set_transparency(True)
    beam.set_depth_write(False)
    # After the sky and the ground, which are drawn late.
    beam.set_bin("fixed", 10)
    return beam


class FlowPanel:
    """The run's score and multiplier, the time until that falls, and what has just scored."""

    def __init__(self, base: Any) -> None:
        self.root = base.a2dTopRight.attach_new_node("flow")
        self.root.set_pos(-0.06, 0.0, -0.3)
        self._run = self.root.attach_new_node("run")
        flat(self._run, (card(-BAR_WIDTH - 0.19, 0.03, -0.13, 0.12), (*widgets.BACKDROP[:3], 0.6)))
        self._total = Label(self._run, 0.0, 0.01, 0.11, align="right")
        self._multiplier = Label(
            self._run, -BAR_WIDTH - 0.09, 0.01, 0.1, align="centre", colour=widgets.GOLD
        )
        self._best = Label(self._run, 0.0, -0.1, 0.052, align="right")
        Label(self._run, -BAR_WIDTH - 0.16, -0.1, 0.052, "FLOW")
        self._bar = flat(self._run, (card(-BAR_WIDTH - 0.16, 0.0, -0.035, -0.02), widgets.GOLD))
        self._popups: deque[tuple[Any, float]] = deque()
        self._clock = 0.0

    def update(self, mode: FreeSwing, seconds: float) -> None:
        self._clock += seconds
        flow = mode.flow
        self._run.show() if flow.total else self._run.hide()
        self._total.say(f"{flow.total:,}")
        self._multiplier.say(f"\N{MULTIPLICATION SIGN}{flow.multiplier}")
        self._best.say(f"best {mode.best:,}" if mode.best else "")
        self._bar.set_sx(max(flow.seconds_left / PATIENCE, 1e-3))
        while mode.popups:
            self._add(mode.popups.popleft())
        while len(self._popups) > MOST_POPUPS or (
            self._popups and self._clock - self._popups[-1][1] > POPUP_SECONDS
        ):
            self._popups.pop()[0].remove_node()
        for row, (path, began) in enumerate(self._popups):
            age = self._clock - began
            path.set_z(-0.21 - 1.35 * POPUP_SIZE * row)
            path.set_scale(POPUP_SIZE * (1.0 + 0.3 * math.exp(-12.0 * age)))
            path.set_alpha_scale(min((POPUP_SECONDS - age) / POPUP_FADE, 1.0))

    def _add(self, popup: Popup) -> None:
        colour = TONES[popup.tone]
        label = Label(
            self.root, 0.0, 0.0, POPUP_SIZE, popup.text, align="right", colour=colour, backed=True
        )
        self._popups.appendleft((label.path, self._clock))


class FreeView(ModeView):
    def __init__(self, base: Any, actors: Any, mode: FreeSwing) -> None:
        super().__init__(base, actors)
        self._mode, self._panel = mode, FlowPanel(base)
        spool, beam = _spool(self._root), _beam()
        spool.detach_node()
        self._finds = {
            place: (spool.copy_to(self._root), beam.copy_to(self._root)) for place in mode.hidden
        }

    def update(self, session: Session, seconds: float) -> None:
        self._panel.update(self._mode, seconds)
        for found in self._finds.keys() - set(self._mode.hidden):
            for path in self._finds.pop(found):
                path.remove_node()
        eye, furthest = session.view.position, 0.9 * self._base.camLens.get_far()
        spin = session.state.time * SPIN % 360.0
        for place, (spool, beam) in self._finds.items():
            away = max(math.dist(place, eye), 1.0)
            # One past the far plane is drawn nearer and smaller, which looks the same.
            share = min(furthest / math.hypot(away, BEAM_HEIGHT), 1.0)
            x, y, z = eye + (place - eye) * share
            size, width = (
                math.sqrt(max(away / NEAR_ENOUGH, 1.0)),
                max(BEAM_SPREAD * away, BEAM_WIDTH) * share,
            )
            spool.set_pos_hpr_scale(x, y, z, spin, 0.0, 0.0, *[size * share] * 3)
            beam.set_pos_hpr_scale(
                x, y, z + 1.5 * share, 0.0, 0.0, 0.0, width, width, BEAM_HEIGHT * share
            )

    def destroy(self) -> None:
        self._panel.root.remove_node()
        super().destroy()
