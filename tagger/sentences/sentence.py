"""One sentence of a corpus, which its user may edit."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from tagger.document import EMPTY, TAGSETS
from tagger.sentences.excerpt import Excerpt, Heading, Multiword


class Sentence(list[tuple[str, str]]):
    """A corpus sentence: a list of (word, tag), with whatever else its file recorded.

    The pairs may be edited. The other fields stay as they were read, and `up_to_date` brings
    them into line.
    """

    tagsets: Mapping[str, Sequence[str]] = {}
    """From CoNLL-U, the filled tag columns that were asked for. The pairs hold the first."""
    morphology: Mapping[str, Sequence[str]] = {}
    """Each word's "feats" and "lemma", if the corpus has them."""
    multiwords: Sequence[Multiword] = ()
    spaces: Sequence[bool] | None = None
    """Whether a space follows each word, if the corpus records that."""
    text: str | None = None
    """The sentence as it was written."""
    document: str | None = None
    """The same name for all sentences of one document."""
    starts_paragraph: bool = False
    file: str | None = None
    line: int | None = None
    """The line of `file` that the sentence begins on."""
    lines: Sequence[int] | None = None
    """The line of each word, in the formats that have a word on each."""
    _as_read: list[tuple[str, str]] | None = None

    @property
    def heading(self) -> Heading:
        """The fields that speak of the sentence as a whole."""
        return Heading(self.file, self.line, self.document, self.starts_paragraph, self.text)

    @property
    def is_as_read(self) -> bool:
        """Whether the pairs are known to be those of the file."""
        return self._as_read == self

    def up_to_date(self) -> "Sentence":
        """This sentence, or if its pairs were edited, a copy whose other fields fit them.

        A new word has EMPTY in every column but that of the pairs.
        """
        before = self._as_read
        has_fields = self.tagsets or self.morphology or self.lines is not None
        if before is None or not has_fields or self.is_as_read:
            return self
        origins = _origins(before, self)

        def carried(column: Sequence[str]) -> list[str]:
            return [EMPTY if origin is None else column[origin] for origin in origins]

        fresh = Sentence(self)
        vars(fresh).update(vars(self), _as_read=None)
        fresh.tagsets = {name: carried(column) for name, column in self.tagsets.items()}
        if self.tagsets:
            fresh.tagsets[next(iter(self.tagsets))] = [tag for _, tag in self]
        fresh.morphology = {name: carried(column) for name, column in self.morphology.items()}
        for position, ((word, _), origin) in enumerate(zip(self, origins, strict=True)):
            is_other = origin is not None and word.lower() != before[origin][0].lower()
            if is_other and "lemma" in fresh.morphology:
                fresh.morphology["lemma"][position] = EMPTY
        if self.lines is not None:
            fresh.lines = [self.lines[origin or 0] for origin in origins]

        # A multiword token stays one only if its words are unchanged. Otherwise they stand apart.
        spaces, fresh.multiwords = list(self.spaces or ()), []
        for first, stop, form in self.multiwords:
            start = origins.index(first) if first in origins else len(self)
            end = start + stop - first
            if _words(self[start:end]) == _words(before[first:stop]):
                fresh.multiwords.append(Multiword(start, end, form))
            elif spaces:
                spaces[first : stop - 1] = [True] * (stop - first - 1)
        if spaces:
            fresh.spaces = [origin is None or spaces[origin] for origin in origins]
        return fresh


def sentences_of(excerpt: Excerpt) -> Iterator[Sentence]:
    """Cut an excerpt into sentences that each stand alone."""
    columns = excerpt.columns
    pairs = list(zip(excerpt.words, excerpt.tags, strict=True))
    tagsets = [name for name in TAGSETS if name in columns]
    morphology = [name for name in ("feats", "lemma") if name in columns]
    waiting = list(reversed(excerpt.multiwords))
    for (start, end), heading in zip(
        pairwise(excerpt.offsets.tolist()), excerpt.headings, strict=True
    ):
        sentence = Sentence(pairs[start:end])
        sentence.file, sentence.line, sentence.document = heading[:3]
        sentence.starts_paragraph, sentence.text = heading[3:]
        if excerpt.lines is not None:
            sentence.lines = excerpt.lines[start:end]
        sentence._as_read = pairs[start:end]
        if tagsets or morphology:
            sentence.tagsets = {name: columns[name][start:end] for name in tagsets}
            sentence.morphology = {name: columns[name][start:end] for name in morphology}
        if excerpt.spaces is not None:
            sentence.spaces = excerpt.spaces[start:end]
        while waiting and waiting[-1].first < end:
            first, stop, form = waiting.pop()
            token = Multiword(first - start, stop - start, form)
            sentence.multiwords = [*sentence.multiwords, token]
        yield sentence


def _origins(before: list[tuple[str, str]], after: list[tuple[str, str]]) -> list[int | None]:
    """Where each pair was before the edits. It is the same pair if its word or its tag is."""
    from difflib import SequenceMatcher  # few corpora are edited, and start-up must be quick

    origins: list[int | None] = [None] * len(after)
    changes = SequenceMatcher(None, _words(before), _words(after), autojunk=False).get_opcodes()
    for change, start, end, new_start, new_end in changes:
        if end - start == new_end - new_start:
            for old, new in zip(range(start, end), range(new_start, new_end), strict=True):
                if change == "equal" or before[old][1] == after[new][1]:
                    origins[new] = old
    return origins


def _words(pairs: list[tuple[str, str]]) -> list[str]:
    return [word for word, _ in pairs]
