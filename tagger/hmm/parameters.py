"""What an HMM is made of, and the choices and constants that turn its counts into scores."""

from typing import Any, NamedTuple, Self

import numpy as np

from tagger.errors import InputError
from tagger.hmm.counts import Tables
from tagger.hmm.unknown import UnknownWordModel
from tagger.labels import Labels
from tagger.words.vocabulary import Vocabulary


class HMMOptions(NamedTuple):
    """How counts become probabilities."""

    order: int = 2
    smoothing: str = "backoff"
    alpha: float = 1.0
    unknown: str = "model"

    @classmethod
    def checked(cls, **given: Any) -> Self:
        """Fill in the defaults. The textbook Laplace model is of order 1."""
        if given.get("smoothing") == "laplace":
            given.setdefault("order", 1)
        order, method, alpha, unknown = cls(**given)
        for name, value, choices in (
            ("order", order, (1, 2)),
            ("smoothing", method, ("backoff", "laplace")),
            ("unknown", unknown, ("model", "uniform")),
        ):
            if value not in choices:
                raise InputError(f"{name} is {value!r}. Choose {choices[0]!r} or {choices[1]!r}.")
        if not isinstance(alpha, int | float | np.number) or not 1e-100 <= alpha <= 1e100:
            raise InputError(f"alpha is {alpha!r}. Give a number above 0, such as 1 or 0.01.")
        return cls(int(order), method, float(alpha), unknown)


class Backoff(NamedTuple):
    """The constants of the default smoothing, chosen on dev splits. A model saves its own."""

    trigram_weight: float = 6.0
    """How much trigrams rely on bigrams (see smoothing.py). Witten and Bell's own value is 1."""
    pseudo_count: float = 0.5
    """What a word's spelling adds to its counts, over all its tags together."""
    least_share: float = 0.015
    """A state not seen with the word needs this share of the top mass (see emissions.py)."""
    least_seen_share: float = 0.002
    """Even a state that was seen with the word needs this share."""
    most_guesses: int = 12
    """The spelling suggests at most this many states."""
    narrowing: float = 0.85
    """While it suggests more, the gap allowed below the best logit is multiplied by this."""
    most_ties: int = 16
    """If it cannot tell more states apart, this many of the commonest are candidates."""
    largest_loan: float = 20.0
    """The counts of `are`, scaled down to this total, go to `ARE` and to an opening `Are`."""


class HMMParts(NamedTuple):
    labels: Labels
    vocabulary: Vocabulary
    tables: Tables
    unknown: UnknownWordModel
    options: HMMOptions
    backoff: Backoff
