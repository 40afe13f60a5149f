"""The neural method as a scorer: a network's log probabilities, plus a share of a CRF's scores.

The CRF knows only the treebank, so it helps most in languages that the encoder never saw. It also
supplies the transitions, through which a tag that the user fixes can sway its neighbours.
The network scores *analyses*, each of which is a state together with FEATS (analyses.py).
"""

import os
from collections.abc import Callable, Iterator
from copy import copy
from importlib.util import find_spec
from numbers import Integral
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from tagger.columns import Choices, Column, Memo
from tagger.crf.scorer import CRFScorer
from tagger.document import EMPTY, Document
from tagger.errors import InputError
from tagger.files import PathLike
from tagger.labels import Labels, Limits
from tagger.lattice import Transitions, Trellis
from tagger.lazy import cached_property
from tagger.neural.features import FeatureIndex
from tagger.neural.parameters import EncoderSource, Parameters
from tagger.storage.part import Part, joined, require
from tagger.training_data import TrainingData
from tagger.words.dictionary import Dictionary
from tagger.words.spelling import respell
from tagger.words.terms import Term

if TYPE_CHECKING:
    from tagger.neural.predictor import Predictor

DEFAULT_ENCODER = "FacebookAI/xlm-roberta-base"
DEVICES = ("cpu", "cuda", "mps")

# These were chosen on dev splits.
TEMPERATURE, TEMPERATURE_GROWTH = 0.65, 3.0  # The temperature grows with the CRF's weight.
WORDS_TO_SEE = 3_000_000  # A large corpus gets only enough epochs to see this many words.
FEWEST_EPOCHS, MOST_EPOCHS = 5, 16
FEWEST_TO_SEE = 20_000  # A tiny corpus gets extra epochs, to see this many words.
SMALL_PIECES = 2.65  # bytes. Wolof, Maltese and North Sami are below this, and Gaelic is above it.
SAMPLE = 20_000  # So many words are enough to measure the pieces.


class Blend(NamedTuple):
    """How the network's and the CRF's scores become one trellis. Dev splits chose the values."""

    crf_weight: float
    crf_floor: float = 10.0
    """No state counts as further below the CRF's best than this, even one that the CRF omits."""
    margin: float = 12.0
    """A word's candidates score within this margin of its best state."""
    most_candidates: int = 16

    @classmethod
    def for_corpus(cls, words: int, bytes_per_piece: float) -> Self:
        """A larger corpus needs less of the CRF: 0.45 at 6,000 words, and 0.16 at 200,000.

        An encoder cuts a language that it never saw into small pieces. The CRF then counts fully.
        """
        if bytes_per_piece < SMALL_PIECES:
            return cls(1.0)
        return cls(round(min(0.28 * (30_000 / words) ** 0.3, 0.5), 2))


class ScoredCandidates(NamedTuple):
    """The candidates of some words, end to end."""

    widths: NDArray[Any]
    """(words,): how many candidates each word has."""
    states: NDArray[Any]
    network_scores: NDArray[Any]
    crf_scores: NDArray[Any]
    """These are already multiplied by `Blend.crf_weight`."""
    analyses: NDArray[np.int32]
    """The likeliest analysis that has each of `states`."""


