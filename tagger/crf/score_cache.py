# mypy: disable-error-code="attr-defined, has-type, index, misc, no-any-return, operator"
# mypy: disable-error-code="untyped-decorator, valid-type"
"""Kernel: turns words into a trellis, and sums each word type's own features only once.

A word's own features are those that need no context. A feature's *slot* is the place of its weights
in the hashed array of `learn/weights.py`. `scoring.py` does the sums, and defines `WordType`.
"""

from typing import Any

import cython
import numpy as np
from cython.cimports.tagger.columns import Column
from cython.cimports.tagger.crf.scoring import (
    MOST_SLOTS,
    MOST_TAGS,
    Occurrence,
    StateScorer,
    Window,
    WordType,
    move,
    type_size,
)
from cython.cimports.tagger.lattice.trellis import Trellis, address, new_trellis
from cython.cimports.tagger.words.cache import Found, Store, TypeCache
from cython.cimports.tagger.words.features import WordFeatures

Index = cython.typedef(cython.Py_ssize_t)
Types = cython.typedef(cython.pointer[cython.pointer[cython.const[WordType]]])

LONG_WORK = cython.declare(Index, 256)  # From this many words on, the GIL is released.


@cython.final
@cython.cclass
class ScoreCache(TypeCache):
    """The CRF's cache in tagging. The record that it keeps for each word is a `WordType`."""

    scorer = cython.declare(StateScorer, visibility="readonly")
    chosen: cython.int[::1]

    def __init__(self, extractor: Any, scorer: StateScorer) -> None:
        TypeCache.__init__(self, extractor, False)
        self.scorer, self.chosen = scorer, np.empty(scorer.size + 1, np.int32)

    @cython.cfunc
    def record(
        self, word: cython.pointer[WordFeatures], allowed: Any, store: Store
    ) -> cython.p_void:
        slots = cython.declare(cython.int[MOST_SLOTS])
        row = cython.declare(cython.short[MOST_TAGS])
        chosen: cython.p_int = cython.address(self.chosen[0])
        count: cython.int = self.scorer.own_slots(word, slots)
        self.scorer.weights.add_rows(slots, count, 0, self.scorer.last_tag + 1, row)
        width: cython.int = 0
        if allowed is None:
            width = self.scorer.choose_candidates(word, row, chosen)
        else:
            for state in allowed:
                chosen[width] = state
                width += 1
        type = cython.cast(cython.pointer[WordType], store.allocate(type_size(width)))
        self.scorer.fill_type(type, word, row, chosen, width)
        return type

    def trellis(self, document: Any, limits: Any = None) -> Trellis:
        forms: Column = document.forms
        offsets: cython.p_longlong = cython.cast(cython.p_longlong, address(document.offsets))
        sentences: Index = len(document.offsets) - 1
        found: Found = self.look_up(forms, offsets, sentences, limits)
        types: Types = cython.cast(Types, found.records)
        cells: Index = 0
        at: Index
        for at in range(forms.length):
            cells += types[at].width
        trellis: Trellis = new_trellis(self.scorer.size, sentences, forms.length, cells)
        trellis.owner = found.store
        for at in range(sentences + 1):
            trellis.offsets[at] = offsets[at]
        if forms.length < LONG_WORK:
            self.scorer.fill_trellis(types, trellis)
        else:
            with cython.nogil:
                self.scorer.fill_trellis(types, trellis)
        return trellis

    def context_slots(self, forms: Column, position: Index) -> list[int]:
        """Return the slots of the context features that tagging uses for one word, in order."""
        found: Found = self.look_up(forms, cython.NULL, 0, None)
        types: Types = cython.cast(Types, found.records)
        window = cython.declare(Window)
        at: Index
        for at in range(position + 1):
            move(cython.address(window), types, at, forms.length)
        word = cython.declare(Occurrence)
        scores: cython.double[::1] = np.empty(self.scorer.size)
        self.scorer.start(cython.address(word), types[position], cython.address(scores[0]))
        count: cython.int = self.scorer.pruning.first_templates
        self.scorer.context_slots(cython.address(window), 0, count, cython.address(word))
        if self.scorer.score_in_stages(cython.address(word), cython.address(window), 1):
            count = self.scorer.templates.count
        self.scorer.context_slots(cython.address(window), 0, count, cython.address(word))
        return [word.slots[at] for at in range(count)]
