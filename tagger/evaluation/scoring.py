"""Running models over a gold corpus, a batch at a time, and keeping only arrays of numbers."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count, islice

import numpy as np
from numpy.typing import NDArray

from tagger.document import MAX_TAGS, Document
from tagger.errors import InputError
from tagger.evaluation.gold import GoldSentence, check_tagset, settle_tagset, split_pairs
from tagger.evaluation.result import Evaluation
from tagger.models import Tagger
from tagger.progress import progress

BATCH_SENTENCES = 200  # few enough to stay in the processor's cache from one pass to the next
MISSED = "(missed)"  # stands as the predicted tag of a gold word that the tokenizer did not find


def evaluate(
    model: Tagger,
    gold: Iterable[GoldSentence],
    *,
    tagset: str | None = None,
    beam: int | None = None,
    probabilities: bool = False,
) -> Evaluation:
    """Tag the words of sentences of (word, tag) pairs, and compare the tags.

    `tagset` defaults to the first that the model and the corpus share. `probabilities` adds
    calibration to the result. A corpus in another tag set than the model's is an error.
    """
    return evaluate_all([model], gold, tagset, beam, probabilities)[0]


def evaluate_all(
    models: Sequence[Tagger],
    gold: Iterable[GoldSentence],
    tagset: str | None = None,
    beam: int | None = None,
    probabilities: bool = False,
    *,
    check: bool = True,
) -> list[Evaluation]:
    """Evaluate each model, in one pass over the corpus. `check` refuses another tag set."""
    tagset, gold = settle_tagset(models, gold, tagset)
    remaining = iter(progress(gold, "Evaluating", " sentences"))
    tallies = [_Tally(model, tagset) for model in models]
    while sentences := list(islice(remaining, BATCH_SENTENCES)):
        batch, tags = split_pairs(sentences, tagset)
        for model, tally in zip(models, tallies, strict=True):
            tagged = model.tag_batch(batch, tagset=tagset, beam=beam, probabilities=probabilities)
            tally.add(batch, tags, tagged.tags, tagged.probabilities)
    return [tally.result(check) for tally in tallies]


def evaluate_tags(
    model: Tagger, gold: list[GoldSentence], predicted: Sequence[str | None], tagset: str
) -> Evaluation:
    """Score tags from raw text: one for each gold word, or None where the tokenizer missed it."""
    tally = _Tally(model, tagset)
    tally.add(*split_pairs(gold, tagset), [tag or MISSED for tag in predicted])
    return tally.result(check=True)


class _Tally:
    """Collects tagged batches into an `Evaluation`."""

    def __init__(self, model: Tagger, tagset: str) -> None:
        self._model, self._tagset = model, tagset
        self._word_ids: defaultdict[str, int] = defaultdict(count().__next__)
        self._tag_ids: defaultdict[str, int] = defaultdict(count().__next__)
        self._words: list[NDArray[np.int32]] = []
        self._gold: list[NDArray[np.int32]] = []
        self._predicted: list[NDArray[np.int32]] = []
        self._lengths: list[NDArray[np.int64]] = [np.zeros(1, np.int64)]
        self._probabilities: list[NDArray[np.float64]] = []

    def add(
        self,
        batch: Document,
        gold: list[str],
        predicted: list[str],
        probabilities: list[float] | None = None,
    ) -> None:
        """Record a batch. The lists run parallel to its words."""
        self._words.append(_number(batch.words, self._word_ids))
        self._gold.append(_number(gold, self._tag_ids))
        self._predicted.append(_number(predicted, self._tag_ids))
        self._lengths.append(np.diff(batch.offsets))
        if probabilities is not None:
            self._probabilities.append(np.array(probabilities))
        if len(self._tag_ids) > MAX_TAGS:
            raise InputError(
                f"the corpus has more than {MAX_TAGS:,} different tags, such as "
                f"{next(reversed(self._tag_ids))!r:.40}. Check that each word comes before its tag."
            )

    def result(self, check: bool) -> Evaluation:
        """Join the batches."""
        for tag in self._tag_ids:
            if not (isinstance(tag, str) and tag):
                raise InputError(f"the corpus has the tag {tag!r}. Give every word a tag, as text.")
        tags = sorted(self._tag_ids)
        ranks = np.argsort(_number(tags, self._tag_ids)).astype(np.int32)
        words = np.concatenate(self._words)
        result = Evaluation(
            tagset=self._tagset,
            tags=tuple(tags),
            vocabulary=tuple(self._word_ids),
            words=words,
            offsets=np.concatenate(self._lengths).cumsum(),
            gold=ranks[np.concatenate(self._gold)],
            predicted=ranks[np.concatenate(self._predicted)],
            known=np.fromiter(map(self._model.knows, self._word_ids), bool)[words],
            probabilities=np.concatenate(self._probabilities) if self._probabilities else None,
        )
        if check:
            check_tagset(self._model, result)
        return result


def _number(names: list[str], ids: defaultdict[str, int]) -> NDArray[np.int32]:
    return np.fromiter(map(ids.__getitem__, names), np.int32, len(names))
