"""The edits that turn forms into lemmas, as they are found in a corpus."""

from collections import defaultdict
from collections.abc import Iterable
from os.path import commonprefix
from typing import Any, NamedTuple, Self

from tagger.storage.part import require

# These are counts of letters.
LONGEST_ADDITION = 8
LONGEST_CHANGE = 4
SHORTEST_STEM = 2


class Ending(NamedTuple):
    """Cut off an ending that begins with `start`, and add `addition`."""

    tag: str
    start: str
    """It is empty if nothing is cut."""
    addition: str
    longest: int
    """The most letters to cut."""
    shortest_stem: int = 1
    """The fewest letters to leave."""
    after: str = ""
    """What the stem must end in."""


class Change(NamedTuple):
    """Replace `old` by `new`: at the front of a word, or else where it last occurs inside."""

    tag: str
    old: str
    new: str
    is_inner: bool


class Edits(NamedTuple):
    """A candidate lemma is a word after at most one change and one edit of its ending."""

    endings: list[Ending]
    changes: list[Change]

    @classmethod
    def of(cls, examples: Iterable[tuple[str, str, str]], fewest: int, fewest_changed: int) -> Self:
        """Find the edits that enough lemmas need, given each (form, tag, lemma) in lower case.

        An `Ending` must serve `fewest` stems, and a `Change` must serve `fewest_changed` lemmas.
        """
        cuts: dict[tuple[str, str, str], set[tuple[str, str]]] = defaultdict(set)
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
                cuts[tag, removed[:1], addition].add((lemma[: lemma_start + size], removed))
        endings = [
            ending
            for (tag, _, addition), splits in cuts.items()
            if len({stem for stem, _ in splits}) >= fewest
            for ending in _endings(tag, addition, splits)
        ]
        changes = [change for change, lemmas in changed.items() if len(lemmas) >= fewest_changed]
        return cls(sorted(endings), sorted(changes))

    def joined(self, other: Self) -> Self:
        """Return the edits of both. Where two differ only in their limits, the looser one stays."""
        endings = sorted({*self.endings, *other.endings}, key=lambda one: (one.longest, *one))
        by_letters = {(*ending[:3], ending.after): ending for ending in endings}
        return type(self)(sorted(by_letters.values()), sorted({*self.changes, *other.changes}))

    @classmethod
    def load(cls, endings: list[Any], changes: list[Any]) -> Self:
        edits = cls([Ending(*row) for row in endings], [Change(*row) for row in changes])
        kinds = {(*map(type, edit),) for edit in edits.endings + edits.changes}
        require(
            kinds <= {(str, str, str, int, int, str), (str, str, str, bool)}, "an edit is malformed"
        )
        return edits


def _endings(tag: str, addition: str, splits: set[tuple[str, str]]) -> list[Ending]:
    """Generalize the (stem, ending) pairs that share an addition and their ending's first letter.

    The rest of the ending is free, so that a chain of suffixes need not have been seen. The more
    an edit adds, the more it is tied to the words that it came from: `pris` to `prendre` must not
    turn `ri` into `rendre`.
    """
    stems, endings = zip(*splits, strict=True)
    # The edit of one irregular word (`verra` to `voir`) or abbreviation (`seg` to `segunda`) is not
    # used for any other.
    is_irregular = addition and len(stems[0]) <= SHORTEST_STEM
    if len(set(stems)) == 1 and (is_irregular or (len(addition) > 3 and not any(endings))):
        return []
    longest = max(map(len, endings))
    if longest > 4:  # These are chains of suffixes, and longer ones may come.
        longest = longest * 3 // 2
    shortest_stem = min(SHORTEST_STEM, *map(len, stems))
    last_letters = {stem[-1] for stem in stems}
    after = stems[0][-1] if len(last_letters) == 1 and len(addition) > 2 else ""
    fixed = 2 if len(addition) > 1 else 1
    lengths = {end[:fixed]: longest if len(end) >= fixed else len(end) for end in endings}
    return [Ending(tag, start, addition, n, shortest_stem, after) for start, n in lengths.items()]


def _stem(form: str, lemma: str) -> tuple[int, int, int]:
    """Return where the stem that both share begins in each, and its length.

    The stem is their common beginning, unless they share more after one small change.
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
