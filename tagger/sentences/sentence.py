"""Converting between Documents and `Sentence`s, the lists of (word, tag) that users see."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any, cast

import numpy as np

from tagger.document import EMPTY, TAGSETS, Document
from tagger.errors import InputError
from tagger.sentences.building import PLAIN_TAGS, DocumentBuilder, names_of_sentences
from tagger.sentences.text import Multiword

Sentences = Iterable[Sequence[tuple[str, str]]]
"""A tagged corpus, as users give it."""


class Sentence(list[tuple[str, str]]):
    """A sentence of a corpus: a list of (word, tag), with whatever else its file recorded.

    The pairs may be edited. The other fields stay as they were read, and `up_to_date` brings
    them into line.
    """

    tagsets: Mapping[str, Sequence[str]] = {}
    """Each word's "xpos" and "upos", if the corpus names its tag sets. The pairs hold the first."""
    morphology: Mapping[str, Sequence[str]] = {}
    """Each word's "feats" and "lemma", if the corpus has them."""
    multiwords: Sequence[Multiword] = ()
    spaces: Sequence[bool] | None = None
    """Whether a space follows each word, if the corpus records that."""
    text: str | None = None
    """The sentence as it was written."""
    document: str | None = None
    """All sentences of one document have the same name here."""
    starts_paragraph: bool = False
    is_model_labelled: bool = False
    """Whether its file marks it as the work of a neural model."""
    file: str | None = None
    line: int | None = None
    """The line of `file` that the sentence begins on."""
    lines: Sequence[int] | None = None
    """The line of each word."""
    _as_read: list[tuple[str, str]] | None = None

    def up_to_date(self) -> "Sentence":
        """Return this sentence or, if its pairs were edited, a copy whose other fields fit them.

        A new word has a gap in every column but that of the pairs.
        """
        before = self._as_read
        if before is None or before == self:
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
        fresh._carry_spacing(before, origins)
        return fresh

    def _carry_spacing(self, before: list[tuple[str, str]], origins: list[int | None]) -> None:
        """Keep each multiword token whose words are unchanged. Other words now stand apart."""
        spaces, multiwords = list(self.spaces or ()), []
        for first, stop, form in self.multiwords:
            start = origins.index(first) if first in origins else len(self)
            end = start + stop - first
            if _words(self[start:end]) == _words(before[first:stop]):
                multiwords.append(Multiword(start, end, form))
            elif spaces:
                spaces[first : stop - 1] = [True] * (stop - first - 1)
        self.multiwords = multiwords
        if spaces:
            self.spaces = [origin is None or spaces[origin] for origin in origins]


def sentences_of(documents: Iterable[Document]) -> Iterator[Sentence]:
    """Cut the Documents of a corpus into sentences that each stand alone."""
    name = ""
    for document in documents:
        columns = document.columns
        pairs = list(zip(document.words, next(iter(columns.values())), strict=True))
        tagsets = [name for name in TAGSETS if name in columns]
        morphology = [name for name in ("feats", "lemma") if name in columns]
        lines = None if document.lines is None else document.lines.tolist()
        paragraphs = {mark.word for mark in document.marks if mark.kind == "paragraph"}
        files = names_of_sentences(document, "file")
        names = names_of_sentences(document, "document", earlier=name)
        sentences = []
        bounds = pairwise(document.offsets.tolist())
        for (start, end), file, name in zip(bounds, files, names, strict=True):
            sentence = Sentence(pairs[start:end])
            sentence._as_read = pairs[start:end]
            sentence.file, sentence.document = file or None, name or None
            sentence.starts_paragraph = start in paragraphs
            sentence.is_model_labelled = document.is_model_labelled
            if lines:
                sentence.line, sentence.lines = lines[start], lines[start:end]
            if tagsets or morphology:
                sentence.tagsets = {key: columns[key][start:end] for key in tagsets}
                sentence.morphology = {key: columns[key][start:end] for key in morphology}
            sentences.append(sentence)
        if document.text is not None:
            _add_spacing(sentences, document)
        yield from sentences


