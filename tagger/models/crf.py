"""The conditional random field tagger: weighted features of each word and its neighbours."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from tagger.lattice import Transitions, Trellis
from tagger.lattice.checks import Indices, Offsets
from tagger.models import _crf_scores, templates
from tagger.models.base import Common, Tagger
from tagger.models.scoring import Allowed
from tagger.models.vocabulary import checked_bounds
from tagger.storage.container import Contents, require


class Dictionary(NamedTuple):
    """The states that frequent words may take. Words share entries, and entry 0 allows any."""

    entries: Indices
    """(known words,)"""
    bounds: Offsets
    """(entries + 1,): into `states`."""
    states: Indices

    @classmethod
    def of(cls, allowed: Sequence[Allowed]) -> Self:
        """From the states of each known word, or () for any."""
        numbers: dict[Allowed, int] = {(): 0}
        entries = [numbers.setdefault(states, len(numbers)) for states in allowed]
        bounds = np.cumsum([0, *map(len, numbers)], dtype=np.int64)
        states = [state for entry in numbers for state in entry]
        return cls(np.array(entries, np.int32), bounds, np.array(states, np.int32))

    def allowed(self) -> list[Allowed]:
        """The inverse of `of`."""
        listed = [tuple(states.tolist()) for states in np.split(self.states, self.bounds[1:-1])]
        return [listed[entry] for entry in self.entries.tolist()]

    @classmethod
    def from_contents(cls, contents: Contents, words: int, size: int) -> Self:
        states = contents.array("entry_states", np.int32, None, below=size)
        count = len(contents.array("entry_widths", np.uint16, None))
        bounds = checked_bounds(contents, "entry_widths", count, len(states))
        ranks = np.repeat(np.arange(count), np.diff(bounds)) * size + states
        require(bounds[1] == 0 and (np.diff(ranks) > 0).all(), "entry_states is out of order")
        return cls(contents.array("word_entries", np.int32, words, below=count), bounds, states)

    def arrays(self) -> dict[str, NDArray[Any]]:
        widths = np.diff(self.bounds).astype(np.uint16)
        return {"word_entries": self.entries, "entry_widths": widths, "entry_states": self.states}


class Parameters(NamedTuple):
    """What a CRF has learnt."""

    templates: Sequence[str]
    dictionary: Dictionary
    weights: NDArray[np.int8]
    """As `_crf_scores` describes."""
    biases: Indices
    """(states,): in the units of `weights`. They hold back pairs of tags that are rare."""
    transitions: NDArray[np.float32]
    """(states + 1, states + 1), with the sentence boundary last."""

    def table(self, parts: Indices) -> _crf_scores.Table:
        encoded = templates.encode(self.templates)
        return _crf_scores.Table(self, parts, encoded)

    def chain(self) -> Transitions:
        return Transitions.of_rows(self.transitions)


class CRFTagger(Tagger):
    """A discriminative model: P(tags | words) is proportional to exp(the path's score)."""

    method = "crf"

    def __init__(self, common: Common, parameters: Parameters) -> None:
        self.parameters = parameters
        super().__init__(common, parameters.chain())

    def _new_table(self) -> "_Table":
        return _Table(self.parameters.table(self.common.states.parts), self.transitions.size)

    def _parts(self) -> tuple[dict[str, Any], dict[str, NDArray[Any]]]:
        listed, dictionary, weights, biases, transitions = self.parameters
        arrays: dict[str, NDArray[Any]] = {
            "weights": weights,
            "biases": biases,
            "transitions": transitions,
            **dictionary.arrays(),
        }
        return {"templates": list(listed)}, arrays

    @classmethod
    def _from_parts(cls, common: Common, contents: Contents) -> Self:
        size = len(common.states)
        parameters = Parameters(
            contents.header["templates"],
            Dictionary.from_contents(contents, len(common.vocabulary.keys), size),
            contents.array("weights", np.int8, None),
            contents.array("biases", np.int32, size),
            contents.array("transitions", np.float32, size + 1, size + 1),
        )
        require(len(templates.encode(parameters.templates)), "no templates")
        require(_crf_scores.PADDING < len(parameters.weights) < 2**31, "weights has the wrong size")
        require(np.abs(parameters.biases / 1e6).max() < 1, "biases is out of range")
        require(np.abs(parameters.transitions).max() < 1e6, "transitions is out of range")
        return cls(common, parameters)


class _Table:
    """Context matters to a CRF, so each position gets a column of its own."""

    by_opening = False

    def __init__(self, table: _crf_scores.Table, size: int) -> None:
        self._table, self._size = table, size

    def add(self, features: NDArray[Any], facts: Indices, allowed: list[Allowed | None]) -> None:
        self._table.add(features, facts, allowed)

    def bytes_used(self) -> int:
        return self._table.bytes_used()

    def trellis(self, types: Indices, offsets: Offsets) -> Trellis:
        bounds, states, scores = self._table.score(types, offsets)
        return Trellis.of_candidates(self._size, np.diff(bounds), states, scores, np.diff(offsets))
