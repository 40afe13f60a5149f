"""The part of a model that gives lemmas."""

from collections.abc import Iterable
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from tagger.columns import Column, Table
from tagger.document import EMPTY, Document
from tagger.morphology.cache import RecordCache
from tagger.morphology.inputs import TagColumns, has_letters, hashed_weights, with_column
from tagger.morphology.lemmas.candidates import LemmaChooser
from tagger.morphology.lemmas.edits import Edits
from tagger.morphology.lemmas.homographs import Homograph, cues_at
from tagger.morphology.lemmas.ranking import RankingModel
from tagger.morphology.lemmas.spelling import best_spelling, is_address
from tagger.morphology.lemmas.table import LemmaTable
from tagger.morphology.lemmas.templates import DICTIONARY_TEMPLATES, TEMPLATES
from tagger.storage.part import Part, require
from tagger.words.capitals import has_dotless_i
from tagger.words.dictionary import Dictionary

VERSION = 2


class LemmaRules(NamedTuple):
    """The saved settings of a lemmatizer. The defaults are those of the first version."""

    reads_feats: bool
    reads_dictionary: bool = False
    keeps_signs: bool = False
    """Whether a new word without letters, such as a number or a mark, is its own lemma."""


class Lemmatizer:
    """Gives each word the lemma that it had with the same labels, or else its best candidate."""

    def __init__(
        self,
        columns: TagColumns,
        rules: LemmaRules,
        table: LemmaTable,
        edits: Edits,
        homographs: dict[tuple[str, str, str, str], Homograph],
        weights: NDArray[np.int8],
        dictionary: Dictionary | None,
    ) -> None:
        self._columns, self._rules, self._table, self._edits = columns, rules, table, edits
        self._homographs, self._weights = homographs, hashed_weights(weights, 1)
        templates = DICTIONARY_TEMPLATES + TEMPLATES if rules.reads_dictionary else TEMPLATES
        model = RankingModel(self._weights, templates)
        self._chooser = LemmaChooser(
            model, table, edits, dictionary if rules.reads_dictionary else None
        )
        self._cache = RecordCache()
        self._has_dotless_i = "ı" in "".join(table.lemmas) and has_dotless_i(
            dict.fromkeys(table.lemmas, 1)
        )

    @classmethod
    def train(
        cls,
        documents: Iterable[Document],
        lexicon: Iterable[tuple[str, str, str]] = (),
        dictionary: Dictionary | None = None,
    ) -> Self | None:
        """Learn from the words that have lemmas, or return None if none has.

        `lexicon` has more (form, UPOS, lemma): a lemma as its own form, or an irregular form.
        It is evidence, and the documents show how far to trust it with each tag. An irregular form
        gets only a lemma that one of the two gives it, so list all that it has.
        """
        from tagger.morphology.lemmas import training  # Tagging does not wait for this import.

        documents = with_column(documents, "lemma")
        if not (columns := TagColumns.shared_by(documents)):
            return None
        reads_feats = any("feats" in document.coded for document in documents)
        gold = training.GoldLemmas(documents, columns, reads_feats)
        if not (entries := gold.entries()):
            return None
        arguments = (
            columns,
            LemmaRules(reads_feats, bool(dictionary), keeps_signs=True),
            LemmaTable.of(entries, training.lexicon_entries(lexicon)),
            training.edits_of(entries),
            gold.homographs(),
            np.zeros(training.weight_count(entries), np.int8),
            dictionary,
        )
        learner = cls(*arguments)
        training.fit(entries, learner._chooser, learner._weights)
        return cls(*arguments)  # It has the trained weights, without the optimizer and dropout.

    def predict(self, document: Document) -> Column:
        """Return each word's lemma, given the document's tags, and its FEATS if it has those."""
        columns = self._columns.read(document, self._rules.reads_feats)

        def decide(homograph: Homograph, at: int) -> str:
            return homograph.lemma(cues_at(columns, document.offsets, at))

        lemmas: Column = self._cache.column(columns, self._record, decide)
        return lemmas

    def saved(self) -> Part:
        fields = {
            **self._columns.fields(),
            **self._rules._asdict(),
            **self._edits._asdict(),
            "homographs": [[word, *homograph] for word, homograph in self._homographs.items()],
        }
        return Part(fields, self._table.arrays() | {"weights": self._weights.array}, VERSION)

    @classmethod
    def load(cls, part: Part, dictionary: Dictionary | None = None) -> Self:
        part.expect("lemmas", VERSION)
        fields = part.fields
        homographs = {tuple(word): Homograph.load(*rest) for word, *rest in fields["homographs"]}
        require(all(len(word) == 4 for word in homographs), "a homograph is malformed")
        return cls(
            TagColumns.load(fields),
            LemmaRules(**{name: fields[name] for name in LemmaRules._fields if name in fields}),
            LemmaTable.load(part),
            Edits.load(fields["endings"], fields["changes"]),
            homographs,
            part.array("weights", np.int8, None),
            dictionary,
        )

    def _record(self, table: Table, word: str, tag: str, fine: str, feats: str) -> int | Homograph:
        """Return the code of a word's lemma, or its decision list if that depends on context."""
        chooser, is_fixed = self._chooser, False
        if not (word.isascii() and word.isalpha()):
            word = best_spelling(word, chooser.knows)
            is_fixed = self._rules.keeps_signs and not has_letters(word) and not chooser.knows(word)
        if self._has_dotless_i and word[:1] == "I" and word[1:].islower() and tag != "PROPN":
            word = "ı" + word[1:]
        labelled = word, tag, self._columns.fine_tag(tag, fine), feats
        return self._homographs.get(labelled) or table.code(
            chooser.lemma(*labelled, is_fixed or is_address(word)).strip() or EMPTY
        )
