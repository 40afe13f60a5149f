"""A model's states, and the tag that each has in each column."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Self

import numpy as np
from numpy.typing import NDArray

from tagger.columns import Choices, Column, Table
from tagger.document import EMPTY, MAX_TAGS, TAGSETS, UNIVERSAL_TAGS
from tagger.errors import InputError
from tagger.lazy import cached_property
from tagger.storage.part import Part, require

Label = str | tuple[str | None, ...]
"""What a corpus says of a word: a plain tag, or its tag (or None) in each of `TAGSETS`."""
Allowed = tuple[int, ...]
"""The states that a word may take, rising."""
Limits = list[Allowed | None]
"""For each word of a Document, the states that it may take, or None for any."""

LEAST_COVER = 0.7  # A corpus is in a model's tag set if the model has this share of its tags.


class Labels:
    """A state is what the decoder chooses for a word: a tag in each of the model's tag sets.

    Only tags that were seen together form a state. The first tag set is the default.
    """

    def __init__(self, columns: Mapping[str, Sequence[str]]) -> None:
        self.columns = {name: list(map(str.__str__, tags)) for name, tags in columns.items()}
        self.tagsets = tuple(self.columns)
        self._choices = {name: Choices(tags) for name, tags in self.columns.items()}

    @classmethod
    def learn(
        cls, counts: Mapping[Label, int], tagset: str | None, inherited: "Labels | None" = None
    ) -> tuple[Self, dict[Label, int]]:
        """Number the states of a corpus, commonest first, after any `inherited` ones.

        Return them, together with the state of each label.
        """
        named = name_tags(counts, tagset)
        if inherited.keeps_empty_xpos if inherited else _is_empty_xpos_a_tag(named, counts):
            named = {label: dict(reversed(tags.items())) for label, tags in named.items()}
        totals: Counter[tuple[str, ...]] = Counter()
        for label, tags in named.items():
            totals[tuple(tags.values())] += counts[label]
        rows = inherited.rows() if inherited else []
        rows += sorted(totals.keys() - rows, key=lambda row: (-totals[row], row))
        if len(rows) > MAX_TAGS:
            raise InputError(
                f"the corpus has {len(rows):,} different tags, and a model at most {MAX_TAGS:,}. "
                "Check that each word comes before its tag."
            )
        states = {row: state for state, row in enumerate(rows)}
        columns = dict(zip(next(iter(named.values())), zip(*rows, strict=True), strict=True))
        return cls(columns), {label: states[tuple(tags.values())] for label, tags in named.items()}

    def saved(self) -> Part:
        return Part({"columns": self.columns})

    @classmethod
    def load(cls, part: Part) -> Self:
        part.expect("labels", 1)
        labels = cls(part.fields["columns"])
        require(set(labels.tagsets) <= set(TAGSETS), "unknown tag set")
        require(0 < len(labels.rows()) <= MAX_TAGS, "too few or too many tags")
        require(all(tag.encode() for row in labels.rows() for tag in row), "an empty tag")
        return labels

    def __len__(self) -> int:
        return len(self.columns[self.tagsets[0]])

    @property
    def keeps_empty_xpos(self) -> bool:
        """Whether an empty XPOS is one of the tags. UPOS then says more, so it is the default."""
        return self.tagsets == ("upos", "xpos")

    def rows(self) -> list[tuple[str, ...]]:
        """The tags of each state."""
        return list(zip(*self.columns.values(), strict=True))

    def column(self, tagset: str | None) -> list[str]:
        """The tag of each state."""
        try:
            return self.columns[tagset or self.tagsets[0]]
        except KeyError:
            raise InputError(
                f"this model has no {tagset!r} tags, only {' and '.join(self.tagsets)}. "
                "Ask for those, or train a model on a CoNLL-U corpus that has the others."
            ) from None

    def coded(self, states: NDArray[np.int32], table: Table) -> dict[str, Column]:
        """Return the tags of some states, as a Column for each tag set."""
        return {name: choices.column(states, table) for name, choices in self._choices.items()}

    def cover(self, tags: Sequence[str], tagset: str) -> bool:
        """Whether a corpus's `tags` are plainly of this tag set, though a few may be new."""
        own = {EMPTY, *self.columns[tagset]} if tagset in self.columns else set()
        return sum(tag in own for tag in tags) >= LEAST_COVER * len(tags)

    def matching(self, tags: str | Iterable[str], tagset: str | None) -> Allowed:
        """Return the states that have any of `tags`. A tag that the model lacks is an error."""
        column = self.column(tagset)
        wanted = set(tags) if isinstance(tags, Iterable) and not isinstance(tags, str) else {tags}
        if not wanted or not wanted.issubset(column):
            stray = sorted(map(repr, wanted.difference(column)))
            fault = f"the model has no tag {stray[0]}" if stray else "no tag is allowed"
            raise InputError(f"{fault}. Choose from {' '.join(sorted(set(column)))}")
        return tuple(state for state, tag in enumerate(column) if tag in wanted)

    def agreeing(self, tags: Mapping[str, str]) -> Allowed | None:
        """Return the states that agree with a word's tags, or None if those say nothing.

        `tags` is by tag set, with the most specific first. A gap says nothing, and nor does a tag
        that the model lacks, or that it has never seen with an earlier one.
        """
        states: Sequence[int] = range(len(self))
        for name, tag in tags.items():
            if tag != EMPTY:
                states = [state for state in states if self.columns[name][state] == tag] or states
        return None if len(states) == len(self) else tuple(states)

    @cached_property
    def tag_numbers(self) -> NDArray[np.int32]:
        """(state, column): a number for each tag, the same in all states that share the tag.

        Tags are numbered as they first appear, so added states leave the numbers as they were.
        """
        numbers: dict[tuple[int, str], int] = {}
        rows = [
            [numbers.setdefault(tag, len(numbers)) for tag in enumerate(row)] for row in self.rows()
        ]
        return np.array(rows, dtype=np.int32)

    @cached_property
    def verbs(self) -> list[bool]:
        """Which states are verbs or govern one, going by the names that treebanks give them."""
        return [
            any(tag[0] in "Vv" or tag in ("AUX", "MD", "TO") for tag in row) for row in self.rows()
        ]


