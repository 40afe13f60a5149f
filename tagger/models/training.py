"""`train`: the one way to make a model of any method."""

from collections.abc import Callable, Iterable
from numbers import Integral
from typing import Any

from tagger.errors import InputError, OptionError
from tagger.files import PathLike
from tagger.models import crf_training, hmm
from tagger.models.base import Tagger
from tagger.models.counts import Counts, Sentences
from tagger.models.crf import CRFTagger
from tagger.models.held_out import HeldOut
from tagger.models.loading import load


def train(
    sentences: Sentences | Counts,
    *more: Sentences | Counts,
    method: str | None = None,
    tagset: str | None = None,
    order: int | None = None,
    smoothing: str | None = None,
    alpha: float | None = None,
    unknown: str | None = None,
    epochs: int | None = None,
    seed: int | None = None,
    init: Tagger | PathLike | None = None,
    dev: Sentences | None = None,
    report: Callable[[int, float], None] | None = None,
) -> Tagger:
    """Train a tagger on one or more corpora, each an iterable of sentences of (word, tag).

    `method` is "hmm" or "crf"; it is "hmm" unless there is an `init` model to continue from.
    `order`, `smoothing`, `alpha` and `unknown` are the HMM's options, and `epochs`, `seed` and
    `init` the CRF's. None always means the default. `dev` sentences calibrate the probabilities,
    and `report` is called with each epoch's number and its accuracy on them.
    """
    options = {
        "hmm": _given(order=order, smoothing=smoothing, alpha=alpha, unknown=unknown),
        "crf": _given(epochs=epochs, seed=seed, init=init),
    }
    method = method or ("hmm" if init is None else "crf")
    if method not in options:
        raise InputError(f"method is {method!r}. Choose 'hmm' or 'crf'.")
    for other, given in options.items():
        if other != method and given:
            raise OptionError(
                f"{next(iter(given))} is an option of the method {other}, not of {method}. "
                "Leave it out, or change the method."
            )

    held_out = None if dev is None else HeldOut(dev, tagset)
    stages = _hmm if method == "hmm" else _crf
    for epoch, model in enumerate(stages([sentences, *more], tagset, options[method]), 1):
        if held_out and report:
            report(epoch, held_out.accuracy(model))
    return held_out.calibrated(model) if held_out else model


def _hmm(
    corpora: list[Sentences | Counts], tagset: str | None, options: dict[str, Any]
) -> Iterable[Tagger]:
    checked = hmm.Options.checked(**options)
    counts = Counts(tagset=tagset)
    for corpus in corpora:
        counts += corpus if isinstance(corpus, Counts) else Counts(corpus)
    return [hmm.HMMTagger.train(counts, checked)]


def _crf(
    corpora: list[Sentences | Counts], tagset: str | None, options: dict[str, Any]
) -> Iterable[Tagger]:
    sentences = [corpus for corpus in corpora if not isinstance(corpus, Counts)]
    if len(sentences) < len(corpora):
        raise InputError("a CRF cannot be trained from counts. Give it the sentences.")
    for name, least in (("epochs", 1), ("seed", 0)):
        if name in options:
            if not isinstance(options[name], Integral) or options[name] < least:
                raise InputError(f"{name} is {options[name]!r}. Give a whole number from {least}.")
            options[name] = int(options[name])
    if "init" in options:
        if not isinstance(options["init"], Tagger):
            options["init"] = load(options["init"])
        if not isinstance(options["init"], CRFTagger):
            raise InputError("init must be a CRF. To extend an HMM, train it on both corpora.")
    return crf_training.epochs_of(sentences, tagset, **options)


def _given(**options: Any) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}
