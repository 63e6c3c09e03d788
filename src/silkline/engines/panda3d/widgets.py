"""The look that all on-screen text and buttons share."""

import importlib.util
from collections.abc import Callable
from functools import cache
from importlib import resources
from pathlib import Path
from typing import Any

from direct.gui import DirectGuiGlobals
from direct.gui.DirectGui import DirectButton, DirectFrame
from panda3d import core

from silkline.engines.panda3d.meshes import make_plain

WHITE, DIM, GOLD, TEAL, RED = (
    (1, 1, 1, 1),
    (0.75, 0.8, 0.86, 1),
    (1, 0.78, 0.2, 1),
    (0.2, 0.95, 0.9, 1),
    (1, 0.35, 0.3, 1),
)
BACKDROP, BUTTON, LIT = (0.04, 0.06, 0.11, 0.88), (0.14, 0.19, 0.28, 1), (0.0, 0.5, 0.55, 1)
ALIGNMENTS = {
    "left": core.TextNode.A_left,
    "centre": core.TextNode.A_center,
    "right": core.TextNode.A_right,
}

Colour = tuple[float, float, float, float]


def _font_file() -> Path:
    # A frozen game carries the font here, and need not carry Matplotlib.
    carried = Path(str(resources.files("silkline")), "fonts", "DejaVuSans.ttf")
    spec = None if carried.is_file() else importlib.util.find_spec("matplotlib")
    if spec is None or spec.origin is None:
        return carried
    return Path(spec.origin).parent / "mpl-data/fonts/ttf" / carried.name


def _loaded_font(file: Path, pixels: int) -> Any:
    loaded = core.DynamicTextFont(core.Filename.from_os_specific(str(file)))
    loaded.pixels_per_unit, loaded.page_size = pixels, (512, 512)
    loaded.minfilter = core.SamplerState.FT_linear_mipmap_linear
    for code in range(ord("!"), ord("~") + 1):
        loaded.get_glyph(code)
    # Under OpenGL 3.2 a page's border is opaque, and would show beside the letters at its edge.
    for page in loaded.pages:
        page.wrap_u = page.wrap_v = core.SamplerState.WM_clamp
    return loaded


@cache
def font() -> Any:
    """DejaVu Sans, which comes with Matplotlib. Panda3D's own font has only ASCII."""
    file = _font_file()
    return _loaded_font(file, 48) if file.is_file() else core.TextNode.get_default_font()


@cache
def display_font() -> Any:
    """For large headings."""
    file = _font_file().with_name("DejaVuSans-BoldOblique.ttf")
    return _loaded_font(file, 112) if file.is_file() else font()


def printable(text: str) -> str:
    """Control characters are Panda3D's markup, and users' text must stay text."""
    return "".join(c if c.isprintable() or c in "\n\N{NO-BREAK SPACE}" else " " for c in text)


class Label:
    def __init__(
        self,
        parent: Any,
        x: float,
        y: float,
        size: float,
        text: str = "",
        *,
        align: str = "left",
        colour: Colour = WHITE,
        wrap: float = 0.0,
        backed: bool = False,
        shadowed: bool = True,
    ) -> None:
        self._node, self._text = core.TextNode("label"), ""
        self._node.font, self._node.align, self._node.text_color = font(), ALIGNMENTS[align], colour
        if shadowed:
            self._node.shadow, self._node.shadow_color = (0.06, 0.06), (0, 0, 0, 0.8)
        if backed:
            # A dark card keeps the text readable against lit windows.
            self._node.card_color = (*BACKDROP[:3], 0.6)
            self._node.set_card_as_margin(0.5, 0.5, 0.15, 0.15)
        self.path = parent.attach_new_node(self._node)
        self.path.set_pos(x, 0, y)
        self.path.set_scale(size)
        if wrap:
            self.wrap_at(wrap)
        self.say(text)

    @property
    def width(self) -> float:
        # Panda3D never measures a text that was never set.
        return float(self._node.get_width() * self.path.get_sx()) if self._text else 0.0

    @property
    def height(self) -> float:
        return float(self._node.get_height() * self.path.get_sz()) if self._text else 0.0

    def wrap_at(self, width: float) -> None:
        self._node.wordwrap = width / self.path.get_sx()

    def say(self, text: str) -> None:
        if text != self._text:
            self._text = text
            self._node.text = printable(text)


def backdrop(parent: Any, left: float, right: float, bottom: float, top: float) -> Any:
    return DirectFrame(
        parent,
        frameSize=(left, right, bottom, top),
        frameColor=BACKDROP,
        state=DirectGuiGlobals.NORMAL,
        suppressMouse=True,
    )


def button(
    parent: Any,
    x: float,
    y: float,
    width: float,
    size: float,
    text: str,
    command: Callable[[], None],
) -> Any:
    return DirectButton(
        parent,
        pos=(x, 0, y),
        frameSize=(-width / 2, width / 2, -0.5 * size, 1.1 * size),
        frameColor=(BUTTON, LIT, LIT, BUTTON),
        relief=DirectGuiGlobals.FLAT,
        text=text,
        text_font=font(),
        text_scale=size,
        text_fg=WHITE,
        command=command,
        pressEffect=False,
        clickSound=None,
        rolloverSound=None,
    )


def slider_look(half_width: float) -> dict[str, Any]:
    return {
        "frameSize": (-half_width, half_width, -0.03, 0.03),
        "frameVisibleScale": (1, 0.25),
        "frameColor": BUTTON,
        "thumb_frameSize": (-0.012, 0.012, -0.03, 0.03),
        "thumb_frameColor": TEAL,
        "thumb_relief": DirectGuiGlobals.FLAT,
        "thumb_clickSound": None,
        "thumb_rolloverSound": None,
    }


def plain_node(parent: Any, name: str) -> Any:
    path = parent.attach_new_node(name)
    make_plain(path)
    return path
