"""Keeps a body in a third of its room, by leaving out its zeros and its unused rows.

A large crowd is stored so. It has a table of whole bodies too, but touches that only for the few
that do not fit. A small crowd has no packed rows, and is stepped where it lies.
"""

from typing import Annotated

from silkline._core.model.body import HANDS, MOST_BENDS, Bend, Outline, Rope
from silkline._core.model.events import Event, EventLog
from silkline._core.roster import FullBody
from silkline._core.runtime.doors import inlined, kernel, rare
from silkline._core.runtime.fours import lowest_slot
from silkline._core.runtime.record import Record, Rows, Table, copy_record, scratch_maker, viewer

# In words of 8 bytes. A rider needs about 130.
ROOM = 192
# Up to this many words share a mask, which has a bit for each that is not zero.
RUN = 48


class Word(Record):
    bits: int


class PackedBody(Record):
    # This is as in the body, for Python to read and write.
    outline: Outline
    is_whole: bool
    words: Annotated[Rows[Word], ROOM]


_BODY_WORDS = FullBody.dtype.itemsize // 8
_OUTLINE_WORDS = Outline.dtype.itemsize // 8
_EVENT_WORDS, _BEND_WORDS = Event.dtype.itemsize // 8, Bend.dtype.itemsize // 8
_EVENTS = (FullBody.offset_of("log") + EventLog.offset_of("events")) // 8
_ROPES, _ROPE_WORDS = FullBody.offset_of("ropes") // 8, Rope.dtype.itemsize // 8
_BENDS = Rope.offset_of("bends") // 8
# The log ends with rows, and the ropes follow it: see `Body`.
_SPANS = 2 * (1 + HANDS) + 1

new_bodies = scratch_maker(FullBody, 1)
_new_words = scratch_maker(Word, 2 * _BODY_WORDS)
_words_of, _outline_of = viewer(Word), viewer(Outline)


@kernel
def _span(body: FullBody, number: int) -> tuple[int, int]:
    """Of the words in use. Each span tells how long the next is."""
    if number == 0:
        return _OUTLINE_WORDS, _EVENTS
    if number == 1:
        return _EVENTS, _EVENTS + body.log.count * _EVENT_WORDS
    hand = number // 2 - 1
    bends = _ROPES + hand * _ROPE_WORDS + _BENDS
    if number % 2 == 1:
        return bends, bends + body.ropes[hand].bend_count * _BEND_WORDS
    first = bends - _ROPE_WORDS + MOST_BENDS * _BEND_WORDS if hand > 0 else _ROPES
    return first, bends if hand < HANDS else _BODY_WORDS


@rare
def _pack(body: FullBody, packed: PackedBody) -> bool:
    """Returns whether it fits."""
    words, kept, count = _words_of(body), _new_words(), 0
    for number in range(_SPANS):
        first, end = _span(body, number)
        while first < end:
            stop, mask, place, count = min(first + RUN, end), 0, count, count + 1
            for index in range(first, stop):
                # Without a branch, as the zeros cannot be foretold.
                bits = kept[count].bits = words[index].bits
                mask, count = (mask >> 1) | ((bits != 0) << (RUN - 1)), count + (bits != 0)
            kept[place].bits, first = mask >> (RUN - (stop - first)), stop
    for index in range(min(count, ROOM)):
        packed.words[index].bits = kept[index].bits
    return count <= ROOM


@rare
def _unpack(packed: PackedBody, body: FullBody) -> None:
    words, count = _words_of(body), 0
    for number in range(_SPANS):
        first, end = _span(body, number)
        for index in range(first, end):
            words[index].bits = 0
        while first < end:
            stop, mask, count = min(first + RUN, end), packed.words[count].bits, count + 1
            while mask != 0:
                words[first + lowest_slot(mask)].bits = packed.words[count].bits
                mask, count = mask & (mask - 1), count + 1
            first = stop


@inlined
def open_row(
    bodies: Table[FullBody], packed: Table[PackedBody], row: int, spare: FullBody
) -> FullBody:
    """A row's body, which may be in `spare`. After any change to it, call `close_row`."""
    if len(packed) == 0:
        return bodies[row]
    if packed[row].is_whole:
        copy_record(spare, bodies[row])
    else:
        _unpack(packed[row], spare)
    copy_record(_outline_of(spare)[0], packed[row].outline)
    return spare


@inlined
def close_row(bodies: Table[FullBody], packed: Table[PackedBody], row: int, body: FullBody) -> None:
    if len(packed) > 0:
        copy_record(packed[row].outline, _outline_of(body)[0])
        packed[row].is_whole = not _pack(body, packed[row])
        if packed[row].is_whole:
            copy_record(bodies[row], body)
