"""The tokenizer, which turns a text into sentences of words with their spans.

The rules cut first, following a treebank's `Conventions`, and any learned `Corrections` then mend
their cuts. *Given* tokens are those that the user has already cut.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np

from tagger.columns import Memo
from tagger.document import MAX_TOKEN_LENGTH, Document, Positions
from tagger.storage.part import Part, packed
from tagger.text import given
from tagger.text.conventions import Conventions
from tagger.text.pieces import pieces
from tagger.text.rules import Rules, document_of
from tagger.words.dictionary import Dictionary
from tagger.words.orthography import Orthography
from tagger.words.spelling import respell

if TYPE_CHECKING:  # A model that cuts by rule starts sooner without these modules.
    from tagger.text.learned.corrections import Corrections

VERSION = 1
BLANK_LINE = "\n\n"
ENGLISH_FIT = 0.97  # English keeps its rules if they find this share of a treebank's words.
UNMARKED_SENTENCE = 200  # Given tokens of a script such as Thai are cut about this often.

WordFrequencies = Mapping[str, int]
_NO_DICTIONARY = Dictionary()


class Texts(NamedTuple):
    """Many texts, joined by blank lines and cut as one."""

    document: Document
    first_sentences: Positions
    """(texts + 1,): text i has the sentences from `first_sentences[i]` up to the next entry."""
    starts: Positions
    """(texts,): where each text begins in `document.text`."""


@dataclass(eq=False, repr=False)
class Tokenizer:
    """Cuts text as one treebank does. It is never changed, so threads can share it."""

    conventions: Conventions
    corrections: "Corrections | None" = None
    orthography: Orthography = field(default_factory=Orthography)
    phrases: frozenset[str] = frozenset()
    """A user's entries that are kept as one token."""
    dictionary: Dictionary = _NO_DICTIONARY
    """The model's dictionary, which is evidence for multiword tokens. The model saves it."""

    def __post_init__(self) -> None:
        self._rules, self._phrases = Rules(self.conventions), None
        if self.phrases or self.conventions.compounds:
            from tagger.text.phrases import Phrases

            self._phrases = Phrases(self.phrases | self.conventions.compounds)
        self._fused = {word.replace("|", "") for word in self.conventions.fused}
        self._contractions = Memo(self._contraction)
        self._spelling = partial(self.orthography.spelling, knows=lambda _: False)
        self._spellings = Memo(self._spelling)

    def __reduce__(self) -> tuple[Callable[..., "Tokenizer"], tuple[Part, Part]]:
        return _unpickled, (self.saved(), self.dictionary.saved())

    @property
    def is_learned(self) -> bool:
        """Whether it corrects the rules with what it learned from a treebank's running text."""
        return self.corrections is not None

    def split(self, text: str) -> Document:
        """Cut running prose. A blank line ends a sentence, but a single line break does not."""
        return self.orthography.cut(text, self._split)

    def split_lines(self, text: str) -> Document:
        """Cut text in which each line that is not blank is one sentence."""
        return self.orthography.cut(text, partial(self._split, by_line=True))

    def _split(self, text: str, by_line: bool = False) -> Document:
        tokens, learned = self._rules.cut(text, by_line), self.corrections
        if learned:
            tokens = learned.boundaries.correct(text, tokens, learned.counts, by_line)
        if self._phrases:
            tokens = self._phrases.join(text, tokens)
        return document_of(text, tokens, learned.find_multiwords(text, tokens) if learned else ())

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
        limits = 1 + np.flatnonzero(np.isin(ends, found.ends[found.offsets[1:] - 1]))
        if self.conventions.is_english:
            limits = np.append(limits, given.before_openers(document, self.conventions))
        elif self.corrections and self.corrections.boundaries.unspaced.count:
            # Only a space marks the end of a Thai sentence, and the tokens have lost their spaces.
            limits = limits[np.unique(limits // UNMARKED_SENTENCE, return_index=True)[1]]
        added = np.setdiff1d(limits, document.offsets)
        return document.replace(offsets=np.sort(np.append(document.offsets, added)))

    def multiwords(self, document: Document) -> dict[int, list[str]]:
        """Return the words of each given token that is several, such as `au`, by its position."""
        if not (self.corrections and self.corrections.multiwords):
            places = self._contractions.positions(document.forms)
            parts = self._contractions.values(document.forms[np.array(places, np.int64)])
            return dict(zip(places, map(list, parts), strict=True))
        text, tokens = given.as_segmentation(document, self._spellings.values(document.forms))
        return {
            at: list(words.forms) for at, words in self.corrections.find_multiwords(text, tokens)
        }

    def _contraction(self, token: str) -> list[str] | None:
        """Return the words of a token such as `don't`, or None."""
        if "'" not in token and "’" not in token and token.lower() not in self._fused:
            return None
        found = self.split(token[:MAX_TOKEN_LENGTH])
        return found.words if found.ranges.tolist() == [[0, len(found.forms)]] else None

    def with_abbreviations(self, words: Iterable[str]) -> Self:
        """Return a copy that also knows these abbreviations, with or without their last stop."""
        return replace(self, conventions=self.conventions.with_abbreviations(words))

    def with_phrases(self, entries: Iterable[str]) -> Self:
        """Return a copy that keeps as one token each entry with a space or a hyphen inside it."""
        joined = [entry for entry in entries if " " in entry or "-" in entry]
        phrases = filter(re.compile(r"\S[ -]\S").search, map(respell, joined))
        if self.orthography.changes_words:
            phrases = filter(None, map(self._spelling, phrases))
        return replace(self, phrases=self.phrases.union(phrases)) if joined else self

    @classmethod
    def train(
        cls,
        word_counts: WordFrequencies,
        documents: Sequence[Document] = (),
        dictionary: Dictionary = _NO_DICTIONARY,
    ) -> Self:
        """Learn from how often each normalized word was seen, and from the documents' text."""
        from tagger.words.alphabets import learn_orthography

        by_rule = cls(
            Conventions.learn(word_counts),
            None,
            learn_orthography(word_counts),
            dictionary=dictionary,
        )
        return by_rule._corrected(word_counts, documents, None)

    def continued(
        self,
        word_counts: WordFrequencies,
        documents: Sequence[Document] = (),
        dictionary: Dictionary = _NO_DICTIONARY,
    ) -> Self:
        """Return this tokenizer after it has learned from a further corpus, as `train` does."""
        extended = replace(
            self,
            conventions=self.conventions.continued(word_counts),
            dictionary=dictionary or self.dictionary,
        )
        return extended._corrected(word_counts, documents, self.conventions)

    def _corrected(
        self, word_counts: WordFrequencies, documents: Sequence[Document], start: Conventions | None
    ) -> Self:
        """Train the corrections on the documents that have text, and keep them if they help."""
        documents = list(filter(_has_text, documents))
        is_english = self.conventions.is_english and not self.is_learned
        if not documents or (is_english and self._share_found(documents) >= ENGLISH_FIT):
            return self
        from tagger.text.learned.corrections import Corrections

        conventions_of = Conventions.learn if start is None else start.continued
        corrections = Corrections.train(
            word_counts, documents, conventions_of, self.corrections, self.dictionary
        )
        # Compounds, and the rules of an English model, are given up only for better tokens.
        has_good_rules = self.conventions.compounds or (is_english and start is not None)
        helps = corrections.corrects_tokens if has_good_rules else corrections.corrects_anything
        if not (helps or self.is_learned):
            return self
        conventions = self.conventions._replace(compounds=frozenset())
        return replace(self, conventions=conventions, corrections=corrections)

    def _share_found(self, documents: Sequence[Document]) -> float:
        """Return the share of the documents' words that this tokenizer finds."""
        found = [np.isin(_spans(each), _spans(self.split(each.text or ""))) for each in documents]
        return float(np.concatenate(found).mean())

    def saved(self) -> Part:
        """Return all that decides this tokenizer's answers."""
        learned = self.corrections.saved() if self.corrections else Part({})
        fields = {"conventions": self.conventions.to_json(), "learned": learned.fields}
        fields["orthography"] = self.orthography.to_json()
        phrases = {"phrases": packed(sorted(self.phrases))} if self.phrases else {}
        return Part(fields, {**learned.arrays, **phrases}, VERSION)

    @classmethod
    def load(cls, part: Part, dictionary: Dictionary = _NO_DICTIONARY) -> Self:
        """Check and rebuild what `saved` returned."""
        part.expect("tokenizer", VERSION)
        corrections = None
        if part.fields.get("learned") or part.arrays.keys() - {"phrases"}:
            from tagger.text.learned.corrections import Corrections

            corrections = Corrections.load(Part(part.fields["learned"], part.arrays), dictionary)
        return cls(
            Conventions.from_json(part.fields["conventions"]),
            corrections,
            Orthography.from_json(part.fields.get("orthography", {})),
            frozenset(part.strings("phrases") if "phrases" in part.arrays else ()),
            dictionary,
        )


def _unpickled(tokenizer: Part, dictionary: Part) -> Tokenizer:
    return Tokenizer.load(tokenizer, Dictionary.load(dictionary))


def _has_text(document: Document) -> bool:
    """Return whether each word has a place in the text. One that is only white space has none."""
    if not (document.text and document.forms) or document.starts is None or document.ends is None:
        return False
    return bool((document.starts < document.ends).all())


def _spans(document: Document) -> Positions:
    """Return the span of each word as one number."""
    assert document.starts is not None and document.ends is not None
    return document.starts << 32 | document.ends