def _is_empty_xpos_a_tag(
    named: Mapping[Label, dict[str, str]], counts: Mapping[Label, int]
) -> bool:
    """Whether a corpus leaves XPOS empty by convention, as Turkish BOUN does for plain nouns.

    Gaps fall on all parts of speech alike. So it is a convention if one common part of speech
    mostly has no XPOS, while another nearly always has one.
    """
    words: Counter[str] = Counter()
    empty: Counter[str] = Counter()
    for label, tags in named.items():
        if len(tags) == len(TAGSETS) and tags["upos"] != EMPTY:
            words[tags["upos"]] += counts[label]
            empty[tags["upos"]] += counts[label] * (tags["xpos"] == EMPTY)
    shares = [empty[tag] / count for tag, count in words.items() if count > 0.05 * words.total()]
    return max(shares, default=0) > 0.8 and min(shares) < 0.05


def check_tagset(tagset: str | None) -> None:
    if tagset not in (None, *TAGSETS):
        raise InputError(f"tagset is {tagset!r}. Choose from {', '.join(TAGSETS)}.")


def name_tags(labels: Iterable[Label], tagset: str | None) -> dict[Label, dict[str, str]]:
    """Each label's tags by name, in the tag sets that all labels have and `tagset` allows."""
    labels = list(labels)
    check_tagset(tagset)
    if not labels:
        raise InputError("there are no tagged words to train on. Check the corpus.")
    plain = {label for label in labels if isinstance(label, str)}
    if not all(tag.strip() for tag in plain) or plain == {EMPTY}:
        raise InputError("some words have an empty tag. Give every word a tag.")
    if broken := [tag for tag in plain if tag.splitlines() != [tag] or "\t" in tag]:
        raise InputError(f"the tag {broken[0]!r} has a tab or a line break. Strip the tags.")
    kind = "upos" if plain - {EMPTY} <= UNIVERSAL_TAGS and tagset != "xpos" else "xpos"
    named = {
        label: {kind: label}
        if isinstance(label, str)
        else {name: tag for name, tag in zip(TAGSETS, label, strict=True) if tag}
        for label in labels
    }
    shared = [
        name
        for name in TAGSETS
        if tagset in (None, name) and all(name in tags for tags in named.values())
    ]
    if not shared:
        raise InputError(
            f"not every sentence has {tagset} tags. Leave out the tag set, or train on "
            "CoNLL-U files that fill that column."
            if tagset
            else "some sentences have only XPOS tags and others only UPOS. Train on one kind."
        )
    return {label: {name: tags[name] for name in shared} for label, tags in named.items()}
