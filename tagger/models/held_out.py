"""What training does with a dev corpus: watch the accuracy, and fit the temperature."""

import numpy as np

from tagger.document import Document
from tagger.errors import InputError
from tagger.models.base import Tagger
from tagger.models.counts import Counts, Sentences

TEMPERATURES = np.geomspace(0.6, 4, 20).round(2).tolist()
CALIBRATION_BINS = 10


class HeldOut:
    """Document sentences that the model does not learn from."""

    def __init__(self, sentences: Sentences, tagset: str | None) -> None:
        counts = Counts(tagset=tagset)
        chunks = list(counts.read(sentences))
        if not counts.emissions:
            raise InputError("the dev corpus has no tagged words. Check it, or leave it out.")
        named = counts.labels()
        self._tags = [named[label] for chunk in chunks for label in chunk.labels]
        lengths = np.concatenate([[0], *(np.diff(chunk.batch.offsets) for chunk in chunks)])
        self._batch = Document(
            [w for chunk in chunks for w in chunk.batch.words], np.cumsum(lengths)
        )

    def accuracy(self, model: Tagger) -> float:
        tagset, gold = self._gold(model)
        return float(np.mean(model.tag_batch(self._batch, tagset=tagset).tags == gold))

    def calibrated(self, model: Tagger) -> Tagger:
        """The model at the temperature that gives the least expected calibration error."""
        tagset, gold = self._gold(model)

        def error(temperature: float) -> float:
            trial = model.with_temperature(temperature)
            tagged = trial.tag_batch(self._batch, tagset=tagset, probabilities=True)
            chances = np.array(tagged.probabilities)
            bins = np.minimum(chances * CALIBRATION_BINS, CALIBRATION_BINS - 1).astype(int)
            return float(np.abs(np.bincount(bins, chances - (tagged.tags == gold))).sum())

        return model.with_temperature(min(TEMPERATURES, key=error))

    def _gold(self, model: Tagger) -> tuple[str, np.ndarray]:
        for tagset in model.tagsets:
            gold = [tags.get(tagset, "") for tags in self._tags]
            if model.common.states.cover(gold, tagset):
                return tagset, np.array(gold)
        examples = " ".join(sorted({tag for tags in self._tags for tag in tags.values()})[:8])
        raise InputError(
            f"the dev corpus has other tags ({examples}) than the training data "
            f"({' '.join(model.tags()[:8])}). Use one that is tagged the same way."
        )
