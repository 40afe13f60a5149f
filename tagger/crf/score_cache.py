# mypy: disable-error-code="attr-defined, has-type, index, misc, no-any-return, operator"
# mypy: disable-error-code="untyped-decorator, valid-type"
"""Kernel: from words to a trellis, with each word's own features summed only once."""

from typing import Any

import cython
import numpy as np
from cython.cimports.tagger.columns import Column
from cython.cimports.tagger.crf.weights import (
    MOST_SLOTS,
    MOST_TAGS,
    REACH,
    Token,
    Type,
    Weights,
    Window,
    fill_trellis,
    move,
    present,
    type_size,
)
from cython.cimports.tagger.lattice.trellis import Trellis, address, new_trellis
from cython.cimports.tagger.words.cache import Found, Store, TypeCache
from cython.cimports.tagger.words.features import FEATURES, Word

Index = cython.typedef(cython.Py_ssize_t)
Types = cython.typedef(cython.pointer[cython.pointer[cython.const[Type]]])

LONG_WORK = cython.declare(Index, 256)  # words, for which it pays to let other threads run


@cython.final
@cython.cclass
class ScoreCache(TypeCache):
    """Tagging: a word's record is its `Type`."""

    weights: Weights
    chosen: cython.int[::1]

    def __init__(self, describer: Any, weights: Weights) -> None:
        TypeCache.__init__(self, describer, False)
        self.weights, self.chosen = weights, np.empty(weights.size + 1, np.int32)

    @cython.cfunc
    def record(self, word: cython.pointer[Word], allowed: Any, store: Store) -> cython.p_void:
        slots = cython.declare(cython.int[MOST_SLOTS])
        row = cython.declare(cython.short[MOST_TAGS])
        chosen: cython.p_int = cython.address(self.chosen[0])
        self.weights.own_slots(word, slots)
        self.weights.add_rows(slots, present(slots, FEATURES), self.weights.last_tag, row)
        width: cython.int = 0
        if allowed is None:
            width = self.weights.shortlist(word, row, chosen)
        else:
            for state in allowed:
                chosen[width] = state
                width += 1
        type = cython.cast(cython.pointer[Type], store.allocate(type_size(width)))
        self.weights.fill(type, word, row, chosen, width)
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
        trellis: Trellis = new_trellis(self.weights.size, sentences, forms.length, cells)
        trellis.owner = found.store
        for at in range(sentences + 1):
            trellis.offsets[at] = offsets[at]
        if forms.length < LONG_WORK:
            fill_trellis(self.weights, types, trellis)
        else:
            with cython.nogil:
                fill_trellis(self.weights, types, trellis)
        return trellis

    def slots(self, forms: Column, position: Index) -> tuple[list[int], list[int]]:
        """The slots of one word's own features and templates in a sentence; -1 if unused."""
        word = cython.declare(Word)
        window = cython.declare(Window)
        own = cython.declare(cython.int[MOST_SLOTS])
        context = cython.declare(cython.int[MOST_SLOTS])
        spelling = self.describer.spelling(forms[position])
        self.describer.describe(spelling, False, cython.address(word))
        self.weights.own_slots(cython.address(word), own)
        found: Found = self.look_up(forms, cython.NULL, 0, None)
        at: Index
        for at in range(position + 1):
            move(cython.address(window), cython.cast(Types, found.records), at, forms.length)
        count: cython.int = self.weights.template_count
        self.weights.context_slots(cython.address(window), 0, count, context)
        token = cython.declare(Token)
        scores = np.empty(self.weights.size)
        cells: cython.p_double = cython.cast(cython.p_double, address(scores))
        self.weights.begin(cython.address(token), window.around[REACH], cells)
        if not self.weights.score(cython.address(token), cython.address(window), 1):
            for at in range(self.weights.pruning.first_templates, count):
                context[at] = -1
        return (
            [own[at] for at in range(FEATURES)],
            [context[at] for at in range(count)],
        )
