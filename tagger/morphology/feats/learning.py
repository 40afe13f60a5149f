# mypy: disable-error-code="attr-defined, has-type, index, no-any-return, operator, valid-type"
# mypy: disable-error-code="untyped-decorator"
"""Kernel: train a BundleScorer by gradient descent on the three steps that scoring.py describes.

Each step has a log loss of its own, so that its result is fit for the next step to read. Step 3
reads the predicted bundles of the linked words, not the gold ones, as it must when it tags.
"""

from typing import Any

import cython
import numpy as np
from cython.cimports.tagger.hashing import Key
from cython.cimports.tagger.learn.templates import MOST_INPUTS
from cython.cimports.tagger.learn.weights import Features, softmax
from cython.cimports.tagger.morphology.feats.scoring import (
    LINK_GAIN,
    BundleScorer,
    TaggedType,
    TaggedWord,
    position_in_pass,
)

Index = cython.typedef(cython.Py_ssize_t)
Int = cython.typedef(cython.int)
Ints = cython.typedef(cython.const[cython.int][::1])

# A word to learn from, with its gold state and the features that each of the three steps used.
GoldWord = cython.struct(word=TaggedType, state=Int, steps=Features[3])

LONGEST = 256  # A sentence with more words is learned in pieces.
EARLY_WEIGHT = 0.15  # The losses of steps 1 and 2 count for this much, and that of step 3 for 1.
LEARNED = 0.98  # Step 1 is not updated for a word whose gold state has this probability.