def _add_spacing(sentences: list[Sentence], document: Document) -> None:
    """Give the sentences of a Document their text, their spaces and their multiword tokens."""
    assert document.text is not None and document.starts is not None and document.ends is not None
    text, offsets = document.text, document.offsets.tolist()
    starts, ends = document.starts.tolist(), document.ends.tolist()
    spaces = (np.append(document.starts[1:], len(text)) > document.ends).tolist()
    for sentence, (first, stop) in zip(sentences, pairwise(offsets), strict=True):
        sentence.text, sentence.spaces = text[starts[first] : ends[stop - 1]], spaces[first:stop]
    numbers = document.offsets.searchsorted(document.ranges[:, 0], "right") - 1
    for number, (first, stop) in zip(numbers.tolist(), document.ranges.tolist(), strict=True):
        start, form = offsets[number], text[starts[first] : ends[stop - 1]]
        token = Multiword(first - start, stop - start, form)
        sentences[number].multiwords = [*sentences[number].multiwords, token]


def documents_of(sentences: Sentences, needs_text: bool = True) -> Iterator[Document]:
    """Return the sentences that have words, as their user left them, some thousand words at a time.

    Each Document has the columns that its own sentences have. Those are "xpos" and "upos", or else
    PLAIN_TAGS, and then "feats" and "lemma". A gap in a column is EMPTY. Rebuilding the text takes
    time, so a caller that has no use for it can say so.
    """
    if hasattr(sentences, "documents"):  # This is a corpus that is read straight from its files.
        return cast("Iterator[Document]", sentences.documents())
    if isinstance(sentences, str | bytes) or not isinstance(sentences, Iterable):
        raise InputError(
            f"expected sentences of (word, tag), not {sentences!r:.60}. "
            "Read a corpus with tagger.read_corpus first."
        )
    return _collected(sentences, getattr(sentences, "name", "") or "given sentences", needs_text)


def _collected(sentences: Sentences, corpus: str, needs_text: bool) -> Iterator[Document]:
    builder, recorded = DocumentBuilder(), None
    plain = Sentence()  # It supplies the default fields for an ordinary list.
    for number, given in enumerate(sentences, 1):
        words, tags = _words_and_tags(given, corpus, number)
        if not words:
            continue
        sentence = given.up_to_date() if isinstance(given, Sentence) else plain
        columns = _columns(sentence, tags, f"{corpus}, sentence {number}")
        # The sentences of one Document all record the same things.
        earlier = recorded
        recorded = (*columns, bool(sentence.spaces or sentence.text), not sentence.lines)
        is_same = recorded == earlier and sentence.is_model_labelled == builder.is_model_labelled
        if builder.is_full or not is_same:
            yield from builder.rest()
            builder.is_model_labelled = sentence.is_model_labelled
        builder.mark("file", sentence.file or "")
        builder.mark("document", sentence.document or "")
        if sentence.starts_paragraph:
            builder.mark("paragraph")
        spaced = sentence if needs_text else plain
        builder.add(
            words,
            columns,
            sentence.lines or (),
            multiwords=spaced.multiwords,
            spaces=spaced.spaces,
            text=spaced.text,
        )
    yield from builder.rest()


def _columns(sentence: Sentence, tags: Sequence[str], place: str) -> dict[str, Sequence[str]]:
    columns = {name: sentence.tagsets[name] for name in TAGSETS if name in sentence.tagsets}
    columns = {**(columns or {PLAIN_TAGS: tags}), **sentence.morphology}
    for name, values in columns.items():
        if len(values) != len(tags):
            raise InputError(
                f"{place}: it has {len(tags)} words, but {len(values)} values of {name}. "
                "Give each word one."
            )
    return columns


def _words_and_tags(sentence: Any, corpus: str, number: int) -> tuple[Sequence[str], Sequence[str]]:
    if isinstance(sentence, Sentence) and sentence._as_read == sentence:  # Its reader checked it.
        return [word for word, _ in sentence], [tag for _, tag in sentence]
    try:
        pairs = list(sentence)
        words, tags = zip(*pairs, strict=True) if pairs else ((), ())
        "".join(words + tags).encode()  # This fails unless all are strings that can be saved.
        if not all(issubclass(kind, tuple | list | np.ndarray) for kind in set(map(type, pairs))):
            raise TypeError
    except (TypeError, ValueError):
        raise InputError(
            f"{corpus}, sentence {number}: expected a list of (word, tag) strings, not "
            f'{sentence!r:.60}. Give a list of such lists, as in [[("Time", "NN")]].'
        ) from None
    return words, tags


def _origins(before: list[tuple[str, str]], after: list[tuple[str, str]]) -> list[int | None]:
    """Return each pair's index before the edits, or None. A pair must keep its word or its tag."""
    from difflib import SequenceMatcher  # Few corpora are edited, and start-up must be quick.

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
