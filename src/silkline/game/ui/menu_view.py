"""Draws a menu down the left of the window, and tells what the pointer is over."""

from typing import Any, NamedTuple

from silkline.engines.panda3d import widgets
from silkline.engines.panda3d.widgets import Colour, Label
from silkline.game.menu import Menu, Row, Sheet
from silkline.game.ui import logo, paint
from silkline.game.ui.buttons import ButtonNames
from silkline.game.ui.prompt import draw_prompt
from silkline.game.ui.scale import text_scale

# In halves of the window's height, at the usual size of text.
MARGIN, WIDTH, WIDE = 0.12, 1.3, 2.0
TITLE, TEXT, SMALL, PITCH = 0.115, 0.066, 0.05, 0.118
ROWS_TOP, ARROW_WIDTH, ABOUT_LINES = 0.245, 0.1, 2
# The page's text shrinks rather than leave room for fewer.
FEWEST_ROWS = 3
MEDALS: dict[str, tuple[int, Colour]] = {
    "Gold": (3, widgets.GOLD),
    "Silver": (2, (0.85, 0.88, 0.95, 1.0)),
    "Bronze": (1, (0.9, 0.55, 0.3, 1.0)),
}


class Target(NamedTuple):
    """What a click does: chooses a row, adjusts it by a step, or with no row turns the page."""

    row: int | None
    step: int = 0


