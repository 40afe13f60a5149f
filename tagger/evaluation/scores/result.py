"""The result of an evaluation. Tables, JSON and plots are all views of it.

A docstring that opens with `(tokens,)` gives the shape of an array.
"""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagger.evaluation.scores.mistakes import Agreement, Matches, Mistakes
from tagger.evaluation.scores.statistics import Calibration, Interval, bootstrap_interval, calibrate
from tagger.evaluation.snippets import CorpusWords
from tagger.lazy import cached_property

MISSED = "(missed)"
"""This stands as the predicted tag of a gold word that the tokenizer did not find."""


class TagScore(NamedTuple):
    """How well one tag is found. The precision of a tag that is never predicted is 0."""

    precision: float
    recall: float | None
    """A tag that no token has in the corpus has no recall."""
    f1: float
    support: int
    """How many tokens have this gold tag."""


class Confusion(NamedTuple):
    """How many tokens with one gold tag were given another."""

    gold: str
    predicted: str
    tokens: int


class MistaggedWord(NamedTuple):
    """A word, how often it was mistagged, and its most frequent confusion."""

    word: str
    errors: int
    tokens: int
    usual: Confusion


class RawEvaluation(NamedTuple):
    """The scores from raw text. A tag, FEATS or a lemma is correct only if its word is."""

    words: Matches
    sentences: Matches
    tags: Matches
    feats: Matches | None
    lemmas: Matches | None
    wrong_words: Mistakes
    """Runs of words that are cut differently, with ` | ` between them."""
    wrong_breaks: Mistakes
    """Pairs of words with a sentence break between them on one side only."""
    right_sentences: NDArray[np.bool_]
    """(gold sentences,): whether the model found each."""

    @property
    def scores(self) -> dict[str, Matches]:
        """The scores of words, sentences and tags, and of FEATS and lemmas if there are any."""
        return {name: value for name, value in self._asdict().items() if isinstance(value, Matches)}

    def to_json(self) -> dict[str, dict[str, float]]:
        return {name: matches.to_json() for name, matches in self.scores.items()}


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation:
    """A model's tags beside the gold ones, and the counts that follow. Accuracies are fractions.

    The tokens are the words whose tags are scored, which leaves out any without a gold tag.
    """

    tagset: str
    tags: tuple[str, ...]
    """Every tag that is gold or predicted somewhere, sorted."""
    text: CorpusWords
    scored: NDArray[np.bool_]
    """(words,): which words of `text` are tokens."""
    gold: NDArray[np.int16]
    """(tokens,): indices into `tags`."""
    predicted: NDArray[np.int16]
    """(tokens,): indices into `tags`."""
    known: NDArray[np.bool_]
    """(tokens,): whether the model saw the word in training."""
    probabilities: NDArray[np.float64] | None
    """(tokens,): the probability of each predicted tag, if it was asked for."""
    feats: Agreement | None = None
    """This and `lemmas` are None unless both the model and the corpus have that column."""
    lemmas: Agreement | None = None
    raw: RawEvaluation | None = None
    """None unless the model started from raw text."""
    on_training_data: bool = False
    """Whether the corpus seems to hold text that the model was trained on."""

    def __repr__(self) -> str:
        flaw = ", on training data" if self.on_training_data else ""
        return f"<Evaluation: {self.accuracy:.2%} of {self.tokens:,} {self.tagset} tags{flaw}>"

    def with_sorted_tags(self) -> "Evaluation":
        """Return the same result, with `tags` in order and without those that no token has."""
        used = {*np.unique(self.gold).tolist(), *np.unique(self.predicted).tolist()}
        order = sorted(used, key=self.tags.__getitem__)
        ranks = np.zeros(len(self.tags), np.int16)
        ranks[order] = range(len(order))
        tags = tuple(self.tags[index] for index in order)
        return replace(self, tags=tags, gold=ranks[self.gold], predicted=ranks[self.predicted])

    def without_missed(self) -> "Evaluation":
        """Return the result for only those words that the tokenizer found, if it found any."""
        found = np.array([tag != MISSED for tag in self.tags])[self.predicted]
        if found.all() or not found.any():
            return self
        scored = self.scored.copy()
        scored[self.scored] = found
        gold, predicted, known = self.gold[found], self.predicted[found], self.known[found]
        kept = replace(self, scored=scored, gold=gold, predicted=predicted, known=known)
        return kept.with_sorted_tags()

    @cached_property
    def words(self) -> NDArray[np.int32]:
        """(tokens,): indices into `text.vocabulary`."""
        return self.text.numbers[self.scored]

    @cached_property
    def lengths(self) -> NDArray[np.int64]:
        """(sentences,): the tokens of each sentence that has any."""
        return self._all_lengths[self._all_lengths > 0]

    @cached_property
    def _all_lengths(self) -> NDArray[np.int64]:
        return np.add.reduceat(self.scored, self.text.offsets[:-1], dtype=np.int64)

    @cached_property
    def right(self) -> NDArray[np.bool_]:
        """(tokens,): whether the predicted tag is the gold one."""
        return np.equal(self.gold, self.predicted)

    @cached_property
    def right_per_sentence(self) -> NDArray[np.int64]:
        return np.add.reduceat(self.right, self.lengths.cumsum() - self.lengths, dtype=np.int64)

    @property
    def tokens(self) -> int:
        return len(self.gold)

    @property
    def unscored_words(self) -> int:
        return len(self.scored) - self.tokens

    @property
    def sentences(self) -> int:
        return len(self.lengths)

    @property
    def correct(self) -> int:
        return int(np.count_nonzero(self.right))

    @property
    def known_tokens(self) -> int:
        return int(np.count_nonzero(self.known))

    @property
    def unknown_tokens(self) -> int:
        return self.tokens - self.known_tokens

    @property
    def accuracy(self) -> float:
        return self.correct / self.tokens

    @property
    def known_accuracy(self) -> float | None:
        """None if no word is known."""
        return _mean(self.right[self.known])

    @property
    def unknown_accuracy(self) -> float | None:
        """None if every word is known."""
        return _mean(self.right[~self.known])

    @property
    def sentence_accuracy(self) -> float:
        """The share of sentences without a wrong tag or, from raw text, a wrong cut."""
        right = self.right_per_sentence == self.lengths
        if self.raw:
            right &= self.raw.right_sentences[self._all_lengths > 0]
        return float(np.mean(right))

    @property
    def headline(self) -> dict[str, float | None]:
        """The main scores, by their titles."""
        tags = self.tagset.upper()
        if self.raw:
            titles = {"words": "Word", "sentences": "Sentence", "tags": tags}
            titles |= {"feats": "FEATS", "lemmas": "Lemma"}
            return {f"{titles[name]} F1": found.f1 for name, found in self.raw.scores.items()}
        others = {"FEATS": self.feats, "Lemmas": self.lemmas}
        return {
            f"{tags} accuracy": self.accuracy,
            "Known words": self.known_accuracy,
            "Unknown words": self.unknown_accuracy,
            **{title: found.accuracy for title, found in others.items() if found},
        }

    @cached_property
    def interval(self) -> Interval:
        """The 95% interval of `accuracy`, from a bootstrap over sentences."""
        return bootstrap_interval(self.right_per_sentence, self.lengths)

    @cached_property
    def calibration(self) -> Calibration | None:
        """None unless probabilities were asked for."""
        return None if self.probabilities is None else calibrate(self.probabilities, self.right)

    @cached_property
    def cells(self) -> NDArray[np.int32]:
        """(tokens,): each token's index into the flattened confusion matrix."""
        return self.gold.astype(np.int32) * len(self.tags) + self.predicted

    @cached_property
    def confusion(self) -> NDArray[np.int64]:
        """(tags, tags): token counts. Rows are gold and columns are predicted."""
        size = len(self.tags)
        return np.bincount(self.cells, minlength=size * size).reshape(size, size)

    @cached_property
    def errors_per_tag(self) -> NDArray[np.int64]:
        """(tags,): the errors in which a tag is the gold or the predicted one."""
        matrix = self.confusion
        errors: NDArray[np.int64] = matrix.sum(0) + matrix.sum(1) - 2 * matrix.diagonal()
        return errors

    @cached_property
    def per_tag(self) -> dict[str, TagScore]:
        hits = self.confusion.diagonal()
        given, support = self.confusion.sum(0), self.confusion.sum(1)
        columns = (
            hits / np.maximum(given, 1),
            np.where(support, hits / np.maximum(support, 1), np.array(None)),
            2 * hits / (given + support),
            support,
        )
        rows = map(TagScore, *(column.tolist() for column in columns))
        return dict(zip(self.tags, rows, strict=True))

    @property
    def kinds_of_confusion(self) -> int:
        """How many different pairs of a gold tag and a wrong one there are."""
        return len(np.unique(self.cells[~self.right]))

    def top_confusions(
        self, limit: int | None = 10, among: NDArray[Any] | None = None
    ) -> list[Confusion]:
        """Return the most frequent errors, in all tokens or in those that `among` selects."""
        chosen = slice(None) if among is None else among
        cells, counts = np.unique(self.cells[chosen][~self.right[chosen]], return_counts=True)
        order = most_first(counts, limit)
        gold, predicted = np.divmod(cells[order], len(self.tags))
        return [
            Confusion(self.tags[row], self.tags[column], int(count))
            for row, column, count in zip(gold, predicted, counts[order], strict=True)
        ]

    def mistagged_words(self, limit: int = 10) -> list[MistaggedWord]:
        """Return the words with the most errors."""
        wrong = np.flatnonzero(~self.right)
        words = self.words[wrong]
        errors, tokens = np.bincount(words), np.bincount(self.words)
        return [
            MistaggedWord(
                self.text.vocabulary[word],
                int(errors[word]),
                int(tokens[word]),
                self.top_confusions(1, wrong[words == word])[0],
            )
            for word in most_first(errors, limit)
            if errors[word]
        ]

    def to_json(self) -> dict[str, Any]:
        """The scores as plain data."""
        scores = {
            "tagset": self.tagset,
            "sentences": self.sentences,
            "tokens": self.tokens,
            "correct": self.correct,
            "unscored_words": self.unscored_words,
            "on_training_data": self.on_training_data,
            "known_tokens": self.known_tokens,
            "unknown_tokens": self.unknown_tokens,
            "accuracy": self.accuracy,
            "interval": list(self.interval),
            "known_accuracy": self.known_accuracy,
            "unknown_accuracy": self.unknown_accuracy,
            "sentence_accuracy": self.sentence_accuracy,
            "tags": list(self.tags),
            "per_tag": {tag: score._asdict() for tag, score in self.per_tag.items()},
            "top_confusions": [confusion._asdict() for confusion in self.top_confusions()],
            "kinds_of_confusion": self.kinds_of_confusion,
            "confusion": self.confusion.tolist(),
        }
        if self.calibration:
            scores["calibration_error"] = self.calibration.error
            scores["calibration"] = [band._asdict() for band in self.calibration.bands]
        parts = {"feats": self.feats, "lemmas": self.lemmas, "raw": self.raw}
        return scores | {name: part.to_json() for name, part in parts.items() if part}


def most_first(counts: NDArray[np.int64], limit: int | None) -> NDArray[np.int64]:
    """Return the indices of the largest counts. Ties go to the lowest index."""
    return np.argsort(-counts, kind="stable")[:limit]


def _mean(flags: NDArray[np.bool_]) -> float | None:
    return int(np.count_nonzero(flags)) / flags.size if flags.size else None