class NeuralScorer:
    """Scores tags and FEATS together. The encoder is opened when the first words are scored."""

    OPTIONS: ClassVar[tuple[str, ...]] = ("epochs", "seed", "encoder", "device", "init")

    def __init__(
        self, crf: CRFScorer, parameters: Parameters, blend: Blend, options: dict[str, Any]
    ) -> None:
        self.crf, self.parameters, self.blend, self.options = crf, parameters, blend, options
        self.labels, self.vocabulary, self.knows = crf.labels, crf.vocabulary, crf.knows
        self.transitions = Transitions.of_rows(crf.parameters.transitions * blend.crf_weight)
        self.device: str | None = None
        self._bundles, self._spellings = Choices(parameters.analyses.feats), Memo(respell)
        self._latest: tuple[object, ScoredCandidates] | None = None

    @classmethod
    def train(
        cls,
        data: TrainingData,
        epochs: int | None = None,
        seed: int = 0,
        encoder: PathLike | None = None,
        device: str | None = None,
        init: Self | None = None,
    ) -> Iterator[Self]:
        """Train the CRF and then the network, and yield the scorer once."""
        if init:
            raise InputError("a neural model cannot be continued. Train one on both corpora.")
        for option, value, least in ("epochs", epochs, 1), ("seed", seed, 0):
            if value is not None and (not isinstance(value, Integral) or value < least):
                raise InputError(f"{option} is {value!r}. Give a whole number from {least}.")
        _check_device(device)
        require_extra()
        from tagger.neural import devices, hub
        from tagger.neural.encoder import load_encoder
        from tagger.neural.examples import Examples
        from tagger.neural.training import train_network

        chosen, documents = devices.choose_device(device), list(data.documents)
        # A fault in the corpus shows here, before a long download.
        *_, crf = CRFScorer.train(data._replace(documents=documents), seed=seed)
        examples = Examples.of(documents, crf.labels, data.tagset)
        del documents
        name = str(encoder or os.environ.get(hub.VARIABLE) or DEFAULT_ENCODER)
        folder, revision = hub.locate(name, None)
        opened = load_encoder(folder, None, chosen)
        name = name if revision else str(folder)

        counts = np.bincount(examples.types)
        features = FeatureIndex.train(examples.spellings, counts, data.dictionary)
        epochs, seed = int(epochs or _epochs_for(len(examples.types))), int(seed)
        weights = train_network(examples, features, crf.labels, opened, epochs, seed)
        source = EncoderSource(name, revision, opened.layers, opened.checksum)
        parameters = Parameters(source, features, examples.analyses, weights)
        sample = [examples.spellings[number] for number in examples.types[:SAMPLE].tolist()]
        blend = Blend.for_corpus(len(examples.types), opened.tokenizer.bytes_per_piece(sample))
        options = {"encoder": name, "epochs": epochs, "seed": seed}
        yield cls(crf, parameters, blend, options).with_device(device)

    def with_device(self, device: str | None) -> Self:
        """Return this scorer for one of DEVICES, or for None the best that is present."""
        _check_device(device)
        moved = copy(self)
        moved.device, moved._latest = device, None
        vars(moved).pop("_predictor", None)
        return moved

    def trellis(self, document: Document, limits: Limits | None = None) -> Trellis:
        cells = self._cells(document, limits)
        scores, lengths = cells.network_scores + cells.crf_scores, np.diff(document.offsets)
        return Trellis.of_candidates(len(self.labels), cells.widths, cells.states, scores, lengths)

    @property
    def feats(self) -> Callable[[Document, Limits | None, NDArray[Any]], Column] | None:
        """The function that gives the FEATS along a path, or None if the corpus had no FEATS."""
        return None if set(self.parameters.analyses.feats) == {EMPTY} else self._feats

    def _feats(self, document: Document, limits: Limits | None, path: NDArray[Any]) -> Column:
        cells = self._cells(document, limits)
        is_chosen = cells.states == path.repeat(cells.widths)
        return self._bundles.column(cells.analyses[is_chosen], document.forms.table)

    def temperature(self, words: int) -> float:
        return TEMPERATURE + TEMPERATURE_GROWTH * self.blend.crf_weight

    def terms(self, sentence: Document, position: int, state: int) -> list[Term]:
        cells = self._cells(sentence, None)
        owners = np.arange(len(cells.widths)).repeat(cells.widths)
        found = np.flatnonzero((owners == position) & (cells.states == state))
        if not len(found):  # Only a lexicon can have made it a candidate.
            limits: Limits = [None] * len(cells.widths)
            limits[position] = (state,)
            cells, found = self._cells(sentence, limits), cells.widths[:position].sum(keepdims=True)
        return [
            Term("the network's log probability", float(cells.network_scores[found[0]])),
            Term("a share of the CRF's score, less its best", float(cells.crf_scores[found[0]])),
        ]

    def saved(self) -> Part:
        crf = self.crf.saved()
        fields = {"options": self.options, "blend": self.blend._asdict()}
        fields["crf"] = {"fields": crf.fields, "version": crf.version}
        return joined(Part(fields, crf.arrays), self.parameters.saved())

    @classmethod
    def load(cls, part: Part, labels: Labels, dictionary: Dictionary | None = None) -> Self:
        dictionary = dictionary or Dictionary()
        part.expect("neural network", 1)
        crf = CRFScorer.load(Part(arrays=part.arrays, **part.fields["crf"]), labels, dictionary)
        blend = Blend(**part.fields["blend"])
        require(all(0 < value < 1e4 for value in blend), "bad blend")
        require(type(blend.most_candidates) is int, "bad blend")
        return cls(crf, Parameters.load(part, labels, dictionary), blend, part.fields["options"])

    @cached_property
    def _predictor(self) -> "Predictor":
        require_extra()
        from tagger.neural.predictor import Predictor

        return Predictor(self.parameters, self.device)

    def _cells(self, document: Document, limits: Limits | None) -> ScoredCandidates:
        """Score a document. The latest result is kept, for its FEATS and its explanation."""
        key = document.words.copy(), document.offsets.tobytes(), limits and limits.copy()
        if (latest := self._latest) and latest[0] == key:
            return latest[1]
        crf = self.crf.trellis(document).arrays()
        owners = np.arange(len(crf.widths)).repeat(crf.widths)
        runs, done = (
            [ScoredCandidates._make(np.empty(0, np.int32) for _ in ScoredCandidates._fields)],
            0,
        )
        words = self._spellings.values(document.forms)
        for run in self._predictor.probabilities(words, document.offsets) if words else ():
            start, done = done, done + len(run)
            own = slice(*owners.searchsorted([start, done]))
            crf_scores = np.full((len(run), len(self.labels)), -np.inf)
            crf_scores[owners[own] - start, crf.states[own]] = crf.scores[own]
            runs.append(self._candidates(run, crf_scores, limits[start:done] if limits else []))
        cells = ScoredCandidates._make(map(np.concatenate, zip(*runs, strict=True)))
        self._latest = key, cells
        return cells

    def _candidates(
        self, run: NDArray[Any], crf_scores: NDArray[Any], limits: Limits
    ) -> ScoredCandidates:
        """Blend the network's (word, analysis) and the CRF's (word, state), and keep the best."""
        weight, floor, margin, most = self.blend
        probabilities, analyses = self.parameters.analyses.by_state(run)
        network_scores = np.log(probabilities.clip(min=1e-30))
        crf_scores = weight * (crf_scores - crf_scores.max(axis=1, keepdims=True)).clip(min=-floor)
        totals = network_scores + crf_scores
        is_kept = totals >= totals.max(axis=1, keepdims=True) - margin
        if totals.shape[1] > most:
            is_kept &= totals >= np.partition(totals, -most, axis=1)[:, [-most]]
        for word, allowed in enumerate(limits):
            if allowed is not None:
                is_kept[word] = False
                is_kept[word, list(allowed)] = True
        kept = network_scores[is_kept], crf_scores[is_kept], analyses[is_kept]
        return ScoredCandidates(is_kept.sum(axis=1), is_kept.nonzero()[1], *kept)


def require_extra() -> None:
    """Say how to install torch and transformers, if either is missing."""
    if missing := [name for name in ("torch", "transformers") if find_spec(name) is None]:
        raise InputError(
            f"the neural method needs {' and '.join(missing)}. "
            "Run: pip install 'treebank-tagger[neural]'"
        )


def _check_device(device: str | None) -> None:
    if device not in (None, *DEVICES):
        raise InputError(f"device is {device!r}. Choose from {', '.join(DEVICES)}.")


def _epochs_for(words: int) -> int:
    usual = min(max(WORDS_TO_SEE // words, FEWEST_EPOCHS), MOST_EPOCHS)
    return max(usual, min(FEWEST_TO_SEE // words, 10 * MOST_EPOCHS))
