"""A corpus in memory, and one that stays in its files."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from tagger.document import EMPTY, TAGSETS
from tagger.sentences.excerpt import Excerpt
from tagger.sentences.gathering import PLAIN_TAGS, excerpts_of
from tagger.sentences.sentence import Sentence, sentences_of


class Summary(NamedTuple):
    """What was read, so that its user can see whether that is what they meant."""

    files: int
    sentences: int
    tokens: int
    tags: dict[str, int]
    """How many different tags each tag column has."""

    def __str__(self) -> str:
        tags = " and ".join(
            _counted(count, "tag" if name == PLAIN_TAGS else f"{name.upper()} tag")
            for name, count in self.tags.items()
        )
        sizes = zip(self[:3], ("file", "sentence", "token"), strict=True)
        return ", ".join([*(_counted(*size) for size in sizes), tags or "0 tags"])


class Corpus(list[Sentence]):
    """Tagged sentences, and where they came from."""

    def __init__(
        self, sentences: Iterable[Sentence] = (), name: str = "", licence: str | None = None
    ) -> None:
        super().__init__(sentences)
        self.name = name
        self.licence = licence

    def summary(self) -> Summary:
        """Count the files, sentences, tokens and tags."""
        tally = _Tally()
        for excerpt in excerpts_of(self):
            tally.add(excerpt)
        return tally.summary()


class CorpusStream:
    """A corpus that is read from its files each time it is iterated."""

    def __init__(
        self, name: str, licence: str | None, read: Callable[[], Iterable[Excerpt]]
    ) -> None:
        self.name = name
        """The source, or the files that were taken if it is a folder of splits."""
        self.licence = licence
        self._read = read
        self._summary: Summary | None = None

    def __iter__(self) -> Iterator[Sentence]:
        return chain.from_iterable(map(sentences_of, self.excerpts()))

    def __repr__(self) -> str:
        return f"CorpusStream({self.name!r})"

    def excerpts(self) -> Iterator[Excerpt]:
        """Read the files, without making a list for each sentence."""
        tally = _Tally()
        for excerpt in self._read():
            tally.add(excerpt)
            yield excerpt
        self._summary = tally.summary()

    def summary(self) -> Summary:
        """What the last whole pass found. If there has been none, this makes one."""
        if self._summary is None:
            for _ in self.excerpts():
                pass
        assert self._summary is not None
        return self._summary


class _Tally:
    def __init__(self) -> None:
        self.files: set[str | None] = set()
        self.sentences = self.tokens = 0
        self.tags: dict[str, set[str]] = {}

    def add(self, excerpt: Excerpt) -> None:
        self.files.update(heading.file for heading in excerpt.headings)
        self.sentences += len(excerpt.headings)
        self.tokens += len(excerpt.words)
        for name, column in excerpt.columns.items():
            if name in (*TAGSETS, PLAIN_TAGS):
                self.tags.setdefault(name, set()).update(column)

    def summary(self) -> Summary:
        tags = {name: len(found - {EMPTY}) for name, found in self.tags.items()}
        return Summary(len(self.files - {None}), self.sentences, self.tokens, tags)


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
