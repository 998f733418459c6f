"""A hash table that numbers the keys it has seen, for kernels to remember results by.

What is remembered is always a pure function of the key, so forgetting changes no result.
"""

from typing import NamedTuple

import numpy as np

from langevo_engine.kernels.jit import Ints, Records, inline, kernel

_SLOT = np.dtype([(name, np.int64) for name in ("key", "tag", "number")])  # numbers are from 1
_SPREAD_KEY = np.uint64(0x9E3779B97F4A7C15)
_SPREAD_TAG = np.uint64(0xD6E8FEB86659FD93)


class Memo(NamedTuple):
    slots: Records
    entries: Ints  # how many, in an array so that kernels can change it
    mask: int
    capacity: int


def new_memo(capacity: int) -> Memo:
    slots = 2 << (capacity - 1).bit_length()
    return Memo(np.zeros(slots, _SLOT), np.zeros(1, np.int64), slots - 1, capacity)


@inline
def _slot(memo: Memo, key: int, tag: int) -> int:
    folded = np.uint64(key) ^ (np.uint64(key) >> np.uint64(32))
    spread = folded * _SPREAD_KEY + np.uint64(tag) * _SPREAD_TAG
    slot = int(np.int64(spread >> np.uint64(40))) & memo.mask
    while memo.slots[slot].number and (memo.slots[slot].key != key or memo.slots[slot].tag != tag):
        slot = (slot + 1) & memo.mask
    return slot


@inline
def recall(memo: Memo, key: int, tag: int) -> int:
    """The number of a (key, tag) pair, or -1 if it is new."""
    return int(memo.slots[_slot(memo, key, tag)].number) - 1


@kernel
def enrol(memo: Memo, key: int, tag: int) -> int:
    """Give a new pair the next number. Call `make_room` first."""
    slot = _slot(memo, key, tag)
    memo.entries[0] += 1
    memo.slots[slot].key, memo.slots[slot].tag = key, tag
    memo.slots[slot].number = memo.entries[0]
    return int(memo.slots[slot].number) - 1


@kernel
def make_room(memo: Memo, wanted: int) -> bool:
    """Forget everything if that many more entries would not fit, and say whether it did."""
    if memo.entries[0] + wanted <= memo.capacity:
        return False
    for slot in range(len(memo.slots)):
        memo.slots[slot].number = 0
    memo.entries[0] = 0
    return True
