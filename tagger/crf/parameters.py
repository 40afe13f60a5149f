"""What a CRF has learned, and how it is saved. scoring.py shows how these make a score."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from tagger.crf import templates
from tagger.crf.scoring import StateScorer
from tagger.document import MAX_TAGS
from tagger.labels import Allowed, Labels
from tagger.learn.weights import STEP
from tagger.storage.part import Part, require, widths
from tagger.words.vocabulary import Indices, Integers

PADDING = 2 * MAX_TAGS + 16  # room for the widest row of weights at the last slot


class TagDictionary(NamedTuple):
    """The states that each frequent word may take. Words share entries; entry 0 allows any."""

    entries: Indices
    """(known words,): each word's entry."""
    bounds: Integers
    """(entries + 1,): entry i has the `states` from `bounds[i]` up to `bounds[i + 1]`."""
    states: Indices

    @classmethod
    def of(cls, allowed: Sequence[Allowed]) -> Self:
        """Build it from the states that each known word may take, where () allows any."""
        numbers: dict[Allowed, int] = {(): 0}
        entries = [numbers.setdefault(states, len(numbers)) for states in allowed]
        bounds = np.cumsum([0, *map(len, numbers)], dtype=np.int64)
        states = [state for entry in numbers for state in entry]
        return cls(np.array(entries, np.int32), bounds, np.array(states, np.int32))

    def allowed(self) -> list[Allowed]:
        """Return the states of each known word, as `of` takes them."""
        listed = [tuple(states.tolist()) for states in np.split(self.states, self.bounds[1:-1])]
        return [listed[entry] for entry in self.entries.tolist()]

    @classmethod
    def load(cls, part: Part, words: int, size: int) -> Self:
        states = part.array("entry_states", np.int32, None, below=size)
        bounds = part.bounds("entry_widths", None, len(states))
        count = len(bounds) - 1
        ranks = np.repeat(np.arange(count), np.diff(bounds)) * size + states
        require(bounds[1] == 0 and (np.diff(ranks) > 0).all(), "entry_states is out of order")
        return cls(part.array("word_entries", np.int32, words, below=count), bounds, states)


class Pruning(NamedTuple):
    """What tagging leaves out to save time. Scores are in units of `CRFParameters.step`."""

    margin: int = 256
    """A state is a candidate if the word's own features score it this close to the best one."""
    listed_margin: int = 448
    """The same, for a word that the tag dictionary restricts."""
    most_candidates: int = 18
    narrowing: int = 16
    """The margin shrinks by this much at a time, until the candidates are few enough."""
    first_templates: int = templates.MOST_TEMPLATES
    """This many templates are added for every word, and the rest only for a word still in doubt."""
    lead: int = 256
    """A word is in doubt unless its best candidate is this far ahead of the next."""


class CRFParameters(NamedTuple):
    tag_dictionary: TagDictionary
    weights: NDArray[np.int8]
    """One array of overlapping rows, as learn/weights.py describes."""
    biases: Indices
    """(states,): in units of `step`. They penalize rare combinations of an XPOS and a UPOS."""
    transitions: NDArray[np.float32]
    """(states + 1, states + 1), with the sentence boundary last."""
    templates: Sequence[str] = templates.DEFAULT
    pruning: Pruning = Pruning()
    step: float = STEP
    """What a weight of 1 adds to a log score."""

    def slots(self) -> int:
        """The number of places at which a row of weights may begin."""
        return len(self.weights) - PADDING

    def compiled(self, labels: Labels) -> StateScorer:
        return StateScorer(self, labels.tag_numbers)

    def saved(self) -> Part:
        fields = {"templates": self.templates, "pruning": self.pruning._asdict(), "step": self.step}
        arrays: dict[str, NDArray[Any]] = {
            "weights": self.weights,
            "biases": self.biases,
            "transitions": self.transitions,
            "word_entries": self.tag_dictionary.entries,
            "entry_widths": widths(self.tag_dictionary.bounds),
            "entry_states": self.tag_dictionary.states,
        }
        return Part(fields, arrays)

    @classmethod
    def load(cls, part: Part, words: int, size: int) -> Self:
        loaded = cls(
            TagDictionary.load(part, words, size),
            part.array("weights", np.int8, None),
            part.array("biases", np.int32, size),
            part.array("transitions", np.float32, size + 1, size + 1),
            part.fields["templates"],
            Pruning(**part.fields["pruning"]),
            part.fields["step"],
        )
        require(PADDING < len(loaded.weights) < 2**31, "weights has the wrong size")
        require(np.abs(loaded.biases / 1e6).max() < 1, "biases is out of range")
        require(np.abs(loaded.transitions).max() < 1e6, "transitions is out of range")
        require(all(1 <= limit < 1e5 for limit in loaded.pruning), "bad pruning")
        require(0 < loaded.step <= 1, "bad step")
        return loaded