class MenuView:
    def __init__(self, base: Any, menu: Menu, names: ButtonNames) -> None:
        self._base, self._menu, self._names = base, menu, names
        self.root = base.aspect2d.attach_new_node("menu", sort=100)
        # The HUD hides all the rest while a menu is open.
        self.root.show_through()
        self._drawn: tuple[Any, ...] = ()
        self._sheet = menu.sheet
        # From left, right, bottom and top. The later lie over the earlier.
        self.targets: list[tuple[tuple[float, float, float, float], Target]] = []

    def target_at(self, x: float, y: float) -> Target | None:
        """The point is from -1 to 1 across the window and up it."""
        self.update()
        x = (x * self._base.a2dRight - self.root.get_x()) / self.root.get_sx()
        y = (y * self._base.a2dTop - self.root.get_z()) / self.root.get_sx()
        for (left, right, bottom, top), target in reversed(self.targets):
            if left <= x <= right and bottom <= y <= top:
                return target
        return None

    def update(self) -> None:
        if self._drawn == self._looks() and self._sheet is self._menu.sheet:
            return
        self.root.node().remove_all_children()
        self.targets = []
        if self._menu.is_open:
            self._draw(self._menu.sheet)
        self._drawn, self._sheet = self._looks(), self._menu.sheet

    def _looks(self) -> tuple[Any, ...]:
        base, menu = self._base, self._menu
        if not menu.is_open:
            return ()
        window = base.a2dRight, base.a2dTop, text_scale(base)
        return menu.current, menu.shown, window, self._names.of_action("choose")

    def _draw(self, sheet: Sheet) -> None:
        base, root, scale = self._base, self.root, text_scale(self._base)
        root.set_pos(base.a2dLeft + MARGIN, 0.0, base.a2dTop)
        root.set_scale(scale)
        height, margin = 2.0 * base.a2dTop / scale, MARGIN / scale
        width = min(WIDE if sheet.is_wide else WIDTH, 2.0 * base.a2dRight / scale - 2.0 * margin)
        dark, clear = (
            paint.faded(paint.INK, 0.86 if sheet.title else 0.74),
            paint.faded(paint.INK, 0.0),
        )
        solid = width + 0.06
        paint.box(root, (-margin, solid), (-height, 0.0), dark)
        paint.box(root, (solid, width + 0.5), (-height, 0.0), dark, clear)

        hints = "{choose} Choose" + "     {cancel} Back" * self._menu.can_go_back
        floor = 0.05 - height
        draw_prompt(root, self._names.split(hints), SMALL * 0.9, width).set_z(floor)
        floor += 0.1 + ABOUT_LINES * SMALL * paint.LEADING * any(row.about for row in sheet.rows)
        top = self._draw_head(sheet, width, floor + PITCH * min(len(sheet.rows), FEWEST_ROWS))
        self._menu.make_room(int((top - floor) / PITCH + 1e-6))
        shown = self._menu.shown
        for place, index in enumerate(shown):
            self._draw_row(index, sheet.rows[index], top - PITCH * place, width)
        bottom = top - PITCH * len(shown)
        if len(shown) < len(sheet.rows):
            self._draw_scroll_bar(width + 0.05, bottom, top)
        about = sheet.rows[self._menu.current].about
        self._paragraph(about, bottom - 0.02, width, ABOUT_LINES * SMALL * paint.LEADING)

    def _draw_head(self, sheet: Sheet, width: float, lowest: float) -> float:
        """Returns where the rows begin."""
        if not sheet.title:
            # The name takes what room the rows leave it.
            spare = -lowest - PITCH * max(len(sheet.rows) - FEWEST_ROWS, 0) - 0.06
            across = min(1.05 * width, max(spare, 0.25) / logo.HEIGHT)
            gap = max(min((spare - across * logo.HEIGHT) / 2.0, 0.2), 0.0)
            logo.draw_logo(self.root, 0.0, -gap, across)
            return -1.3 * gap - across * logo.HEIGHT - 0.04
        title = paint.shortened(sheet.title, TITLE * 0.6, width)
        paint.heading(self.root, 0.0, -0.17, TITLE, title, width)
        rule = paint.faded(widgets.TEAL, 0.0)
        paint.box(self.root, (0.0, width), (-0.216, -0.208), widgets.TEAL, rule)
        top = -ROWS_TOP
        if sheet.text:
            top -= (
                self._paragraph(sheet.text, top, width, top - lowest - 0.03, widgets.WHITE) + 0.03
            )
        return top

    def _paragraph(
        self, text: str, top: float, width: float, room: float, colour: Colour = widgets.DIM
    ) -> float:
        """It shrinks until it fits. Returns its height."""
        size = SMALL if colour == widgets.DIM else 0.056
        while True:
            label = Label(self.root, 0.0, top - size, size, text, colour=colour, wrap=width)
            if label.height <= room or size < 0.02:
                return label.height
            label.path.remove_node()
            size *= 0.9

    def _draw_row(self, index: int, row: Row, top: float, width: float) -> None:
        root, is_current = self.root, index == self._menu.current
        bottom, y, right = top - PITCH, top - PITCH * 0.68, width - 0.02
        self.targets.append(((-0.04, width, bottom, top), Target(index)))
        if is_current:
            paint.box(
                root, (-0.04, width), (bottom + 0.006, top - 0.006), widgets.TEAL, slant=0.025
            )

        def write(text: str, x: float, size: float, colour: Colour, align: str) -> float:
            ink = paint.INK if is_current else colour
            return Label(
                root, x, y, size, text, colour=ink, align=align, shadowed=not is_current
            ).width

        def arrow(sign: str, step: int) -> float:
            write(sign, right - ARROW_WIDTH / 2.0, TEXT * 0.8, widgets.DIM, "centre")
            self.targets.append(((right - ARROW_WIDTH, right, bottom, top), Target(index, step)))
            return ARROW_WIDTH

        if row.adjust:
            right -= arrow("\N{BLACK RIGHT-POINTING TRIANGLE}", 1)
        size, arrows = TEXT * 0.85, ARROW_WIDTH * bool(row.adjust)
        room = max(right - arrows - paint.width_of(row.text, TEXT) - 0.08, 0.4 * width)
        value = paint.shortened(row.value, size, room)
        if row.adjust:
            # The arrows keep still as the value changes, so that the pointer can stay on one.
            span = max(paint.width_of(value, size), 0.24)
            write(value, right - span / 2.0, size, widgets.GOLD, "centre")
            right -= span
            right -= arrow("\N{BLACK LEFT-POINTING TRIANGLE}", -1)
        else:
            right -= write(value, right, size, widgets.GOLD, "right")
        if row.medal:
            stars, colour = MEDALS[row.medal]
            right -= write("\N{BLACK STAR}" * stars, right - 0.03, size, colour, "right") + 0.03
        colour = widgets.WHITE if row.choose or row.adjust else widgets.DIM
        write(paint.shortened(row.text, TEXT, right - 0.02), 0.0, TEXT, colour, "left")

    def _draw_scroll_bar(self, x: float, bottom: float, top: float) -> None:
        shown, count = self._menu.shown, len(self._menu.sheet.rows)
        length = max((top - bottom) * len(shown) / count, 0.05)
        high = top - (top - bottom - length) * shown.start / (count - len(shown))
        paint.box(self.root, (x - 0.004, x + 0.004), (bottom, top), paint.faded(widgets.DIM, 0.4))
        paint.box(self.root, (x - 0.01, x + 0.01), (high - length, high), widgets.WHITE)
        self.targets.append(((x - 0.04, x + 0.06, high, top), Target(None, -1)))
        self.targets.append(((x - 0.04, x + 0.06, bottom, high - length), Target(None, 1)))
