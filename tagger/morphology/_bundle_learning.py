# mypy: disable-error-code="attr-defined, has-type, index, no-any-return, operator, valid-type"
# mypy: disable-error-code="untyped-decorator"
"""Kernel: learn the weights of a Chooser, by running its steps and correcting each.

Each step has a loss of its own, so that its shortlist or its chances are fit for the next to read.
Agreement reads what the neighbours are predicted to have, as it must in use, and never their gold.
"""

from typing import Any

import cython
import numpy as np
from cython.cimports.tagger.morphology._bundles import LINK_GAIN, Chooser, Token, Word, turn_of
from cython.cimports.tagger.morphology._weights import Features, softmax

Index = cython.typedef(cython.Py_ssize_t)
Int = cython.typedef(cython.int)
Ints = cython.typedef(cython.const[cython.int][::1])
Flags = cython.typedef(cython.const[cython.uchar][::1])

# `steps` has the features that each of the three steps used.
Lesson = cython.struct(word=Word, gold=Int, steps=Features[3])

LONGEST = 256  # words; a longer sentence is learnt in pieces
EARLY_SHARE = cython.declare(cython.float, 0.15)  # what the losses of steps 1 and 2 count for
LEARNT = cython.declare(cython.float, 0.98)  # at this chance of the gold state, nothing changes


