# mypy: disable-error-code="attr-defined, index, misc, no-any-return, operator"
# mypy: disable-error-code="untyped-decorator, valid-type"
"""Kernel: a word's candidate tags and emission scores, worked out once for each word type.

Under Laplace smoothing, every tag is a candidate. The default smoothing, backoff, adds its
pseudo-counts only to the tags that the spelling suggests (unknown.py), and to those that the word
has in its other letter case:

    mass[tag]     = count(word, tag) + pseudo_count × P(tag | spelling) + loan × P(tag | other case)
    P(word | tag) = mass[tag] / count(tag)

The *other case* of `ARE`, or of an `Are` that opens a sentence, is `are`. The *loan* is the count
of that spelling, up to a limit. Tags with too little mass are left out, which is most of what makes
tagging fast.
"""

from typing import Any

import cython
import numpy as np
from cython.cimports.libc.math import log
from cython.cimports.tagger.columns import Column
from cython.cimports.tagger.hmm.unknown import UnknownWordModel
from cython.cimports.tagger.lattice.trellis import Candidates, Trellis, address, new_trellis
from cython.cimports.tagger.words.cache import Found, Store, TypeCache
from cython.cimports.tagger.words.features import WordFeatures

Index = cython.typedef(cython.Py_ssize_t)


@cython.final
@cython.cclass
class EmissionCache(TypeCache):
    """Caches each word's whole trellis column, since emissions do not depend on the neighbours."""

    size: cython.int
    unknown: UnknownWordModel
    pseudo_count: cython.double  # `parameters.Backoff` explains this and the next three
    least_share: cython.double
    least_seen_share: cython.double
    largest_loan: cython.double
    word_bounds: cython.const[cython.longlong][::1]
    word_states: cython.const[cython.int][::1]
    word_counts: cython.const[cython.longlong][::1]
    tag_counts: cython.const[cython.double][::1]
    is_laplace: cython.bint
    guesses: cython.bint  # whether unknown words use unknown.py even under Laplace smoothing
    seen: cython.const[cython.double][::1]  # `smoothing.SmoothedEmissions` explains these two.
    unseen: cython.const[cython.double][::1]

    masses: cython.double[::1]  # (states,), for the word at hand
    chosen: cython.int[::1]

    def __init__(
        self, extractor: Any, tables: Any, unknown: Any, backoff: Any, laplace: Any, guesses: bool
    ) -> None:
        TypeCache.__init__(self, extractor, True)
        self.size, self.unknown, self.guesses = len(unknown.bias), unknown, guesses
        self.pseudo_count, self.largest_loan = backoff.pseudo_count, backoff.largest_loan
        self.least_share, self.least_seen_share = backoff.least_share, backoff.least_seen_share
        self.word_bounds, self.word_states = tables.word_bounds, tables.word_states
        self.word_counts, self.tag_counts = tables.word_counts, tables.tag_counts()
        self.is_laplace = laplace is not None
        if self.is_laplace:
            self.seen, self.unseen = laplace
        self.masses, self.chosen = np.empty(self.size), np.empty(self.size + 1, np.int32)

    def trellis(self, document: Any, limits: Any = None) -> Trellis:
        forms: Column = document.forms
        offsets: cython.p_longlong = cython.cast(cython.p_longlong, address(document.offsets))
        sentences: Index = len(document.offsets) - 1
        found: Found = self.look_up(forms, offsets, sentences, limits)
        trellis: Trellis = new_trellis(self.size, sentences, forms.length, 0)
        trellis.owner = found.store
        at: Index
        for at in range(sentences + 1):
            trellis.offsets[at] = offsets[at]
        for at in range(forms.length):
            trellis.columns[at] = cython.cast(cython.pointer[Candidates], found.records[at])[0]
        return trellis

    def pseudo_counts(self, text: str, opens: bool, allowed: Any = None) -> tuple[Any, Any]:
        """(states,) each: what the spelling, and the word's other case, add to its counts."""
        word = cython.declare(WordFeatures)
        self.extractor.extract(self.extractor.spelling(text), opens, cython.address(word))
        self.guess(cython.address(word), allowed)
        guessed = np.array(self.masses)
        self.borrow(word.other_case)
        return guessed, self.masses - guessed

    @cython.cfunc
    def record(
        self, word: cython.pointer[WordFeatures], allowed: Any, store: Store
    ) -> cython.p_void:
        is_laplace: cython.bint = self.is_laplace and (word.place >= 0 or not self.guesses)
        least: cython.double = 0
        if is_laplace:
            self.look_up_laplace(word)
        else:
            self.guess(word, allowed)
            least = self.add_counts(word.place, self.borrow(word.other_case))

        width: cython.int = 0
        state: cython.int
        if allowed is None:
            for state in range(self.size):
                self.chosen[width] = state
                width += self.masses[state] >= least
        else:
            for width, state in enumerate(allowed):
                self.chosen[width] = state
            width = len(allowed)

        column = cython.cast(
            cython.pointer[Candidates], store.allocate(cython.sizeof(Candidates) + 12 * width)
        )
        scores: cython.p_double = cython.cast(cython.p_double, column + 1)
        states: cython.p_int = cython.cast(cython.p_int, scores + width)
        at: Index
        for at in range(width):
            states[at] = state = self.chosen[at]
            scores[at] = log(self.masses[state] / (1 if is_laplace else self.tag_counts[state]))
        column.width, column.states, column.scores = width, states, scores
        return column

    @cython.cfunc
    @cython.exceptval(check=False)
    def look_up_laplace(self, word: cython.pointer[WordFeatures]) -> cython.void:
        """Set the masses to the word's probabilities under Laplace smoothing."""
        cell: Index
        for cell in range(self.size):
            self.masses[cell] = self.unseen[cell]
        if word.place >= 0:
            for cell in range(self.word_bounds[word.place], self.word_bounds[word.place + 1]):
                self.masses[self.word_states[cell]] = self.seen[cell]

    @cython.cfunc
    def guess(self, word: cython.pointer[WordFeatures], allowed: Any) -> cython.void:
        """Spread the pseudo-count over the states that the spelling suggests or `allowed` has."""
        masses: cython.p_double = cython.address(self.masses[0])
        self.unknown.guess(word, allowed, masses)
        state: Index
        for state in range(self.size):
            masses[state] *= self.pseudo_count

    @cython.cfunc
    @cython.exceptval(check=False)
    def borrow(self, place: Index) -> cython.double:
        """Add the loan from the known word at `place`, if any, and return the most a state got."""
        if place < 0:
            return 0
        most: cython.double = 0
        total: cython.double = 0
        cell: Index
        for cell in range(self.word_bounds[place], self.word_bounds[place + 1]):
            total += self.word_counts[cell]
        share: cython.double = min(1.0, self.largest_loan / total)
        for cell in range(self.word_bounds[place], self.word_bounds[place + 1]):
            self.masses[self.word_states[cell]] += share * self.word_counts[cell]
            most = max(most, share * self.word_counts[cell])
        return most

    @cython.cfunc
    @cython.exceptval(check=False)
    def add_counts(self, place: Index, most: cython.double) -> cython.double:
        """Add a known word's counts, and return the mass that makes a state a candidate."""
        cell: Index
        if place >= 0:
            for cell in range(self.word_bounds[place], self.word_bounds[place + 1]):
                self.masses[self.word_states[cell]] += self.word_counts[cell]
                most = max(most, self.masses[self.word_states[cell]])
        # A state that the word was seen with has a mass of 1 or more.
        least: cython.double = min(most * self.least_share, 1)
        return max(least, most * self.least_seen_share, 1e-30)
