"""The tokenizer: text in, sentences of words with their offsets out."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import compress, count
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np

from tagger.columns import Memo
from tagger.document import MAX_TOKEN_LENGTH, Document, Positions
from tagger.storage.part import Part
from tagger.text import given
from tagger.text.compounds import Compounds
from tagger.text.conventions import Conventions
from tagger.text.pieces import pieces
from tagger.text.rules import Rules, document_of
from tagger.words.orthography import Orthography

if TYPE_CHECKING:  # a model that cuts by rule starts sooner without these modules
    from tagger.text.learned.corrections import Corrections

VERSION = 1
BLANK_LINE = "\n\n"
ENGLISH_FIT = 0.97  # of a treebank's words: English keeps its rules if they find so many
UNMARKED_SENTENCE = 200  # Given tokens that cannot show their sentences are cut about this often.


class Texts(NamedTuple):
    """Many texts, joined by blank lines and cut as one."""

    document: Document
    first_sentences: Positions
    """(texts + 1,): text i has the sentences from `first_sentences[i]` up to the next entry."""
    starts: Positions
    """(texts,): where each text begins in `document.text`."""


class Tokenizer:
    """Cuts text as one treebank does. It is read-only, so threads can share it."""

    def __init__(
        self,
        conventions: Conventions,
        corrections: "Corrections | None" = None,
        orthography: Orthography | None = None,
    ) -> None:
        self.conventions = conventions
        self.orthography = orthography or Orthography()
        self._corrections = corrections
        self._rules = Rules(conventions)
        self._compounds = Compounds(conventions.compounds) if conventions.compounds else None
        self._fused = {word.replace("|", "") for word in conventions.fused}
        self._contractions = Memo(self._contraction)
        self._spellings = Memo(partial(self.orthography.spelling, knows=lambda _: False))

    def __reduce__(self) -> tuple[Callable[[Part], Self], tuple[Part]]:
        return self.load, (self.saved(),)

    @property
    def is_learned(self) -> bool:
        """Whether it corrects the rules with what it learned from a treebank's running text."""
        return self._corrections is not None

    @classmethod
    def train(cls, word_counts: Mapping[str, int], documents: Sequence[Document] = ()) -> Self:
        """Learn from how often each normalized word was seen, and from the documents' text."""
        from tagger.words.alphabets import learn_orthography

        by_rule = cls(Conventions.learn(word_counts), None, learn_orthography(word_counts))
        return by_rule._corrected(word_counts, documents, None)

    def continued(self, word_counts: Mapping[str, int], documents: Sequence[Document] = ()) -> Self:
        """Return this tokenizer after it has learned from a further corpus, as `train` does."""
        conventions = self.conventions.continued(word_counts)
        extended = type(self)(conventions, self._corrections, self.orthography)
        return extended._corrected(word_counts, documents, self.conventions)

    def _corrected(
        self,
        word_counts: Mapping[str, int],
        documents: Sequence[Document],
        start: Conventions | None,
    ) -> Self:
        """Train the corrections on the documents that have text, and keep them if they help."""
        documents = list(filter(_has_text, documents))
        is_english = self.conventions.is_english and not self.is_learned
        if not documents or (is_english and self._share_found(documents) >= ENGLISH_FIT):
            return self
        from tagger.text.learned.corrections import Corrections

        conventions_of = Conventions.learn if start is None else start.continued
        corrections = Corrections.train(word_counts, documents, conventions_of, self._corrections)
        # Compounds and the English rules are given up only for better tokens.
        has_better_rules = self.conventions.compounds or (is_english and start is not None)
        helps = corrections.corrects_tokens if has_better_rules else corrections.corrects_anything
        if not (helps or self.is_learned):
            return self
        conventions = self.conventions._replace(compounds=frozenset())
        return type(self)(conventions, corrections, self.orthography)

    def saved(self) -> Part:
        """All that decides this tokenizer's answers."""
        learned = self._corrections.saved() if self._corrections else Part({})
        fields = {"conventions": self.conventions.to_json(), "learned": learned.fields}
        fields["orthography"] = self.orthography.to_json()
        return Part(fields, learned.arrays, VERSION)

    @classmethod
    def load(cls, part: Part) -> Self:
        """The inverse of `saved`."""
        part.expect("tokenizer", VERSION)
        conventions = Conventions.from_json(part.fields["conventions"])
        orthography = Orthography.from_json(part.fields.get("orthography", {}))
        if not (part.fields.get("learned") or part.arrays):
            return cls(conventions, None, orthography)
        from tagger.text.learned.corrections import Corrections

        corrections = Corrections.load(Part(part.fields["learned"], part.arrays))
        return cls(conventions, corrections, orthography)

    def with_abbreviations(self, words: Iterable[str]) -> Self:
        """A copy that also knows these abbreviations, written with or without their last stop."""
        conventions = self.conventions.with_abbreviations(words)
        return type(self)(conventions, self._corrections, self.orthography)

    def split(self, text: str) -> Document:
        """Cut running prose. A blank line ends a sentence; a single line break does not."""
        return self.orthography.cut(text, self._split)

    def split_lines(self, text: str) -> Document:
        """Cut text in which each line that is not blank is one sentence."""
        return self.orthography.cut(text, partial(self._split, by_line=True))

    def split_texts(self, texts: Sequence[str]) -> Texts:
        """Cut many short texts in one pass, each as `split` would cut it alone."""
        document = self.split(BLANK_LINE.join(texts))
        assert document.starts is not None
        bounds = np.zeros(len(texts) + 1, np.int64)
        np.cumsum(np.fromiter(map(len, texts), np.int64) + len(BLANK_LINE), out=bounds[1:])
        sentence_starts = document.starts[document.offsets[:-1]]
        return Texts(document, np.searchsorted(sentence_starts, bounds), bounds[:-1])

    def pieces(self, chunks: Iterable[str]) -> Iterator[str]:
        """Cut a stream anew, so that splitting each piece alone equals splitting the whole.

        The pieces join up to the input. A paragraph is yielded as soon as its blank line arrives,
        and memory stays bounded even if none ever does.
        """
        return pieces(chunks, self.split)

    def with_sentences(self, document: Document) -> Document:
        """Return a document of given tokens, with each of its sentences cut further as prose is."""
        text, ends = given.as_prose(document)
        found = self.split(text)
        assert found.ends is not None
        sentence_ends = found.ends[found.offsets[1:] - 1]
        limits = 1 + np.flatnonzero(np.isin(ends, sentence_ends))
        if self.conventions.is_english:
            limits = np.append(limits, given.before_openers(document, self.conventions))
        elif self._corrections and self._corrections.boundaries.unspaced.count:
            # Only a space marks the end of a Thai sentence, and the tokens have lost their spaces.
            limits = limits[np.unique(limits // UNMARKED_SENTENCE, return_index=True)[1]]
        added = np.setdiff1d(limits, document.offsets)
        return document.replace(offsets=np.sort(np.append(document.offsets, added)))

    def multiwords(self, document: Document) -> dict[int, list[str]]:
        """Return the words of each given token that is several, such as `au`, by its position."""
        if not (self._corrections and self._corrections.multiwords):
            parts = self._contractions.values(document.forms)
            return {at: list(parts[at]) for at in compress(count(), parts)}
        words = self._spellings.values(document.forms)
        return self._corrections.split_multiwords(*given.as_segmentation(document, words))

    def _contraction(self, token: str) -> list[str]:
        """Return the words of a token such as `don't`, or none."""
        if "'" not in token and "’" not in token and token.lower() not in self._fused:
            return []
        found = self.split(token[:MAX_TOKEN_LENGTH])
        return found.words if found.ranges.tolist() == [[0, len(found.forms)]] else []

    def _split(self, text: str, by_line: bool = False) -> Document:
        tokens = self._rules.cut(text, by_line)
        if self._corrections:
            return self._corrections.apply(text, tokens, by_line)
        return document_of(text, self._compounds.join(text, tokens) if self._compounds else tokens)

    def _share_found(self, documents: Sequence[Document]) -> float:
        """The share of the documents' words that this tokenizer finds."""
        found = 0
        for document in documents:
            found += np.isin(
                _span_keys(document), _span_keys(self.split(document.text or ""))
            ).sum()
        return found / sum(len(document.words) for document in documents)


def _has_text(document: Document) -> bool:
    """Whether each word has a place in the text. One that is only white space has none."""
    if not (document.text and document.words) or document.starts is None or document.ends is None:
        return False
    return bool((document.starts < document.ends).all())


def _span_keys(document: Document) -> Positions:
    assert document.starts is not None and document.ends is not None
    return document.starts << 32 | document.ends
