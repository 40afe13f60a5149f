"""The edits that turn forms into lemmas, as they are found in a corpus."""

from collections import defaultdict
from collections.abc import Iterable
from os.path import commonprefix
from typing import Any, NamedTuple, Self

from tagger.storage.part import require

LONGEST_ADDITION = 8
LONGEST_CHANGE = 4
SHORTEST_STEM = 2


class Ending(NamedTuple):
    """Cut a word just before `letter`, and add `addition`.

    Only the first letter of what is cut is fixed, so a chain of suffixes need not have been seen.
    """

    tag: str
    letter: str
    """Empty if nothing is cut."""
    addition: str
    longest: int
    """The most letters to cut."""


class Change(NamedTuple):
    """Replace `old` by `new`: at the front of a word, or else where it last occurs inside."""

    tag: str
    old: str
    new: str
    is_inner: bool


class Edits(NamedTuple):
    """A candidate lemma comes of at most one change and one ending."""

    endings: list[Ending]
    changes: list[Change]

    @classmethod
    def of(cls, examples: Iterable[tuple[str, str, str]], fewest: int, fewest_changed: int) -> Self:
        """The edits that enough lemmas need, from (form, tag, lemma) in lower case."""
        cuts: dict[tuple[str, str, str], dict[str, int]] = defaultdict(dict)
        changed: dict[Change, set[str]] = defaultdict(set)
        for form, tag, lemma in examples:
            if form == lemma:
                continue
            form_start, lemma_start, size = _stem(form, lemma)
            if form_start or lemma_start:
                shared = _shared(form[:form_start], lemma[:lemma_start])
                old, new = form[shared:form_start], lemma[shared:lemma_start]
                if old or not shared:
                    changed[Change(tag, old, new, shared > 0)].add(lemma)
            removed, addition = form[form_start + size :], lemma[lemma_start + size :]
            if size and (removed or addition) and len(addition) <= LONGEST_ADDITION:
                lengths = cuts[tag, removed[:1], addition]
                lengths[lemma] = max(lengths.get(lemma, 0), len(removed))
        endings = [
            Ending(*cut, longest=_with_slack(max(lengths.values())))
            for cut, lengths in cuts.items()
            if len(lengths) >= fewest
        ]
        changes = [change for change, lemmas in changed.items() if len(lemmas) >= fewest_changed]
        return cls(sorted(endings), sorted(changes))

    @classmethod
    def checked(cls, endings: list[Any], changes: list[Any]) -> Self:
        """From the lists of a file."""
        for rows, types in ((endings, [str, str, str, int]), (changes, [str, str, str, bool])):
            require(all([*map(type, row)] == types for row in rows), "an edit is malformed")
        return cls([Ending(*row) for row in endings], [Change(*row) for row in changes])


def _with_slack(longest: int) -> int:
    """Long endings are chains of suffixes, of which longer ones may come."""
    return longest * 3 // 2 if longest > 4 else longest


def _stem(form: str, lemma: str) -> tuple[int, int, int]:
    """Where the part that both share begins in each, and its length.

    That is their common beginning, unless more is kept by one small change after it.
    """
    shared = _shared(form, lemma)
    best, most = (0, 0, shared), SHORTEST_STEM - 1
    for form_start in range(shared, min(shared + LONGEST_CHANGE + 1, len(form))):
        for lemma_start in range(shared, min(shared + LONGEST_CHANGE + 1, len(lemma))):
            if form[form_start] == lemma[lemma_start]:
                size = _shared(form[form_start:], lemma[lemma_start:])
                if size > most:
                    best, most = (form_start, lemma_start, size), size
    return best


def _shared(first: str, second: str) -> int:
    return len(commonprefix([first, second]))  # noqa: RUF071
