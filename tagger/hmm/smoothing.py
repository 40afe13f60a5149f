"""Step 2: smooth. Counts become probabilities, none of which is zero.

Laplace smoothing pretends that every outcome was seen alpha more times than it was:

    transitions   P(tag | last tag) = (count(last tag, tag) + alpha) / (count(last tag) + alpha × N)
    emissions     P(word | tag)     = (count(word, tag) + alpha) / (count(tag) + alpha × V)

N is the number of tags, plus one for the end of a sentence, and V is the number of known words.
That is the textbook model. The default one refines both: its transitions look two tags back, below,
and its emissions spread their pseudo-counts by the word's spelling, in emissions.py.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagger.hmm.counts import Tables
from tagger.lattice import Transitions

Probabilities = NDArray[np.float64]


def laplace(count: Any, total: Any, outcomes: int, alpha: float) -> Probabilities:
    """The probability of an outcome that was seen `count` times in `total`. Both may be arrays."""
    return np.asarray((count + alpha) / (total + alpha * outcomes))


def bigram_transitions(tables: Tables, alpha: float) -> Probabilities:
    """(states + 1, states + 1): P(tag | last tag), with the boundary last."""
    counts = tables.bigram_counts()
    totals = counts.sum(axis=1, keepdims=True)
    tags = len(counts) - 1
    probabilities = laplace(counts, totals, tags + 1, alpha)
    # No sentence is empty, so the end cannot follow the start.
    probabilities[tags, :tags] = laplace(counts[tags, :tags], totals[tags], tags, alpha)
    return probabilities


class SmoothedEmissions(NamedTuple):
    """P(word | tag), without the table of all words by all tags."""

    seen: Probabilities
    """For each of `Tables.word_counts`."""
    unseen: Probabilities
    """(states,): for any word that the tag was never seen with."""


def laplace_emissions(tables: Tables, alpha: float) -> SmoothedEmissions:
    tag_counts, words = tables.tag_counts(), len(tables.word_bounds) - 1
    seen = laplace(tables.word_counts, tag_counts[tables.word_states], words, alpha)
    return SmoothedEmissions(seen, unseen=laplace(0, tag_counts, words, alpha))


def trigram_transitions(tables: Tables, alpha: float, backoff: float | None) -> Transitions:
    """P(tag | a, b), for the last two tags a and b. Few triples occur, so most is left to a prior:

        P(tag | a, b) = (count(a, b, tag) + weight × prior(tag)) / (count(a, b) + weight)

    With `backoff`, after Witten and Bell, the prior is P(tag | b), and its weight is `backoff` for
    each different tag that followed a and b. Without, all tags get alpha: Laplace smoothing again.
    """
    prior = bigram_transitions(tables, alpha)
    side = len(prior)
    a, b, tag = tables.trigrams.T
    pairs, pair, kinds = np.unique(a * side + b, return_inverse=True, return_counts=True)
    if backoff is None:
        prior, weights = np.full_like(prior, 1 / side), np.full(len(pairs), alpha * side)
    else:
        weights = backoff * kinds
    totals = np.bincount(pair, tables.trigram_counts) + weights
    seen = (tables.trigram_counts + weights[pair] * prior[b, tag]) / totals[pair]
    return Transitions.backing_off(
        np.log(prior, out=prior),
        np.column_stack(np.divmod(pairs, side)),
        np.log(weights / totals),
        tables.trigrams,
        np.log(seen),
    )
