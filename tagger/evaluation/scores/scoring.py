"""Running models over a gold corpus, a piece at a time."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain

from tagger.document import Document
from tagger.errors import OptionError
from tagger.evaluation.scores.gold import (
    check_tagset,
    is_training_data,
    read_gold,
    shared_columns,
)
from tagger.evaluation.scores.raw import RawTextRun
from tagger.evaluation.scores.result import Evaluation
from tagger.evaluation.scores.tally import Tally
from tagger.models import Tagger
from tagger.progress import progress
from tagger.sentences import Sentences


def evaluate(
    model: Tagger,
    gold: Sentences,
    *,
    tagset: str | None = None,
    beam: int | None = None,
    probabilities: bool = False,
    raw: bool = False,
) -> Evaluation:
    """Tag the words of sentences of (word, tag) pairs, and compare the tags.

    FEATS and lemmas are compared too, if both sides have them. `tagset` defaults to the first that
    the model and the corpus share. `probabilities` adds calibration to the result. With `raw` the
    model gets the corpus's text, not its words. A corpus in another tag set is an error.
    """
    tagset, documents = read_gold([model], gold, tagset, raw)
    return evaluate_all([model], documents, tagset, beam, probabilities, raw)[0]


def evaluate_all(
    models: Sequence[Tagger],
    documents: Iterable[Document],
    tagset: str,
    beam: int | None,
    probabilities: bool,
    raw: bool,
) -> list[Evaluation]:
    """Evaluate each model, in one pass over what `read_gold` returned."""
    if raw and (probabilities or beam):
        raise OptionError("--raw cannot be combined with --probabilities or --beam.")
    remaining = iter(progress(documents, "Evaluating", " batches"))
    first = next(remaining)
    runs = [
        RawTextRun(model, tagset, shared_columns(model, first))
        if raw
        else GoldTokenRun(model, tagset, shared_columns(model, first), beam, probabilities)
        for model in models
    ]
    for document in chain([first], remaining):
        for run in runs:
            run.add(document)

    results = []
    for model, run in zip(models, runs, strict=True):
        result = run.result()
        check_tagset(model, result.without_missed())
        results.append(replace(result, on_training_data=is_training_data(model, result)))
    return results


class GoldTokenRun:
    """Scores a model on the gold words, which it takes a piece at a time."""

    def __init__(
        self,
        model: Tagger,
        tagset: str,
        columns: Sequence[str],
        beam: int | None = None,
        probabilities: bool = False,
    ) -> None:
        self._model, self._tagset, self._columns = model, tagset, columns
        self._beam, self._probabilities = beam, probabilities
        self._tally = Tally(model, tagset, columns)

    def add(self, gold: Document) -> Document:
        """Score some more sentences, and return the model's output for them."""
        # The model gets only the words, so that no gold column can reach it.
        tagged = self._model.tag_batch(
            Document(gold.forms, gold.offsets),
            tagset=self._tagset,
            beam=self._beam,
            probabilities=self._probabilities,
            columns=self._columns,
        )
        self._tally.add(gold, tagged.coded, tagged.probabilities)
        return tagged

    def result(self) -> Evaluation:
        return self._tally.result()
