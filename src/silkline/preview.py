"""Which anchor a press would take now, and why not the others."""

from dataclasses import dataclass

from silkline._core.entries import Search, preview_anchor, preview_zip
from silkline._core.model.names import Reason
from silkline._core.roster import FullBody
from silkline.input import Input
from silkline.spatial.values import Vec3
from silkline.state import HAND_NAMES, reason_name
from silkline.tuning import Tuning
from silkline.world import Part, World


@dataclass(frozen=True, slots=True, kw_only=True)
class AnchorCandidate:
    """A point that was considered as an anchor. `refusal` is `None` for the chosen one."""

    anchor: Vec3
    pivot: Vec3
    hand: str
    refusal: str | None


@dataclass(frozen=True, slots=True, kw_only=True)
class ZipPreview:
    """Where a zip's web would stick, and whether the body would perch there."""

    point: Vec3
    part: Part | None
    is_ledge: bool


def zip_preview(world: World, tuning: Tuning, body: FullBody, input: Input) -> ZipPreview | None:
    if not tuning.zip.enabled:
        return None
    aim = body.position + input.look if input.aim_at is None else input.aim_at
    found, point, part, is_ledge = preview_zip(world._scene.view, tuning._packed, body, aim)
    return (
        ZipPreview(point=point, part=world._parts.get(part), is_ledge=is_ledge) if found else None
    )


class AnchorPreview:
    """What `Swinger.preview_anchor` found."""

    __slots__ = ("_search",)

    def __init__(self, world: World, tuning: Tuning, body: FullBody, input: Input) -> None:
        self._search = Search.blank()
        if tuning.swing.enabled:
            preview_anchor(world._scene.view, tuning._packed, body, input._packed, self._search)
        else:
            self._search.candidates[self._search.best].refusal = Reason.BLOCKED

    def _candidate(self, index: int) -> AnchorCandidate:
        each = self._search.candidates[index]
        return AnchorCandidate(
            anchor=each.anchor,
            pivot=each.pivot,
            hand=HAND_NAMES[each.hand],
            refusal=reason_name(each.refusal),
        )

    @property
    def chosen(self) -> AnchorCandidate | None:
        is_found = self._search.candidates[self._search.best].refusal == Reason.NONE
        return self._candidate(self._search.best) if is_found else None

    @property
    def candidates(self) -> tuple[AnchorCandidate, ...]:
        """Every point that was considered, the chosen one included."""
        return tuple(map(self._candidate, range(self._search.count)))

    def __repr__(self) -> str:
        return f"<AnchorPreview: {self.chosen}, of {self._search.count} tried>"
