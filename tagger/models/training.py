"""`train`: the one way to make a model of any method."""

from typing import Any

from tagger.errors import InputError
from tagger.models import crf_training, hmm
from tagger.models.base import Tagger
from tagger.models.counts import Counts, Tagged


def train(
    sentences: Tagged | Counts,
    *more: Tagged | Counts,
    method: str = "hmm",
    tagset: str | None = None,
    order: int | None = None,
    smoothing: str | None = None,
    alpha: float | None = None,
    unknown: str | None = None,
    epochs: int | None = None,
    seed: int | None = None,
    dev: Tagged | None = None,
    init: Tagger | None = None,
) -> Tagger:
    if method == "crf":
        return crf_training.train((sentences, *more), tagset, epochs, seed or 0)
    hmm_options = _given(order=order, smoothing=smoothing, alpha=alpha, unknown=unknown)
    counts = Counts(tagset=tagset)
    for corpus in (sentences, *more):
        counts += corpus if isinstance(corpus, Counts) else Counts(corpus)
    return hmm.HMMTagger.train(counts, hmm.Options.checked(**hmm_options))


def _given(**options: Any) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}
