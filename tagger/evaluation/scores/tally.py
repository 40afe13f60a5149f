"""Collecting a model's output beside the gold labels, and keeping little but arrays of numbers."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import count, islice

import numpy as np
from numpy.typing import NDArray

from tagger.columns import Column, Table, column_of
from tagger.document import EMPTY, MAX_TAGS, TAGSETS, Document, Strings
from tagger.errors import InputError
from tagger.evaluation.scores.mistakes import Agreement, FeatureErrors, Mistakes
from tagger.evaluation.scores.morphology import DIFFERENCES, scored_features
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
        self._number_words = _Numbering(self._word_numbers)
        self._number_tags = _Numbering(self._tag_numbers)
        self._known_types = bytearray()
        self._words: list[NDArray[np.int32]] = []
        self._lengths: list[NDArray[np.int64]] = [np.zeros(1, np.int64)]
        self._scored: list[NDArray[np.bool_]] = []
        self._known: list[NDArray[np.bool_]] = []
        self._gold: list[NDArray[np.int16]] = []
        self._predicted: list[NDArray[np.int16]] = []
        self._probabilities: list[NDArray[np.float64]] = []
        self._counts: dict[str, Counter[str]] = {name: Counter() for name in (tagset, *columns)}
        self._feature_pairs: Counter[tuple[str, str]] = Counter()
        self._mistakes = {name: Mistakes() for name in columns}

    def change_model(self, model: Tagger) -> None:
        """What is added next comes from another model, which knows other words."""
        self._model = model
        self._known_types.clear()

    def add(
        self,
        gold: Document,
        predicted: Mapping[str, Strings],
        probabilities: list[float] | None = None,
    ) -> None:
        """Record a piece of the corpus. The other arguments run parallel to its words."""
        table = gold.forms.table
        words, gold_tags = self._number_words(gold.forms), self._number_tags(gold.tag_column)
        tags = self._number_tags(column_of(predicted[self._tagset], table))
        if len(self._tag_numbers) > MAX_TAGS + 2:  # The two more are EMPTY and MISSED.
            raise InputError(
                f"the corpus has more than {MAX_TAGS:,} different tags. "
                "Check that each word comes before its tag."
            )
        scored = is_tagged = gold_tags != self._tag_numbers[EMPTY]
        for name in gold.coded.keys() & TAGSETS:
            is_tagged = is_tagged | ~gold.coded[name].equals(EMPTY)
        if self._tagset == "xpos" and self._model.labels.keeps_empty_xpos:
            # Here an empty XPOS is a tag like any other. Only an empty UPOS can show a gap.
            scored = is_tagged = is_tagged if "upos" in gold.coded else np.ones(len(words), bool)
        self._words.append(words)
        self._lengths.append(np.diff(gold.offsets))
        self._scored.append(scored)
        self._known.append(self._are_known(words[scored]))
        self._gold.append(gold_tags[scored].astype(np.int16))
        self._predicted.append(tags[scored].astype(np.int16))
        if probabilities is not None:
            self._probabilities.append(np.array(probabilities)[scored])
        is_missed = tags == self._tag_numbers.get(MISSED)
        self._counts[self._tagset]["unscored"] += int((~scored).sum())
        self._counts[self._tagset]["missed but unscored"] += int((is_missed & ~scored).sum())
        for name in self._mistakes:
            values = column_of(predicted.get(name, [EMPTY] * len(words)), table)
            self._compare(name, gold, values, is_tagged)
        self.size += len(words)

    def found_but_unscored(self, name: str) -> int:
        """Count the words that the tokenizer found, but that have no gold value in a column."""
        return self._counts[name]["unscored"] - self._counts[name]["missed but unscored"]

    def result(self) -> Evaluation:
        """Join the pieces."""
        gold, predicted = np.concatenate(self._gold), np.concatenate(self._predicted)
        if not gold.size:
            raise InputError(
                f"no word has a gold {self._tagset.upper()} tag, so there is nothing to score. "
                "Choose another --tagset."
            )
        offsets = np.concatenate(self._lengths).cumsum()
        return Evaluation(
            tagset=self._tagset,
            tags=tuple(self._tag_numbers),
            text=CorpusWords(tuple(self._word_numbers), np.concatenate(self._words), offsets),
            scored=np.concatenate(self._scored),
            gold=gold,
            predicted=predicted,
            known=np.concatenate(self._known),
            probabilities=np.concatenate(self._probabilities) if self._probabilities else None,
            feats=self._agreement("feats"),
            lemmas=self._agreement("lemma"),
        ).with_sorted_tags()

    def _are_known(self, words: NDArray[np.int32]) -> NDArray[np.bool_]:
        """Ask the model about each new word type. Those are the last that were numbered."""
        new = len(self._word_numbers) - len(self._known_types)
        latest = list(islice(reversed(self._word_numbers), new))
        self._known_types.extend(map(self._model.knows, reversed(latest)))
        return np.frombuffer(self._known_types, bool)[words]

    def _compare(
        self, name: str, gold: Document, predicted: Column, is_tagged: NDArray[np.bool_]
    ) -> None:
        """Score "feats" or "lemma". A word that nobody has annotated is left out."""
        column, counts = gold.coded.get(name), self._counts[name]
        if column is None:
            column = column_of([EMPTY] * len(predicted), predicted.table)
            is_tagged = np.zeros_like(is_tagged)
        is_gap = column.equals(EMPTY)
        is_left_out = is_gap & ~is_tagged
        counts["unscored"] += int(is_left_out.sum())
        counts["gaps"] += int((is_gap & is_tagged).sum()) if name == "lemma" else 0
        if name == "feats":
            self._feature_pairs.update(_pair_counts(column[~is_left_out], predicted[~is_left_out]))
        differing = np.flatnonzero(column.codes != predicted.codes)
        rows = zip(differing.tolist(), column[differing], predicted[differing], strict=True)
        for index, expected, found in rows:
            if found == MISSED:
                counts["missed but unscored" if is_left_out[index] else "wrong"] += 1
            elif not is_left_out[index] and (differences := DIFFERENCES[name](expected, found)):
                counts["wrong"] += 1
                for pair in differences:
                    self._mistakes[name].add(*pair, self.size + index, self.size + index + 1)

    def _agreement(self, name: str) -> Agreement | None:
        counts = self._counts.get(name)
        if counts is None or not (tokens := self.size - counts["unscored"]):
            return None
        correct = tokens - counts["wrong"]
        return Agreement(
            tokens,
            correct,
            self._mistakes[name],
            counts["unscored"],
            counts["gaps"],
            self._per_feature() if name == "feats" else (),
        )

    def _per_feature(self) -> list[FeatureErrors]:
        """Add up each feature's errors. Words that the tokenizer missed have none."""
        errors: Counter[str] = Counter()
        tokens: Counter[str] = Counter()
        for (gold, predicted), times in self._feature_pairs.items():
            expected, found = scored_features(gold), scored_features(predicted)
            for feature in expected | found if predicted != MISSED else ():
                tokens[feature] += times
                errors[feature] += times * (expected.get(feature) != found.get(feature))
        rows = [FeatureErrors(feature, errors[feature], tokens[feature]) for feature in tokens]
        return sorted(rows, key=lambda row: (-row.errors, row.feature))


