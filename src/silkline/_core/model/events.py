"""What happened to a body, in a log of fixed size."""

from typing import Annotated

from silkline._core.collision.geometry import NO_PART, PartNumber
from silkline._core.model.names import EventKind, Reason
from silkline._core.runtime.doors import kernel, rare
from silkline._core.runtime.record import Record, Rows, copy_record
from silkline.spatial.values import Vec3

MOST_EVENTS = 8
NO_HAND = -1


class Event(Record):
    kind: EventKind
    reason: Reason
    hand: Annotated[int, range(NO_HAND, 2)]
    point: Vec3
    speed: float
    part: PartNumber


class EventLog(Record):
    count: Annotated[int, range(MOST_EVENTS + 1)]
    # How many belong to the last tick. The rest came since, and are told with the next.
    told: Annotated[int, range(MOST_EVENTS + 1)]
    events: Annotated[Rows[Event], MOST_EVENTS]


@rare
def note(
    log: EventLog, kind: EventKind, reason: Reason, hand: int, point: Vec3, speed: float, part: int
) -> None:
    if log.count == MOST_EVENTS:
        last = log.events[MOST_EVENTS - 1]
        last.kind, last.reason, last.hand, last.part = (
            EventKind.LIMIT,
            Reason.EVENTS,
            NO_HAND,
            NO_PART,
        )
        return
    event = log.events[log.count]
    event.kind, event.reason, event.hand = kind, reason, hand
    event.point, event.speed, event.part = point, speed, part
    log.count += 1


@kernel
def retract(log: EventLog, kind: EventKind) -> None:
    """Take back this tick's events of one kind."""
    kept = 0
    for index in range(log.count):
        if log.events[index].kind != kind:
            copy_record(log.events[kept], log.events[index])
            kept += 1
    log.count = kept


@kernel
def forget_told(log: EventLog) -> None:
    for index in range(log.told, log.count):
        copy_record(log.events[index - log.told], log.events[index])
    log.count, log.told = log.count - log.told, 0
