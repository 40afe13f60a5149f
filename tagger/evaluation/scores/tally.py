"""Collecting a model's output beside the gold labels, and keeping little but arrays of numbers."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import compress, count, islice
from operator import ne

import numpy as np
from numpy.typing import NDArray

from tagger.document import EMPTY, MAX_TAGS, Document
from tagger.errors import InputError
from tagger.evaluation.scores.mistakes import Agreement, Mistakes
from tagger.evaluation.scores.morphology import DIFFERENCES
from tagger.evaluation.scores.result import MISSED, Evaluation
from tagger.evaluation.snippets import CorpusWords
from tagger.models import Tagger


class Tally:
    """Builds an `Evaluation`. `columns` are those of "feats" and "lemma" that are scored."""

    def __init__(self, model: Tagger, tagset: str, columns: Sequence[str]) -> None:
        self.size = 0
        """How many words there have been."""
        self._model, self._tagset = model, tagset
        self._word_numbers: defaultdict[str, int] = defaultdict(count().__next__)
        self._tag_numbers: defaultdict[str, int] = defaultdict(count(1).__next__, {EMPTY: 0})
        self._known_types = bytearray()
        self._words: list[NDArray[np.int32]] = []
        self._lengths: list[NDArray[np.int64]] = [np.zeros(1, np.int64)]
        self._scored: list[NDArray[np.bool_]] = []
        self._known: list[NDArray[np.bool_]] = []
        self._gold: list[NDArray[np.int16]] = []
        self._predicted: list[NDArray[np.int16]] = []
        self._probabilities: list[NDArray[np.float64]] = []
        self._wrong: Counter[str] = Counter()
        self._mistakes = {name: Mistakes() for name in columns}

    def change_model(self, model: Tagger) -> None:
        """What is added next comes from another model, which knows other words."""
        self._model = model
        self._known_types.clear()

    def add(
        self,
        gold: Document,
        predicted: Mapping[str, list[str]],
        probabilities: list[float] | None = None,
    ) -> None:
        """Record a piece of the corpus. The lists run parallel to its words."""
        words = _number(gold.words, self._word_numbers)
        gold_tags = _number(gold.tags, self._tag_numbers)
        tags = _number(predicted[self._tagset], self._tag_numbers)
        if len(self._tag_numbers) > MAX_TAGS + 2:  # The two more are EMPTY and MISSED.
            raise InputError(
                f"the corpus has more than {MAX_TAGS:,} different tags. "
                "Check that each word comes before its tag."
            )
        scored = gold_tags != self._tag_numbers[EMPTY]
        self._words.append(words)
        self._lengths.append(np.diff(gold.offsets))
        self._scored.append(scored)
        self._known.append(self._are_known(words[scored]))
        self._gold.append(gold_tags[scored].astype(np.int16))
        self._predicted.append(tags[scored].astype(np.int16))
        if probabilities is not None:
            self._probabilities.append(np.array(probabilities)[scored])
        blank = [EMPTY] * len(words)
        for name in self._mistakes:
            self._compare(name, gold.columns.get(name, blank), predicted.get(name, blank))
        self.size += len(words)

    def result(self) -> Evaluation:
        """Join the pieces."""
        gold, predicted = np.concatenate(self._gold), np.concatenate(self._predicted)
        if not gold.size:
            raise InputError(
                f"no word has a gold {self._tagset.upper()} tag, so there is nothing to score. "
                "Choose another --tagset."
            )
        offsets = np.concatenate(self._lengths).cumsum()
        agreements = {
            name: Agreement(self.size, self.size - self._wrong[name], mistakes)
            for name, mistakes in self._mistakes.items()
        }
        return Evaluation(
            tagset=self._tagset,
            tags=tuple(self._tag_numbers),
            text=CorpusWords(tuple(self._word_numbers), np.concatenate(self._words), offsets),
            scored=np.concatenate(self._scored),
            gold=gold,
            predicted=predicted,
            known=np.concatenate(self._known),
            probabilities=np.concatenate(self._probabilities) if self._probabilities else None,
            feats=agreements.get("feats"),
            lemmas=agreements.get("lemma"),
        ).with_sorted_tags()

    def _are_known(self, words: NDArray[np.int32]) -> NDArray[np.bool_]:
        """Ask the model about each new word type. Those are the last that were numbered."""
        new = len(self._word_numbers) - len(self._known_types)
        latest = list(islice(reversed(self._word_numbers), new))
        self._known_types.extend(map(self._model.knows, reversed(latest)))
        return np.frombuffer(self._known_types, bool)[words]

    def _compare(self, name: str, gold: list[str], predicted: list[str]) -> None:
        for index in compress(count(), map(ne, gold, predicted)):
            if predicted[index] == MISSED:
                self._wrong[name] += 1
            elif differences := DIFFERENCES[name](gold[index], predicted[index]):
                self._wrong[name] += 1
                for pair in differences:
                    self._mistakes[name].add(*pair, self.size + index, self.size + index + 1)


def _number(names: list[str], numbers: defaultdict[str, int]) -> NDArray[np.int32]:
    return np.fromiter(map(numbers.__getitem__, names), np.int32, len(names))