class _Numbering:
    """Looks up the strings of Columns in `numbers`, and remembers the answers by code."""

    def __init__(self, numbers: defaultdict[str, int]) -> None:
        self._numbers = numbers
        self._table: Table | None = None
        self._by_code = np.zeros(0, np.int32)
        """It has -1 for a code that has not been looked up."""

    def __call__(self, column: Column) -> NDArray[np.int32]:
        if column.table is not self._table:
            self._table, self._by_code = column.table, self._by_code[:0]
        lacking = len(column.table) - len(self._by_code)
        self._by_code = np.append(self._by_code, np.full(lacking, -1, np.int32))
        new = column[self._by_code[column.codes] < 0]
        self._by_code[new.codes] = list(map(self._numbers.__getitem__, new))
        numbers: NDArray[np.int32] = self._by_code[column.codes]
        return numbers


def _pair_counts(left: Column, right: Column) -> dict[tuple[str, str], int]:
    """Count the pairs of strings that two Columns of one table have at the same position."""
    table = left.table
    size = len(table)
    keys, counts = np.unique(left.codes.astype(np.int64) * size + right.codes, return_counts=True)
    pairs = zip(Column(keys // size, table), Column(keys % size, table), strict=True)
    return dict(zip(pairs, counts.tolist(), strict=True))
