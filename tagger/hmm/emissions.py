# mypy: disable-error-code="attr-defined, index, misc, no-any-return, operator"
# mypy: disable-error-code="untyped-decorator, valid-type"
"""Kernel: a word's candidate tags and emission scores, worked out once for each word type.

Under Laplace smoothing, every tag is a candidate. The default, backoff, gives its pseudo-counts to
the tags that the spelling suggests (unknown.py) and that the word has in its other case:

    mass[tag]     = count(word, tag) + pseudo_count × P(tag | spelling) + loan × P(tag | other case)
    P(word | tag) = mass[tag] / count(tag)

Tags with too little mass are left out, which is most of what makes tagging fast.
"""

from typing import Any

import cython
import numpy as np
from cython.cimports.libc.math import exp, log
from cython.cimports.tagger.columns import Column
from cython.cimports.tagger.hashing import KeyTable
from cython.cimports.tagger.lattice.trellis import Candidates, Trellis, address, new_trellis
from cython.cimports.tagger.words.cache import Found, Store, TypeCache
from cython.cimports.tagger.words.features import FEATURES, SHAPE, Word

Index = cython.typedef(cython.Py_ssize_t)
Limits = cython.struct(  # `scorer.Backoff` says what these are
    pseudo_count=cython.double,
    least_share=cython.double,
    least_seen_share=cython.double,
    most_guesses=cython.int,
    narrowing=cython.double,
    most_ties=cython.int,
    largest_loan=cython.double,
)
NARROWEST_MARGIN = cython.declare(cython.double, 0.1)
LOWEST_LOGIT = cython.declare(cython.float, -50)  # below the best, so that no tag is impossible


@cython.final
@cython.cclass
class EmissionCache(TypeCache):
    """A word's emissions do not depend on its neighbours, so its record is its trellis column."""

    size: cython.int
    limits: Limits
    word_bounds: cython.const[cython.longlong][::1]
    word_states: cython.const[cython.int][::1]
    word_counts: cython.const[cython.longlong][::1]
    tag_counts: cython.const[cython.double][::1]
    rows: KeyTable  # this and the next two are the unknown-word model
    weights: cython.const[cython.float][:, ::1]
    bias: cython.const[cython.float][::1]
    is_laplace: cython.bint
    guesses: cython.bint  # whether unknown words back off even under Laplace smoothing
    seen: cython.const[cython.double][::1]  # this and the next are Laplace's emissions
    unseen: cython.const[cython.double][::1]

    logits: cython.float[::1]  # (states,), for the word at hand
    masses: cython.double[::1]  # likewise
    chosen: cython.int[::1]

    def __init__(
        self, describer: Any, tables: Any, unknown: Any, backoff: Any, laplace: Any, guesses: bool
    ) -> None:
        TypeCache.__init__(self, describer, True)
        self.size, self.limits, self.guesses = len(unknown.bias), backoff._asdict(), guesses
        self.word_bounds, self.word_states = tables.word_bounds, tables.word_states
        self.word_counts, self.tag_counts = tables.word_counts, tables.tag_counts()
        self.rows, self.bias = KeyTable(unknown.keys), unknown.bias
        self.weights = unknown.weights.astype(np.float32)
        self.is_laplace = laplace is not None
        if self.is_laplace:
            self.seen, self.unseen = laplace
        self.logits, self.masses = np.empty(self.size, np.float32), np.empty(self.size)
        self.chosen = np.empty(self.size + 1, np.int32)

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
        word = cython.declare(Word)
        self.describer.describe(self.describer.spelling(text), opens, cython.address(word))
        self.guess(cython.address(word), allowed)
        guessed = np.array(self.masses)
        self.borrow(word.other_case)
        return guessed, self.masses - guessed

    @cython.cfunc
    def record(self, word: cython.pointer[Word], allowed: Any, store: Store) -> cython.p_void:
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
    def look_up_laplace(self, word: cython.pointer[Word]) -> cython.void:
        """Set the masses to the word's probabilities under Laplace smoothing."""
        cell: Index
        for cell in range(self.size):
            self.masses[cell] = self.unseen[cell]
        if word.place >= 0:
            for cell in range(self.word_bounds[word.place], self.word_bounds[word.place + 1]):
                self.masses[self.word_states[cell]] = self.seen[cell]

    @cython.cfunc
    def guess(self, word: cython.pointer[Word], allowed: Any) -> cython.void:
        """Spread the pseudo-count over the states that the spelling suggests or `allowed` has."""
        size: cython.int = self.size
        logits: cython.p_float = cython.address(self.logits[0])
        masses: cython.p_double = cython.address(self.masses[0])
        state: cython.int
        feature: cython.int
        rows = cython.declare(cython.int[64])
        self.rows.find_many(word.features + SHAPE, FEATURES - SHAPE, rows)
        for state in range(size):
            logits[state] = self.bias[state]
        for feature in range(FEATURES - SHAPE):
            if rows[feature] >= 0:
                weights: cython.p_const_float = cython.address(self.weights[rows[feature], 0])
                for state in range(size):
                    logits[state] += weights[state]
        top: cython.float = logits[0]
        for state in range(size):
            top = max(top, logits[state])

        # Order 2 costs the cube of the candidates, so narrow the margin until they are few.
        margin: cython.float = -log(self.limits.least_share)
        while self.rows.count and margin > NARROWEST_MARGIN:
            within: cython.int = 0
            for state in range(size):
                within += logits[state] >= top - margin
            if within <= self.limits.most_guesses:
                break
            margin *= self.limits.narrowing

        total: cython.double = 0
        room: cython.int = self.limits.most_ties
        for state in range(size):
            masses[state] = 0
            if logits[state] >= top - margin and room:
                room -= 1
                masses[state] = exp(logits[state] - top)
                total += masses[state]
        if allowed is not None:
            for state in allowed:
                masses[state] = exp(max(logits[state] - top, LOWEST_LOGIT))
        scale: cython.double = self.limits.pseudo_count / total
        for state in range(size):
            masses[state] *= scale

    @cython.cfunc
    @cython.exceptval(check=False)
    def borrow(self, place: Index) -> cython.double:
        """Add a share of the counts of any known word at `place`, and return the largest added."""
        if place < 0:
            return 0
        most: cython.double = 0
        total: cython.double = 0
        cell: Index
        for cell in range(self.word_bounds[place], self.word_bounds[place + 1]):
            total += self.word_counts[cell]
        share: cython.double = min(1.0, self.limits.largest_loan / total)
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
        least: cython.double = min(most * self.limits.least_share, 1)
        return max(least, most * self.limits.least_seen_share, 1e-30)
