"""What training does with a dev corpus: watch the accuracy, and fit the temperature."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tagger import lattice
from tagger.document import EMPTY, Document
from tagger.errors import InputError
from tagger.labels import name_tags
from tagger.models.model import Tagger
from tagger.sentences import documents_of
from tagger.training_data import Sentences, labels_of

TEMPERATURES = np.geomspace(0.6, 4, 20).round(2).tolist()
BANDS = 10


def band_sums(probabilities: ArrayLike, is_right: ArrayLike) -> NDArray[Any]:
    """Sort tokens into equal bands by probability, and return sums of the shape (3, BANDS).

    The rows are the number of tokens, the sum of their probabilities, and how many are right.
    """
    probabilities = np.asarray(probabilities, np.float64)
    bands = np.minimum(probabilities * BANDS, BANDS - 1).astype(int)
    return np.array(
        [np.bincount(bands, weights, BANDS) for weights in (None, probabilities, is_right)]
    )


def calibration_error(sums: NDArray[Any]) -> float:
    """Return the expected calibration error, given the result of `band_sums`."""
    tokens, expected, right = sums
    return float(np.abs(expected - right).sum() / tokens.sum())


class HeldOut:
    """Tagged sentences that the model does not learn from."""

    def __init__(self, sentences: Sentences, tagset: str | None) -> None:
        self.documents = list(documents_of(sentences))
        if not self.documents:
            raise InputError("the dev corpus has no tagged words. Check it, or leave it out.")
        labels = [label for document in self.documents for label in labels_of(document)]
        named = name_tags(set(labels), tagset)
        self._tags = [named[label] for label in labels]
        lengths = np.concatenate([[0], *(np.diff(each.offsets) for each in self.documents)])
        words = [word for document in self.documents for word in document.words]
        self._document = Document(words, np.cumsum(lengths))

    def accuracy(self, model: Tagger) -> float:
        tagset, gold = self._gold(model)
        tags = model.tag_batch(self._document, tagset=tagset).tags
        return float(np.mean(tags == gold, where=gold != EMPTY))

    def calibrated(self, model: Tagger) -> Tagger:
        """Return the model at the temperature that gives the least expected calibration error.

        The temperature changes neither the scores nor the best path, so those are found once.
        """
        tagset, gold = self._gold(model)
        transitions, trellis = model.scorer.transitions, model.trellis(self._document)
        path = lattice.viterbi(transitions, trellis).states
        names, tags = np.unique(model.labels.column(tagset), return_inverse=True)
        is_scored, is_right = gold != EMPTY, names[tags[path]] == gold
        candidates = trellis.arrays()
        positions = np.arange(len(path)).repeat(candidates.widths)
        has_chosen_tag = tags[candidates.states] == tags[path][positions]

        def error(temperature: float) -> float:
            cells = lattice.posteriors(transitions, trellis, temperature=temperature).cells
            probabilities = np.bincount(positions, cells * has_chosen_tag)
            return calibration_error(band_sums(probabilities[is_scored], is_right[is_scored]))

        return model.with_temperature(min(TEMPERATURES, key=error))

    def _gold(self, model: Tagger) -> tuple[str, NDArray[Any]]:
        for tagset in model.tagsets:
            gold = [tags.get(tagset, "") for tags in self._tags]
            if model.labels.cover(gold, tagset):
                return tagset, np.array(gold)
        examples = " ".join(sorted({tag for tags in self._tags for tag in tags.values()})[:8])
        raise InputError(
            f"the dev corpus has other tags ({examples}) than the training data "
            f"({' '.join(model.tags()[:8])}). Use one that is tagged the same way."
        )