@cython.final
@cython.cclass
class Learner:
    """Improves a Chooser's weights in place."""

    chooser: Chooser
    room: list[Any]
    tokens: cython.pointer[Token]
    lessons: cython.pointer[Lesson]
    state_slopes: cython.float[::1]
    value_slopes: cython.float[::1]
    feature_slopes: cython.float[::1]

    def __init__(self, chooser: Chooser) -> None:
        self.chooser = chooser
        self.room = [bytearray(LONGEST * cython.sizeof(Token))]
        self.room.append(bytearray(LONGEST * cython.sizeof(Lesson)))
        self.tokens = cython.cast(cython.pointer[Token], cython.cast(cython.p_char, self.room[0]))
        self.lessons = cython.cast(cython.pointer[Lesson], cython.cast(cython.p_char, self.room[1]))
        scratch = np.zeros((3, len(chooser.state_scores)), np.float32)
        self.state_slopes, self.value_slopes, self.feature_slopes = scratch

    def learn(self, examples: Any, spans: list[list[int]], blind: Flags) -> None:
        """Learn from the sentences that begin and end at `spans`.

        The `blind` words are read as if new, or else context would be learnt too little.
        """
        texts: list[str] = examples.texts
        tags: list[str] = examples.tags
        fine_tags: list[str] = examples.fine_tags
        words: Ints = examples.words
        fine: Ints = examples.fine
        states: Ints = examples.states
        start: Index
        stop: Index
        at: Index
        for start, stop in spans:
            while start < stop:
                count: Int = min(stop - start, LONGEST)
                for at in range(start, start + count):
                    self.lessons[at - start].gold = states[at]
                    text, tag = texts[words[at]], tags[states[at]]
                    self.read(at - start, text, tag, fine_tags[fine[at]], blind[at])
                self.learn_context(count)
                start += count

    @cython.cfunc
    def read(self, at: Index, text: str, tag: str, fine: str, is_blind: cython.bint) -> cython.void:
        """Run and correct step 1, and put the gold state among the candidates."""
        chooser: Chooser = self.chooser
        lesson: cython.pointer[Lesson] = self.lessons + at
        word: cython.pointer[Word] = cython.address(lesson.word)
        self.tokens[at].word = word
        number: Int = chooser.read_word(text, tag, fine, is_blind, word, lesson.steps)
        first: Int = chooser.tag_bounds[number]
        count: Int = chooser.tag_bounds[number + 1] - first
        slopes: cython.p_float = cython.address(self.state_slopes[0])
        softmax(cython.address(chooser.state_scores[0]), count, slopes)
        place: Int
        if slopes[lesson.gold - first] < LEARNT:
            slopes[lesson.gold - first] -= 1
            for place in range(count):
                if slopes[place]:
                    self.correct_state(first + place, EARLY_SHARE * slopes[place], lesson.steps, 1)
            self.correct_values(lesson.steps, 1)
        for place in range(word.width):
            if word.candidates[place].state == lesson.gold:
                return
        word.candidates[word.width].state = lesson.gold
        word.candidates[word.width].score = chooser.state_scores[lesson.gold - first]
        word.width += 1
        chooser.mark_features(word)

    @cython.cfunc
    @cython.exceptval(check=False)
    def learn_context(self, count: Int) -> cython.void:
        chooser: Chooser = self.chooser
        at: Int
        step: Int
        number: Int
        for at in range(count):
            token: cython.pointer[Token] = self.tokens + at
            chooser.read_context(self.tokens, count, at, self.lessons[at].steps + 1)
            if token.word.candidates[token.best].state != self.lessons[at].gold:
                token.is_settled = False
            if not token.is_settled:
                self.correct_states(at, 2, EARLY_SHARE)
                self.correct_values(self.lessons[at].steps, 2)
        for number in range(chooser.passes):
            for step in range(count):
                at = turn_of(number, step, count)
                if self.tokens[at].is_settled:
                    continue
                chooser.agree(self.tokens, at, self.lessons[at].steps + 2)
                if number == chooser.passes - 1:
                    self.correct_states(at, 3, 1)
                    self.correct_links(at)
                    self.correct_values(self.lessons[at].steps, 3)

    @cython.cfunc
    @cython.exceptval(check=False)
    def correct_states(self, at: Int, steps: Int, share: cython.float) -> cython.void:
        """The gradient of the log loss for a candidate is its chance, less 1 if it is gold."""
        token: cython.pointer[Token] = self.tokens + at
        place: Int
        for place in range(token.word.width):
            state: Int = token.word.candidates[place].state
            slope: cython.float = token.chances[place] - (state == self.lessons[at].gold)
            self.correct_state(state, share * slope, self.lessons[at].steps, steps)

    @cython.cfunc
    @cython.exceptval(check=False)
    def correct_state(
        self, state: Int, slope: cython.float, features: cython.pointer[Features], steps: Int
    ) -> cython.void:
        """Move a state's own column, and add its slope to those of its values."""
        chooser: Chooser = self.chooser
        number: Int
        for number in range(steps):
            column: Int = chooser.value_count + state
            chooser.weights.descend(features + number, column, 1, cython.address(slope))
        for number in range(chooser.value_bounds[state], chooser.value_bounds[state + 1]):
            self.value_slopes[chooser.values[number]] += slope

    @cython.cfunc
    @cython.exceptval(check=False)
    def correct_values(self, features: cython.pointer[Features], steps: Int) -> cython.void:
        """Move the values' columns, and clear their slopes."""
        slopes: cython.p_float = cython.address(self.value_slopes[0])
        number: Int
        for number in range(steps):
            self.chooser.weights.descend(features + number, 0, self.chooser.value_count, slopes)
        for number in range(self.chooser.value_count):
            slopes[number] = 0

    @cython.cfunc
    @cython.exceptval(check=False)
    def correct_links(self, at: Int) -> cython.void:
        chooser: Chooser = self.chooser
        link = cython.declare(Features)
        slopes: cython.p_float = cython.address(self.feature_slopes[0])
        number: Int
        place: Int
        cell: Int
        for number in range(chooser.link_bounds.shape[0] - 1):
            other: cython.pointer[Token] = chooser.link(
                self.tokens, at, number, cython.address(link)
            )
            if not other:
                continue
            for cell in range(chooser.feature_count):
                slopes[cell] = 0
            for place in range(other.word.width):
                chance: cython.float = LINK_GAIN * other.chances[place]
                state: Int = other.word.candidates[place].state
                for cell in range(chooser.value_bounds[state], chooser.value_bounds[state + 1]):
                    value: Int = chooser.values[cell]
                    slopes[chooser.feature_numbers[value]] += chance * self.value_slopes[value]
            chooser.weights.descend(cython.address(link), 0, chooser.feature_count, slopes)
