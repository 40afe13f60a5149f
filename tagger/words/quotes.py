# mypy: disable-error-code="has-type, no-any-return, operator, untyped-decorator, valid-type"
"""Kernel: which way each quotation mark faces.

Treebanks tag opening and closing marks differently, and people type either in many styles. So a
model ignores the style, and sees only the direction that the surroundings suggest. It is spelt as
in the Penn Treebank: `` opens a quotation, and '' closes one.
"""

from collections.abc import Callable
from typing import Any

import cython
from cython.cimports.cpython.unicode import PyUnicode_GET_LENGTH
from cython.cimports.tagger.columns import Column
from cython.cimports.tagger.lattice.trellis import address

from tagger.columns import Memo
from tagger.words.spelling import respell

Index = cython.typedef(cython.Py_ssize_t)

OPENING, CLOSING, APOSTROPHE = "``", "''", "'"
DIRECTIONS = {
    '"': (OPENING, CLOSING),
    "“": (OPENING,),
    "„": (OPENING,),
    "`": (OPENING,),
    "”": (CLOSING,),
}
"""The Penn spellings that each mark may have. A lexicon's entry for a mark covers them all."""

SINGLE = cython.declare(cython.int, 1)
DOUBLE = cython.declare(cython.int, 2)
LOOK_AHEAD = cython.declare(Index, 200)  # A search of only this many words keeps the time linear.
_DOUBLES = cython.declare(str, '"“”„‟')
_SINGLES = cython.declare(str, "'‘’‚‛`")
_marks = Memo(lambda word: _kind(word) or None)


def directed(
    forms: Column,
    offsets: Any,
    spans: tuple[Any, Any] | None = None,
    knows: Callable[[str], bool] | None = None,
) -> Column:
    """Return a Document's words with each quotation mark spelt `` if it opens, or '' if it closes.

    A single mark after an s that neither opens nor closes anything is an apostrophe. `spans` are
    the words' starts and ends in running text. An entity such as `&quot;` is a mark too, unless
    the model `knows` it as a word. The Document's `offsets` must have been checked.
    """
    marks: list[int] = _marks.positions(forms)
    if not marks:
        return forms
    result: Column = forms.copy()
    bounds: cython.p_longlong = cython.cast(cython.p_longlong, address(offsets))
    is_open = cython.declare(cython.bint[3], [False, False, False])
    number: Index
    for number in range(len(marks)):
        at: Index = marks[number]
        while bounds[1] <= at:  # Move on to the sentence that holds this mark.
            bounds += 1
            is_open[SINGLE] = is_open[DOUBLE] = False
        word: str = forms.string(at)
        if len(word) > 2 and knows is not None and knows(word):
            continue
        kind: cython.int = _kind(word)
        was_open: cython.bint = is_open[kind]
        if word[0] == "`" or len(word) == 2:  # The Penn spelling has its direction already.
            is_open[kind] = word[0] == "`"
        else:
            is_open[kind] = _opens(forms, spans, at, bounds[0], bounds[1], was_open)
        word = OPENING if is_open[kind] else CLOSING
        is_lone: cython.bint = kind == SINGLE and not (was_open or is_open[kind])
        if is_lone and at > bounds[0] and _takes_apostrophe(forms.string(at - 1)):
            word = APOSTROPHE
        result.items[at] = forms.table.code(word)
    return result


@cython.cfunc
@cython.inline
@cython.exceptval(-1, check=False)
def _kind(word: Any) -> cython.int:
    """Return SINGLE or DOUBLE for a quotation mark of any style, and 0 for any other word."""
    text: str = cython.cast(str, word)
    length: Index = PyUnicode_GET_LENGTH(word)
    if not length:
        return 0
    if length == 1:
        return DOUBLE if text in _DOUBLES else SINGLE if text in _SINGLES else 0
    if length == 2:
        return DOUBLE if text[0] in "`'" and text[1] == text[0] else 0
    return _entity_kind(text) if text[0] == "&" and text[length - 1] == ";" else 0


@cython.cfunc
@cython.exceptval(-1, check=False)
def _entity_kind(entity: str) -> cython.int:
    character = respell(entity)
    return _kind(character) if len(character) == 1 else 0


@cython.cfunc
def _takes_apostrophe(word: str) -> cython.bint:
    return word.endswith(("s", "S", "x", "z"))


@cython.cfunc
def _opens(
    forms: Column,
    spans: Any,
    at: Index,
    first: Index,
    stop: Index,
    is_open: cython.bint,
) -> cython.bint:
    """Whether the mark at `at` opens a quotation, in the sentence from `first` up to `stop`.

    `is_open` says whether an earlier mark of its kind is waiting to be closed.
    """
    if at == first or at + 1 == stop:
        return at + 1 < stop
    if spans is not None:  # In running text, a mark touches the words that it encloses.
        starts, ends = spans
        gap_before: cython.bint = starts[at] > ends[at - 1]
        gap_after: cython.bint = starts[at + 1] > ends[at]
        if gap_before != gap_after:
            return gap_before
    before: str = forms.string(at - 1)
    if is_open or forms.string(at + 1) in (".", ",", "?", "!", ";", ":", ")"):
        return False
    kind: cython.int = _kind(forms.string(at))
    # Count the later marks of the same kind, and find the last of them.
    later: Index = 0
    last: Index = at
    other: Index
    for other in range(at + 1, min(stop, at + LOOK_AHEAD)):
        if _kind(forms.string(other)) == kind:
            later, last = later + 1, other
    # A single mark after an s may be a possessive. It opens only if the last mark cannot be one.
    if kind == SINGLE:
        return later > 0 and (
            not _takes_apostrophe(before) or not _takes_apostrophe(forms.string(last - 1))
        )
    if before in (".", "?", "!"):
        return later > 0 and last + 1 == stop and later % 2 == 1
    if before != ",":
        return True
    # After a comma: `He said, "Go."` opens, but `Go," he said.` closes an earlier quotation.
    return later % 2 == 1 or (later == 0 and stop - at > at - first)
