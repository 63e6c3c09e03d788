"""Sliders for every knob, applied as they move."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

from direct.gui import DirectGuiGlobals
from direct.gui.DirectGui import DirectFrame, DirectSlider

from silkline._system.files import PathLike, as_path, real_path
from silkline.engines.panda3d import widgets
from silkline.engines.panda3d._viewport import check_base
from silkline.engines.panda3d.widgets import Label
from silkline.errors import SilklineError
from silkline.spatial.checks import expect
from silkline.swinger import Swinger
from silkline.tuning._knob_table import GROUP_DOCS, KNOBS, Knob, Value

WIDTH, ROW, TEXT = 1.2, 0.083, 0.04
TABS_A_ROW = 5


def _curve(knob: Knob) -> float:
    """Wide ranges get more of the slider at their low end, where the usual values are."""
    return 3.0 if knob.low >= 0.0 and knob.high > 1.0 and knob.unit != "degrees" else 1.0


def _value_at(knob: Knob, share: float) -> float:
    value = knob.low + (knob.high - knob.low) * math.pow(share, _curve(knob))
    return min(max(float(f"{value:.3g}"), knob.low), knob.high)


def _share_of(knob: Knob, value: float) -> float:
    return math.pow((value - knob.low) / (knob.high - knob.low), 1.0 / _curve(knob))


def _group_of(knob: Knob) -> str:
    return knob.key.partition(".")[0] if "." in knob.key else "body"


class TuningPanel:
    """Edits `hero.tuning` live, and saves it to `path`. It starts hidden."""

    def __init__(self, base: Any, hero: Swinger, path: PathLike = "tuning.toml") -> None:
        check_base(base)
        expect(hero, Swinger, "hero", "rig.hero")
        self.hero, self.path = hero, as_path(path)
        self._frame = widgets.backdrop(base.a2dTopLeft, 0.0, WIDTH, -2.0, 0.0)
        self._tabs = {
            group: widgets.button(
                self._frame,
                0.14 + 0.23 * (index % TABS_A_ROW),
                -0.08 - 0.08 * (index // TABS_A_ROW),
                0.22,
                TEXT,
                group,
                partial(self._open, group),
            )
            for index, group in enumerate(GROUP_DOCS)
        }
        self._note = Label(self._frame, 0.04, -1.62, 0.037, colour=widgets.DIM, wrap=WIDTH - 0.08)
        widgets.button(self._frame, WIDTH / 2, -1.93, 0.5, TEXT, "Save", self.save)
        self._page: Any = None
        self._refreshers: list[Callable[[], None]] = []
        self._shown = hero.tuning
        self._open("swing")
        self._frame.hide()

    @property
    def visible(self) -> bool:
        return not self._frame.is_hidden()

    @visible.setter
    def visible(self, visible: bool) -> None:
        self._frame.show() if visible else self._frame.hide()

    def update(self) -> None:
        """Call it each frame, so that the sliders follow changes made elsewhere."""
        if self.visible and self._shown is not self.hero.tuning:
            self._shown = self.hero.tuning
            for refresh in self._refreshers:
                refresh()

    def save(self) -> None:
        try:
            kept = self.hero.tuning.save(self.path)
            aside = f". The file that was there is kept as {kept.name}" if kept else ""
            self._note.say(f"Saved to {real_path(self.path)}{aside}")
        except SilklineError as error:
            self._note.say(str(error))

    def destroy(self) -> None:
        self._frame.destroy()

    def _set(self, knob: Knob, value: Value) -> None:
        try:
            self.hero.tuning = self.hero.tuning.replace({knob.key: value})
            self._note.say(knob.doc)
        except SilklineError as error:
            self._note.say(str(error))

    def _open(self, group: str) -> None:
        if self._page is not None:
            self._page.destroy()
        self._page, self._refreshers = DirectFrame(self._frame), []
        for name, tab in self._tabs.items():
            tab["frameColor"] = widgets.LIT if name == group else widgets.BUTTON
        self._note.say(GROUP_DOCS[group] or "")
        for row, knob in enumerate(k for k in KNOBS.values() if _group_of(k) == group):
            y = -0.4 - ROW * row
            Label(self._page, 0.04, y, TEXT, knob.key.rpartition(".")[2].replace("_", " "))
            add = self._add_slider if knob.kind is float else self._add_switch
            add(knob, y).bind(DirectGuiGlobals.ENTER, lambda _, doc=knob.doc: self._note.say(doc))
        for refresh in self._refreshers:
            refresh()

    def _add_slider(self, knob: Knob, y: float) -> Any:
        reading = Label(
            self._page, WIDTH - 0.03, y, TEXT * 0.85, align="right", colour=widgets.GOLD
        )
        slider = DirectSlider(
            self._page,
            pos=(0.63, 0, y + 0.012),
            pageSize=0.05,
            **widgets.slider_look(0.22),
        )

        def current() -> float:
            return float(self.hero.tuning[knob.key])

        def moved() -> None:
            # Setting a slider also calls this, and must not round a value that came from a file.
            if abs(slider["value"] - _share_of(knob, current())) > 1e-5:
                self._set(knob, _value_at(knob, slider["value"]))

        def refresh() -> None:
            slider["value"] = _share_of(knob, current())
            reading.say(f"{current():g} {knob.unit}")

        slider["command"] = moved
        self._refreshers.append(refresh)
        return slider

    def _add_switch(self, knob: Knob, y: float) -> Any:
        choices: tuple[Value, ...] = knob.choices or (True, False)

        def cycle() -> None:
            self._set(knob, choices[choices.index(self.hero.tuning[knob.key]) - 1])

        def refresh() -> None:
            value = self.hero.tuning[knob.key]
            switch["text"] = value if isinstance(value, str) else "on" if value else "off"

        switch = widgets.button(self._page, 0.63, y, 0.44, TEXT, " ", cycle)
        self._refreshers.append(refresh)
        return switch
