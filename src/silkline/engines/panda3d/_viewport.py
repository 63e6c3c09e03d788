"""A player's own camera, and its share of the window."""

import math
from typing import Any

from panda3d import core

from silkline.errors import BadValueError
from silkline.spatial import checks
from silkline.spatial.checks import VectorLike

# Of a camera's mask, the bits that tell viewports apart. Games count theirs up from 0.
_BITS = range(30, 14, -1)
# In degrees from top to bottom, until something else is asked for.
FOV = 58.0
# After the window's main view, and before its interface.
SORT = 5
OPEN: list["Viewport"] = []


def set_view_angle(lens: Any, fov: float, aspect: float) -> None:
    """`fov` is from top to bottom."""
    half_width = math.tan(math.radians(fov) / 2.0) * aspect
    lens.set_fov(2.0 * math.degrees(math.atan(half_width)), fov)


def _checked_region(region: VectorLike) -> tuple[float, ...]:
    left, right, bottom, top = sides = tuple(checks.numbers(region, "region", 4))
    if not (0.0 <= left < right <= 1.0 and 0.0 <= bottom < top <= 1.0):
        raise BadValueError(
            "region must be (left, right, bottom, top) in shares of the window, such as "
            f"(0, 0.5, 0, 1) for its left half, not {region!r}."
        )
    return sides


def check_base(base: Any) -> None:
    if not hasattr(base, "win") and not hasattr(base, "render"):
        raise BadValueError(f"base must be your game's ShowBase, not {type(base).__name__}.")


def check_viewport(base: Any, region: VectorLike | None, cam: Any = None) -> None:
    """Refuse a mistake before anything is made."""
    if region is not None and cam is not None:
        raise BadValueError("region makes a camera of its own, so give region or cam, not both.")
    if region is not None:
        _checked_region(region)
        if base.win is None:
            raise BadValueError("region is a share of the window, and this program has no window.")
    is_path = isinstance(cam, core.NodePath) and not cam.is_empty()
    if cam is not None and not (is_path and isinstance(cam.node(), core.Camera)):
        raise BadValueError(f"cam must be a Camera's NodePath, as base.cam is, not {cam!r}.")
    if (region is not None or cam is not None) and len(OPEN) == len(_BITS):
        raise BadValueError(f"There are {len(_BITS)} players' cameras already. Destroy one first.")


class Viewport:
    """The game's `cam`, or a new camera under `parent` that draws a `region` of the window."""

    def __init__(self, base: Any, parent: Any, region: VectorLike | None, cam: Any = None) -> None:
        self._base, self._region, self._share = base, None, 0.0
        if region is not None:
            left, right, bottom, top = sides = _checked_region(region)
            self._share = (right - left) * (top - bottom)
            cam = parent.attach_new_node(core.Camera("player", base.camLens.make_copy()))
            self._region = base.win.make_display_region(*sides)
            self._region.camera, self._region.sort = cam, SORT
            self._region.set_clear_depth_active(True)
            self._region.set_clear_color_active(True)
        self.cam, self._mask_was = cam, core.BitMask32(cam.node().camera_mask)
        masks = map(core.BitMask32.bit, _BITS)
        self.mask: Any = next(mask for mask in masks if all(mask != each.mask for each in OPEN))
        # A game that has chosen what its camera sees keeps its own bits.
        is_chosen = self._mask_was != core.Camera("").camera_mask
        cam.node().camera_mask = self.mask | self._mask_was if is_chosen else self.mask
        base.camNode.camera_mask = base.camNode.camera_mask & ~self.mask
        OPEN.append(self)
        self._rest_the_main_view()
        self.fit(FOV if region is not None else None)

    def fit(self, fov: float | None = None) -> None:
        """Keep the picture's shape as the window changes. No `fov` leaves a game's lens alone."""
        node = self.cam.node()
        if self._region is not None:
            self._region.clear_color = self._base.win.clear_color
            fov = fov or node.get_lens().get_vfov()
        if fov is not None and node.get_num_display_regions():
            width, height = node.get_display_region(0).pixel_size
            set_view_angle(node.get_lens(), fov, max(width, 1) / max(height, 1))

    def destroy(self) -> None:
        if self not in OPEN:
            return
        OPEN.remove(self)
        self.cam.node().camera_mask = self._mask_was
        self._base.camNode.camera_mask = self._base.camNode.camera_mask | self.mask
        if self._region is not None:
            self._base.win.remove_display_region(self._region)
            self.cam.detach_node()
        self._rest_the_main_view()

    def _rest_the_main_view(self) -> None:
        """It is not drawn while the players' regions fill the window."""
        if self._share:
            self._base.camNode.active = sum(each._share for each in OPEN) < 0.999
