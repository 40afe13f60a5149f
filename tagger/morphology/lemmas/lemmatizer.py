"""The part of a model that gives lemmas."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from tagger.columns import Column, Table
from tagger.document import EMPTY, Document
from tagger.morphology.cache import RecordCache
from tagger.morphology.inputs import TagColumns, hashed_weights, is_plain, with_column
from tagger.morphology.lemmas.candidates import LemmaChooser
from tagger.morphology.lemmas.edits import Edits
from tagger.morphology.lemmas.homographs import Homograph, LabelledWord, cues_at
from tagger.morphology.lemmas.ranking import RankingModel
from tagger.morphology.lemmas.spelling import LONGEST_WORD, best_spelling, has_letters, is_address
from tagger.morphology.lemmas.table import LemmaTable
from tagger.morphology.lemmas.templates import DICTIONARY_TEMPLATES, TEMPLATES
from tagger.storage.part import Part, require
from tagger.words.capitals import has_dotless_i, lower_case
from tagger.words.dictionary import Dictionary

VERSION = 2


@dataclass(eq=False, repr=False)
class Lemmatizer:
    """Gives a word the lemma that it had with the same tags and FEATS, or its best candidate."""

    columns: TagColumns
    reads_feats: bool
    table: LemmaTable
    edits: Edits
    homographs: dict[LabelledWord, Homograph]
    weights: NDArray[np.int8]
    dictionary: Dictionary | None
    wants_real: bool = False
    """Whether edits of a dictionary word must give a lemma of the dictionary or the corpus."""
    corrections: dict[str, str] = field(default_factory=dict)
    """The lemmas of new words that a continued model got wrong, by "tag form" in lower case. They
    hold whatever the fine tag and FEATS."""
    keeps_signs: bool = True
    """Whether a new word without letters is its own lemma, and is not edited like any other."""

    def __post_init__(self) -> None:
        templates = DICTIONARY_TEMPLATES + TEMPLATES if self.dictionary else TEMPLATES
        model = RankingModel(hashed_weights(self.weights, 1), templates)
        self._chooser = LemmaChooser(
            model, self.table, self.edits, self.dictionary, self.wants_real
        )
        self._cache, lemmas = RecordCache(), self.table.lemmas
        self._has_dotless_i = "ı" in "".join(lemmas) and has_dotless_i(dict.fromkeys(lemmas, 1))

    @classmethod
    def train(
        cls,
        documents: Iterable[Document],
        lexicon: Iterable[tuple[str, str, str]] = (),
        dictionary: Dictionary | None = None,
        trusts_tags: bool = False,
    ) -> Self | None:
        """Learn from the words that have lemmas, or return None if none has.

        `lexicon` has further (form, UPOS, lemma), each a lemma as its own form or an irregular
        form. Training learns how far to trust it with each tag. An irregular form gets only a lemma
        that the lexicon or the documents give it, so list all its lemmas.

        Training imitates a tagger's errors, unless it `trusts_tags`.
        """
        from tagger.morphology.lemmas import training  # Tagging does not wait for this import.

        documents = with_column(documents, "lemma")
        if not (columns := TagColumns.shared_by(documents)):
            return None
        reads_feats = any("feats" in document.coded for document in documents)
        gold = training.GoldLemmas(documents, columns, reads_feats)
        if not (entries := gold.entries()):
            return None
        table = LemmaTable.of(entries, training.lexicon_entries(lexicon))
        weights = np.zeros(training.weight_count(entries), np.int8)
        edits = training.edits_of(entries, len(entries))
        homographs, wants_real = gold.homographs({}), training.has_real_lemmas(entries, dictionary)
        learner = cls(
            columns, reads_feats, table, edits, homographs, weights, dictionary, wants_real
        )
        training.fit(entries, learner._chooser, len(entries), trusts_tags)
        # The copy has the weights, without the optimizer and dropout.
        return replace(learner, keeps_signs=training.keeps_signs(entries))

    def continued(
        self, documents: Iterable[Document], dictionary: Dictionary | None = None
    ) -> Self:
        """Return a lemmatizer that has also learned from these documents, whose lemmas win."""
        from tagger.morphology.lemmas import training

        gold = training.GoldLemmas(with_column(documents, "lemma"), self.columns, self.reads_feats)
        if not (entries := gold.entries()):
            return self
        corrections = training.corrections(entries, self._chooser, self.corrections)
        table = self.table.updated(entries)
        total = int(np.count_nonzero(table.spellings))
        learner = replace(
            self,
            table=table,
            edits=self.edits.joined(training.edits_of(entries, total)),
            homographs=gold.homographs(self.homographs),
            weights=self.weights.copy(),
            dictionary=dictionary or self.dictionary,
            corrections=self.corrections | corrections,
        )
        training.fit(entries, learner._chooser, total)
        return replace(learner)

    def predict(self, document: Document) -> Column:
        """Return each word's lemma, given the document's tags, and its FEATS if it has those."""
        columns = self.columns.read(document, self.reads_feats)

        def decide(homograph: Homograph, at: int) -> str:
            return homograph.lemma(cues_at(columns, document.offsets, at))

        lemmas: Column = self._cache.column(columns, self._record, decide)
        return lemmas

    def saved(self) -> Part:
        fields = {
            **self.columns.fields(),
            **self.edits._asdict(),
            "homographs": [[word, *homograph] for word, homograph in self.homographs.items()],
            "reads_feats": self.reads_feats,
            "reads_dictionary": bool(self.dictionary),
            "wants_real": self.wants_real,
            "corrections": self.corrections,
            "keeps_signs": self.keeps_signs,
        }
        return Part(fields, self.table.arrays() | {"weights": self.weights}, VERSION)

    @classmethod
    def load(cls, part: Part, dictionary: Dictionary | None = None) -> Self:
        part.expect("lemmas", VERSION)
        fields = part.fields
        homographs = {tuple(word): Homograph.load(*rest) for word, *rest in fields["homographs"]}
        require(all(len(word) == 4 for word in homographs), "a homograph is malformed")
        corrections = fields.get("corrections", {})
        require(all(type(lemma) is str for lemma in corrections.values()), "a bad correction")
        return cls(
            TagColumns.load(fields),
            fields["reads_feats"],
            LemmaTable.load(part),
            Edits.load(fields["endings"], fields["changes"]),
            homographs,
            part.array("weights", np.int8, None),
            dictionary if fields.get("reads_dictionary") else None,
            bool(fields.get("wants_real")),
            corrections,
            fields.get("keeps_signs", False),
        )

    def _record(self, table: Table, word: str, tag: str, fine: str, feats: str) -> int | Homograph:
        """Return the code of a word's lemma, or its decision list if that depends on context."""
        chooser, fixed = self._chooser, None
        if not is_plain(word) or len(word) > LONGEST_WORD:
            word = best_spelling(word, chooser.knows)
            is_new_sign = self.keeps_signs and not has_letters(word) and not chooser.knows(word)
            fixed = word if is_new_sign or is_address(word) else None
        if self._has_dotless_i and word[:1] == "I" and word[1:].islower() and tag != "PROPN":
            word = "ı" + word[1:]
        if self.corrections:
            fixed = self.corrections.get(f"{tag} {lower_case(word)}", fixed)
        if fine == tag:
            fine = self.columns.fine_tag(tag, fine)
        if homograph := self.homographs.get((word, tag, fine, feats)):
            return homograph
        # An edit may leave a space or a zero-width non-joiner at either end.
        lemma = chooser.lemma(word, tag, fine, feats, fixed).strip("\u200c").strip()
        return table.code(lemma or EMPTY)
