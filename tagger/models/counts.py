"""One streaming pass over tagged sentences, and the counts that it leaves."""

import itertools
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from tagger.document import MAX_TAGS, TAGSETS, UNIVERSAL_TAGS, Document
from tagger.errors import InputError
from tagger.models._words import directed, flatten, openings
from tagger.models.states import States
from tagger.progress import progress
from tagger.text import Conventions, normalize

Sentences = Iterable[Sequence[tuple[str, str]]]
Label = str | tuple[str | None, str | None]
"""A plain tag, or from CoNLL-U the (XPOS, UPOS) that were filled."""

CHUNK = 1000  # sentences


class Chunk(NamedTuple):
    """Some sentences, with the words as the models look them up."""

    batch: Document
    labels: list[Label]


class Counts:
    """What training needs to know of a corpus. The counts of its parts add up with `+`."""

    def __init__(self, sentences: Sentences = (), tagset: str | None = None) -> None:
        if tagset not in (None, *TAGSETS):
            raise InputError(f"tagset is {tagset!r}. Choose from {', '.join(TAGSETS)}.")
        self.tagset = tagset
        self.emissions: Counter[tuple[str, Label]] = Counter()
        self.openings: Counter[tuple[str, Label]] = Counter()
        """The emissions that begin a sentence, where a capital letter says little."""
        self.trigrams: Counter[tuple[Label | None, ...]] = Counter()
        """None is the sentence boundary, so these hold the starts and the ends too."""
        self.sentences: Counter[tuple[str, str | None]] = Counter()
        """By the corpus's name and licence, as are the tokens."""
        self.tokens: Counter[tuple[str, str | None]] = Counter()
        for _ in self.read(sentences):
            pass

    def __add__(self, other: "Counts") -> "Counts":
        total = Counts(tagset=self.tagset or other.tagset)
        for name in ("emissions", "openings", "trigrams", "sentences", "tokens"):
            setattr(total, name, getattr(self, name) + getattr(other, name))
        return total

    def __radd__(self, other: int) -> "Counts":  # so that sum() works
        return self if other == 0 else NotImplemented

    def read(self, sentences: Sentences) -> Iterator[Chunk]:
        """Count a corpus, and pass it on a chunk at a time."""
        if isinstance(sentences, str | bytes) or not isinstance(sentences, Iterable):
            raise InputError(
                f"expected sentences of (word, tag), not {sentences!r:.60}. "
                "Read a corpus with tagger.read_corpus first."
            )
        name = getattr(sentences, "name", "") or "given sentences"
        # Models get passed on, so they do not record the user's folders.
        short_name = ", ".join(Path(part).name or part for part in str(name).split(", "))
        source = short_name, getattr(sentences, "licence", None)
        numbered = enumerate(progress(sentences, "reading", " sentences"), 1)
        distinct: set[Label] = set()
        while group := list(itertools.islice(numbered, CHUNK)):
            columns = [_columns(sentence, f"{name}, sentence", n) for n, sentence in group]
            columns = [(words, labels) for words, labels in columns if words]
            batch = flatten([words for words, _ in columns])
            batch = batch._replace(words=directed(batch))
            labels = [label for _, labels in columns for label in labels]
            distinct.update(labels)
            if len(distinct) > MAX_TAGS:
                raise InputError(
                    f"{name} has more than {MAX_TAGS} different tags. "
                    "Check that each word comes before its tag."
                )
            self.emissions.update(zip(batch.words, labels, strict=True))
            self.openings.update((batch.words[at], labels[at]) for at in openings(batch))
            padded = [None, None, *(x for _, each in columns for x in (*each, None, None))]
            self.trigrams.update(zip(padded, padded[1:], padded[2:], strict=False))
            for label in distinct:  # the second boundary after a sentence belongs to the next one
                del self.trigrams[label, None, None]
            self.sentences[source] += len(columns)
            self.tokens[source] += len(labels)
            yield Chunk(batch, labels)

    def corpora(self) -> list[dict[str, Any]]:
        """What a model file says of its training data."""
        return [
            {
                "name": name,
                "sentences": count,
                "tokens": self.tokens[name, licence],
                "licence": licence,
            }
            for (name, licence), count in self.sentences.items()
        ]

    def conventions(self) -> Conventions:
        """How the corpus cuts text into words."""
        words: Counter[str] = Counter()
        for (word, _), count in self.emissions.items():
            words[normalize(word)] += count
        return Conventions.learn(words)

    def labels(self) -> dict[Label, dict[str, str]]:
        """Each label's tags, by the tag sets that every sentence has and `tagset` allows."""
        labels = {label for _, label in self.emissions}
        if not labels:
            raise InputError("there are no tagged words to train on. Check the corpus.")
        plain = {label for label in labels if isinstance(label, str)}
        if not all(tag.strip() for tag in plain) or plain == {"_"}:
            raise InputError("some words have an empty tag. Give every word a tag.")
        if broken := [tag for tag in plain if tag.splitlines() != [tag] or "\t" in tag]:
            raise InputError(f"the tag {broken[0]!r} has a tab or a line break. Strip the tags.")
        kind = "upos" if plain <= UNIVERSAL_TAGS and self.tagset != "xpos" else "xpos"
        named = {
            label: {kind: label}
            if isinstance(label, str)
            else {name: tag for name, tag in zip(TAGSETS, label, strict=True) if tag}
            for label in labels
        }
        shared = [
            name
            for name in TAGSETS
            if self.tagset in (None, name) and all(name in tags for tags in named.values())
        ]
        if not shared:
            raise InputError(
                f"not every sentence has {self.tagset} tags. Leave out the tag set, or train on "
                "CoNLL-U files that fill that column."
                if self.tagset
                else "some sentences have only XPOS tags and others only UPOS. Train on one kind."
            )
        return {label: {name: tags[name] for name in shared} for label, tags in named.items()}

    def states(self, inherited: States | None = None) -> tuple[States, dict[Label, int]]:
        """Any `inherited` states, then the corpus's, commonest first; and each label's state."""
        labels = self.labels()
        tagsets = list(next(iter(labels.values())))
        rows = inherited.rows() if inherited else []
        totals: Counter[tuple[str, ...]] = Counter()
        for (_, label), count in self.emissions.items():
            totals[tuple(labels[label].values())] += count
        rows += sorted(totals.keys() - rows, key=lambda row: (-totals[row], row))
        if len(rows) > MAX_TAGS:
            raise InputError(f"a model has at most {MAX_TAGS} tags, not {len(rows)}. Use fewer.")
        numbers = {row: state for state, row in enumerate(rows)}
        states = States(dict(zip(tagsets, zip(*rows, strict=True), strict=True)))
        return states, {label: numbers[tuple(tags.values())] for label, tags in labels.items()}


def _columns(sentence: Any, place: str, number: int) -> tuple[Sequence[str], Sequence[Label]]:
    """A sentence's words and labels."""
    try:
        pairs = list(sentence)
        words, tags = zip(*pairs, strict=True) if pairs else ((), ())
        "".join(words + tags).encode()  # fails unless all are strings that can be saved
        if not all(issubclass(kind, tuple | list | np.ndarray) for kind in set(map(type, pairs))):
            raise TypeError
    except (TypeError, ValueError):
        raise InputError(
            f"{place} {number}: expected a list of (word, tag) strings, not {sentence!r:.60}. "
            "Give a list of such lists."
        ) from None
    if filled := getattr(sentence, "tagsets", None):
        absent = [None] * len(words)
        return words, list(zip(*(filled.get(name, absent) for name in TAGSETS), strict=True))
    return words, tags
