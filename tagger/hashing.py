# mypy: disable-error-code="attr-defined, has-type, index, no-any-return, operator, valid-type"
# mypy: disable-error-code="untyped-decorator"
"""Kernel: strings as 64-bit keys, and the one table that finds keys.

A *key* is a hash that stands for a string or a feature. Use `lasting_key` for anything new.
`backward_key` and `folded_key` are variants that the saved weights of FEATS and lemmas depend on.
"""

from typing import Any

import cython
import numpy as np
from cython.cimports.cpython.mem import PyMem_Calloc, PyMem_Free
from cython.cimports.cpython.unicode import Py_UNICODE_TOLOWER
from cython.cimports.tagger.hashing import Key, Slot, prefetch

SEED = 0xCBF29CE484222325
_SEED = cython.declare(Key, SEED)
AHEAD = cython.declare(cython.Py_ssize_t, 16)  # A new table prefetches this many keys ahead.


def mix(state: Key, value: Key) -> Key:
    """Fold a value into a key. Saved weights depend on these exact numbers."""
    state = (state ^ value) * cython.cast(Key, 0x9E3779B97F4A7C15)
    return state ^ (state >> 29)


def lasting_key(text: str) -> Key:
    """A string's key, which is the same on every computer, and so may be saved."""
    key: Key = _SEED
    character: cython.Py_UCS4
    for character in text:
        key = mix(key, ord(character))
    return key


def lasting_keys(texts: list[str]) -> Any:
    """The `lasting_key` of each string."""
    result = np.empty(len(texts), np.uint64)
    keys: Key[::1] = result
    number: cython.Py_ssize_t
    for number in range(len(texts)):
        keys[number] = lasting_key(texts[number])
    return result


def characters_key(
    characters: cython.pointer[cython.const[cython.Py_UCS4]], length: cython.Py_ssize_t
) -> Key:
    """The `lasting_key` of the string that some characters would make."""
    key: Key = _SEED
    at: cython.Py_ssize_t
    for at in range(length):
        key = mix(key, cython.cast(cython.uint, characters[at]))
    return key


def backward_key(text: str, start: cython.Py_ssize_t, stop: cython.Py_ssize_t) -> Key:
    """The key of as much of a slice as is inside the text, read from its end."""
    key: Key = 1
    at: cython.Py_ssize_t
    for at in range(min(stop, len(text)) - 1, max(start, 0) - 1, -1):
        key = mix(key, ord(text[at]))
    return key


def folded_key(text: str, start: cython.Py_ssize_t, stop: cython.Py_ssize_t) -> Key:
    """The key of the `folded` characters of as much of a slice as is inside the text."""
    key: Key = 1
    at: cython.Py_ssize_t
    for at in range(max(start, 0), min(stop, len(text))):
        key = mix(key, folded(text[at]))
    return key


def folded(character: cython.Py_UCS4) -> Key:
    """A character's code in lower case, with every digit alike."""
    return ord("0") if character.isdigit() else Py_UNICODE_TOLOWER(character)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _home(key: Key, shift: cython.int) -> Key:
    """The slot at which the search for a key begins."""
    return key * cython.cast(Key, 0x9E3779B97F4A7C15) >> shift


class KeyTable:
    """Numbers keys from 0, in the order in which it meets them, by open addressing."""

    count: int

    def __init__(self, keys: Any = ()) -> None:
        given: cython.const[Key][::1] = np.asarray(keys, np.uint64)
        self.make_room(max(len(given), 8))
        place: cython.Py_ssize_t
        for place in range(len(given)):
            if place + AHEAD < len(given):
                prefetch(self.slots + _home(given[place + AHEAD], self.shift))
            self.add(given[place])

    def __dealloc__(self) -> None:
        PyMem_Free(self.slots)

    def __sizeof__(self) -> int:
        return cython.sizeof(Slot) << (64 - self.shift)

    def find(self, key: Key) -> int:
        """The key's number, or -1."""
        return self.slot(key).number - 1

    def find_many(
        self,
        keys: cython.pointer[cython.const[Key]],
        count: cython.Py_ssize_t,
        numbers: cython.p_int,
    ) -> None:
        """`find` for several keys. A first pass without branches overlaps the waits for memory."""
        at: cython.Py_ssize_t
        for at in range(count):
            if at + 48 < count:
                prefetch(self.slots + _home(keys[at + 48], self.shift))
            slot: cython.pointer[Slot] = self.slots + _home(keys[at], self.shift)
            is_taken: cython.bint = (slot.key != keys[at]) & (slot.number != 0)
            numbers[at] = (slot.number - 1) & (is_taken - 1) | -2 * is_taken  # -2 is "look further"
        for at in range(count):
            if numbers[at] < -1:
                numbers[at] = self.find(keys[at])

    def add(self, key: Key) -> int:
        """Return the key's number, giving a new key the next one. The table may move in memory."""
        if (2 * self.count) >> (64 - self.shift):
            self.make_room(self.count + 1)
        slot: cython.pointer[Slot] = self.slot(key)
        if not slot.number:
            self.count += 1
            slot.key, slot.number = key, self.count  # from 1, so that 0 is an empty slot
        return slot.number - 1

    def find_all(self, keys: Any) -> Any:
        """The number of each key in an array, or -1."""
        wanted: cython.const[Key][::1] = np.ravel(keys)
        result = np.empty(len(wanted), np.int32)
        numbers: cython.int[::1] = result
        if len(wanted):
            self.find_many(cython.address(wanted[0]), len(wanted), cython.address(numbers[0]))
        return result.reshape(np.shape(keys))

    def keys(self) -> Any:
        """All keys, in the order of their numbers."""
        result = np.empty(self.count, np.uint64)
        keys: Key[::1] = result
        place: cython.Py_ssize_t
        for place in range(cython.cast(cython.Py_ssize_t, 1) << (64 - self.shift)):
            if self.slots[place].number:
                keys[self.slots[place].number - 1] = self.slots[place].key
        return result

    def slot(self, key: Key) -> cython.pointer[Slot]:
        place: Key = _home(key, self.shift)
        while self.slots[place].key != key and self.slots[place].number:
            place = (place + 1) & (~cython.cast(Key, 0) >> self.shift)
        return self.slots + place

    def make_room(self, count: cython.Py_ssize_t) -> int:
        """Move to a table that has more than twice as many slots as `count`."""
        old: cython.pointer[Slot] = self.slots
        old_size: cython.Py_ssize_t = cython.cast(Key, 1) << (64 - self.shift) if old else 0
        bits: cython.int = int(2 * count).bit_length()
        new: cython.p_void = PyMem_Calloc(cython.cast(Key, 1) << bits, cython.sizeof(Slot))
        if not new:
            raise MemoryError
        self.slots, self.shift = cython.cast(cython.pointer[Slot], new), 64 - bits
        # The earliest keys tend to be the commonest, so they move first and get their home slots.
        early: cython.Py_ssize_t = self.count // 8
        place: cython.Py_ssize_t
        for place in range(old_size):
            if 0 < old[place].number <= early:
                self.slot(old[place].key)[0] = old[place]
        for place in range(old_size):
            if old[place].number > early:
                self.slot(old[place].key)[0] = old[place]
        PyMem_Free(old)
        return 0
