"""The part of a model that gives lemmas."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from tagger.document import EMPTY, Document
from tagger.morphology._lemmas import Ranker, unsettled
from tagger.morphology._memo import Memo
from tagger.morphology._weights import Weights
from tagger.morphology.dictionary import Dictionary
from tagger.morphology.edits import Edits
from tagger.morphology.homographs import Homograph, Labelled
from tagger.morphology.words import (
    TAG_COLUMNS,
    checked_columns,
    distinct_fine_tag,
    is_wordlike,
    spelling,
    tag_columns,
)
from tagger.storage.part import Part, require
from tagger.words.capitals import has_dotless_i
from tagger.words.spelling import normalize, respell

VERSION = 2
RECORD_BYTES = 110


class Lemmatizer:
    """Gives each word the lemma that it had with the same labels, or else its best candidate."""

    def __init__(
        self,
        columns: list[str | None],
        dictionary: Dictionary,
        edits: Edits,
        homographs: dict[tuple[str, str, str, str], Homograph],
        weights: NDArray[np.int8],
        version: int = VERSION,
    ) -> None:
        self._version = version
        self._columns, self._dictionary, self._edits = columns, dictionary, edits
        self._homographs, self._weights = homographs, Weights(weights, 1)
        self._memo = Memo(RECORD_BYTES)

    @classmethod
    def train(
        cls, documents: Iterable[Document], lexicon: Iterable[tuple[str, str, str]] = ()
    ) -> Self | None:
        """Learn from the words that have lemmas, or return None if none has.

        `lexicon` has more (form, UPOS, lemma): a lemma as its own form, or an irregular form.
        It is evidence, and the documents show how far to trust it with each tag. An irregular form
        gets only a lemma that one of the two gives it, so list all that it has.
        """
        from tagger.morphology import lemma_training  # tagging starts sooner

        given = [
            document
            for document in documents
            if "lemma" in document.columns and not document.columns.keys().isdisjoint(TAG_COLUMNS)
        ]
        shared = set(TAG_COLUMNS).intersection(*(document.columns for document in given))
        if not shared:
            return None
        has_feats = any("feats" in document.columns for document in given)
        columns = [*tag_columns(shared), "feats" if has_feats else None]
        corpus = lemma_training.Corpus(given, columns)
        entries = corpus.entries()
        if not entries:
            return None
        dictionary = Dictionary.of(entries, lemma_training.lexicon_entries(lexicon))
        edits = lemma_training.edits_of(entries)
        weights = lemma_training.learn(entries, dictionary, edits)
        return cls(columns, dictionary, edits, corpus.homographs(), weights)

    def predict(self, document: Document) -> list[str]:
        """Each word's lemma, given the document's tags, and its FEATS if the model has those."""
        labelled = Labelled.of(document, self._columns)
        labels = [labelled.tags, labelled.fine, labelled.feats]
        lemmas = self._memo.look_up(document.words, labels, self._record)
        for at in unsettled(lemmas):
            lemmas[at] = lemmas[at].lemma(labelled.cues(at))
        return lemmas

    def saved(self) -> Part:
        fields = {
            "columns": self._columns[:2],
            "reads_feats": self._columns[2] is not None,
            "endings": self._edits.endings,
            "changes": self._edits.changes,
            "homographs": [[use, *homograph] for use, homograph in self._homographs.items()],
        }
        return Part(
            fields, self._dictionary.arrays() | {"weights": self._weights.array}, self._version
        )

    @classmethod
    def load(cls, part: Part) -> Self:
        part.expect("lemmas", VERSION)
        homographs = {
            tuple(use): Homograph.checked(usual, rules)
            for use, usual, rules in part.fields["homographs"]
        }
        require(all(len(use) == 4 for use in homographs), "a homograph is malformed")
        return cls(
            [
                *checked_columns(part.fields["columns"]),
                "feats" if part.fields["reads_feats"] else None,
            ],
            Dictionary.load(part),
            Edits.checked(part.fields["endings"], part.fields["changes"]),
            homographs,
            part.array("weights", np.int8, None),
            part.version,
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return self.load, (self.saved(),)

    @cached_property
    def _ranker(self) -> Ranker:
        """Its tables are built only if lemmas are asked for."""
        return Ranker(self._weights, self._dictionary, self._edits)

    @cached_property
    def _has_dotless_i(self) -> bool:
        return has_dotless_i(dict.fromkeys(self._dictionary.lemmas, 1))

    def _record(self, word: str, tag: str, fine: str, feats: str) -> str | Homograph:
        spelt = word
        if self._version > 1:
            fine = distinct_fine_tag(tag, fine)
        if not (word.isascii() and word.isalnum()):
            spelt, plainer = spelling(word), respell(word, self._ranker.knows)
            if plainer != spelt and not self._ranker.knows(spelt):
                is_new_word = plainer != normalize(word) and is_wordlike(plainer)
                spelt = plainer if is_new_word or self._ranker.knows(plainer) else spelt
        if spelt[:1] == "I" and spelt[1:].islower() and tag != "PROPN" and self._has_dotless_i:
            spelt = "ı" + spelt[1:]
        if self._version > 1 and not any(map(str.isalpha, spelt)) and not self._ranker.knows(spelt):
            return spelt.strip() or EMPTY
        homograph = self._homographs.get((spelt, tag, fine, feats))
        return homograph or self._ranker.lemma(spelt, tag, fine, feats).strip() or EMPTY