@cython.final
@cython.cclass
class BundleTrainer:
    """Changes the scorer's weights in place."""

    scorer: BundleScorer
    memory: list[Any]
    words: cython.pointer[TaggedWord]
    gold: cython.pointer[GoldWord]
    early_weight: cython.float
    learned: cython.float
    probabilities: cython.float[::1]
    value_gradients: cython.float[::1]
    link_gradients: cython.float[::1]

    def __init__(self, scorer: BundleScorer) -> None:
        self.scorer, self.early_weight, self.learned = scorer, EARLY_WEIGHT, LEARNED
        words = bytearray(LONGEST * cython.sizeof(TaggedWord))
        gold = bytearray(LONGEST * cython.sizeof(GoldWord))
        self.memory = [words, gold]
        self.words = cython.cast(cython.pointer[TaggedWord], cython.cast(cython.p_char, words))
        self.gold = cython.cast(cython.pointer[GoldWord], cython.cast(cython.p_char, gold))
        scratch = np.zeros((3, len(scorer.state_scores)), np.float32)
        self.probabilities, self.value_gradients, self.link_gradients = scratch

    def learn(
        self,
        gold: Any,
        spellings: list[str],
        states: Ints,
        spans: list[list[int]],
        masked: cython.const[cython.uchar][::1],
    ) -> None:
        """Learn from the sentences that begin and end at `spans`.

        `spellings` has the plain spelling of each string in the table of `gold`. The `masked` words
        are read as if they had never been seen.
        """
        strings: list[str] = gold.table.strings
        forms: Ints = gold.forms
        tags: Ints = gold.tags
        fine: Ints = gold.fine
        start: Index
        stop: Index
        at: Index
        for start, stop in spans:
            while start < stop:
                count: Int = min(stop - start, LONGEST)
                for at in range(start, start + count):
                    self.gold[at - start].state = states[at]
                    text, tag = spellings[forms[at]], strings[tags[at]]
                    self.learn_word(at - start, text, tag, strings[fine[at]], masked[at])
                self.learn_context(count)
                start += count

    def correct(self, text: str, tag: str, fine: str, right: Int, wrong: Int) -> None:
        """Move a word from one state towards another, by the three features that only it has."""
        gold: cython.pointer[GoldWord] = self.gold
        self.scorer.score_word(text, tag, fine, False, cython.address(gold.word), gold.steps)
        gold.steps[0].count = 3
        self.update_state(0, 1, right, -1)
        self.update_state(0, 1, wrong, 1)
        self.update_values(0, 1)

    @cython.cfunc
    def learn_word(
        self, at: Index, text: str, tag: str, fine: str, is_masked: cython.bint
    ) -> cython.void:
        """Run and update step 1, and add the gold state to the candidates if it is missing."""
        scorer: BundleScorer = self.scorer
        gold: cython.pointer[GoldWord] = self.gold + at
        word: cython.pointer[TaggedType] = cython.address(gold.word)
        self.words[at].word = word
        number: Int = scorer.score_word(text, tag, fine, is_masked, word, gold.steps)
        states: cython.p_const_int = cython.address(scorer.tag_states[scorer.tag_bounds[number]])
        count: Int = scorer.tag_bounds[number + 1] - scorer.tag_bounds[number]
        if gold.state < 0:  # The word has a gap, so it is only context for the others.
            return
        right: Int = 0
        while states[right] != gold.state:
            right += 1
        gradients: cython.p_float = cython.address(self.probabilities[0])
        softmax(cython.address(scorer.state_scores[0]), count, gradients)
        if gradients[right] < self.learned:
            gradients[right] -= 1
            for number in range(count):
                if gradients[number]:
                    self.update_state(at, 1, states[number], self.early_weight * gradients[number])
            self.update_values(at, 1)
        for number in range(word.width):
            if word.candidates[number].state == gold.state:
                return
        word.candidates[word.width].state = gold.state
        word.candidates[word.width].score = scorer.state_scores[right]
        word.width += 1
        scorer.mark_features(word)

    @cython.cfunc
    @cython.exceptval(check=False)
    def learn_context(self, count: Int) -> cython.void:
        """Run and update steps 2 and 3 on a sentence."""
        scorer: BundleScorer = self.scorer
        at: Int
        step: Int
        number: Int
        for at in range(count):
            word: cython.pointer[TaggedWord] = self.words + at
            scorer.score_context(self.words, count, at, self.gold[at].steps + 1)
            if 0 <= self.gold[at].state != word.word.candidates[word.best].state:
                word.is_settled = False
            if not word.is_settled and self.gold[at].state >= 0:
                self.update_candidates(at, 2, self.early_weight)
                self.update_values(at, 2)
        for number in range(scorer.passes):
            for step in range(count):
                at = position_in_pass(number, step, count)
                if self.words[at].is_settled:
                    continue
                scorer.score_agreement(self.words, at, self.gold[at].steps + 2)
                if number == scorer.passes - 1 and self.gold[at].state >= 0:
                    self.update_candidates(at, 3, 1)
                    self.update_links(at)
                    self.update_values(at, 3)

    @cython.cfunc
    @cython.exceptval(check=False)
    def update_candidates(self, at: Int, steps: Int, weight: cython.float) -> cython.void:
        """The gradient of the log loss for a candidate is its probability, less 1 if it is gold."""
        word: cython.pointer[TaggedWord] = self.words + at
        rank: Int
        for rank in range(word.word.width):
            state: Int = word.word.candidates[rank].state
            gradient: cython.float = word.probabilities[rank] - (state == self.gold[at].state)
            self.update_state(at, steps, state, weight * gradient)

    @cython.cfunc
    @cython.exceptval(check=False)
    def update_state(self, at: Int, steps: Int, state: Int, gradient: cython.float) -> cython.void:
        """Update a state's weights in the first `steps` steps. Its values collect the gradient."""
        scorer: BundleScorer = self.scorer
        number: Int
        for number in range(steps):
            scorer.weights.update(self.gold[at].steps + number, state, 1, cython.address(gradient))
        for number in range(scorer.value_bounds[state], scorer.value_bounds[state + 1]):
            self.value_gradients[scorer.state_values[number]] += gradient

    @cython.cfunc
    @cython.exceptval(check=False)
    def update_values(self, at: Int, steps: Int) -> cython.void:
        """Update the values' columns in the same way, and set their gradients back to 0."""
        scorer: BundleScorer = self.scorer
        gradients: cython.p_float = cython.address(self.value_gradients[0])
        step: Int
        number: Int
        for step in range(steps):
            scorer.weights.update(self.gold[at].steps + step, 0, scorer.first_values, gradients)
        for number in range(scorer.first_values):
            gradients[number] = 0
        for number in range(scorer.added_values.shape[0]):
            value: Int = scorer.added_values[number]
            for step in range(steps):
                scorer.weights.update(self.gold[at].steps + step, value, 1, gradients + value)
            gradients[value] = 0

    @cython.cfunc
    @cython.exceptval(check=False)
    def update_links(self, at: Int) -> cython.void:
        """A link's gradient for a feature sums those of the values that the other word may have."""
        scorer: BundleScorer = self.scorer
        inputs = cython.declare(Key[MOST_INPUTS])
        scorer.read_inputs(scorer.link_templates, self.words, at, inputs)
        features = cython.declare(Features)
        gradients: cython.p_float = cython.address(self.link_gradients[0])
        link: Int
        rank: Int
        cell: Int
        for link in range(scorer.link_bounds.shape[0] - 1):
            other = scorer.follow_link(self.words, at, link, inputs, cython.address(features))
            if not other:
                continue
            for cell in range(scorer.feature_count):
                gradients[cell] = 0
            for rank in range(other.word.width):
                share: cython.float = LINK_GAIN * other.probabilities[rank]
                state: Int = other.word.candidates[rank].state
                for cell in range(scorer.value_bounds[state], scorer.value_bounds[state + 1]):
                    value: Int = scorer.state_values[cell]
                    gradients[scorer.feature_numbers[value]] += share * self.value_gradients[value]
            scorer.weights.update(cython.address(features), 0, scorer.feature_count, gradients)
