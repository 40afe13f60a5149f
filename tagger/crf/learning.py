# mypy: disable-error-code="attr-defined, index, misc, no-any-return, operator"
# mypy: disable-error-code="untyped-decorator, valid-type"
"""Kernel: one step of training the CRF, on a small batch of sentences.

Training lowers the negative log probability of the gold tags. Its gradient is a difference:

    for a feature and a tag    the tag's probability, minus 1 if it is the gold tag
    for a transition           how often the model expects to use it, minus its gold uses

The forward-backward algorithm gives those probabilities, and AdaGrad takes the step.

The *margin* is added to each wrong state's score, so that the gold state learns to win by that
much. A word's *certainty* scales its gradient, and is below 1 if its gold state was only guessed.
scoring.py defines own features, slots, `WordType` and `Occurrence`.
"""

from typing import Any

import cython
import numpy as np
from cython.cimports.tagger.crf.scoring import (
    MOST_SLOTS,
    MOST_TAGS,
    Occurrence,
    StateScorer,
    Window,
    WordType,
    move,
    states_of,
    type_size,
)
from cython.cimports.tagger.lattice.forward_backward import sum_paths
from cython.cimports.tagger.lattice.transitions import Transitions
from cython.cimports.tagger.lattice.trellis import Candidates, Trellis, address, new_trellis
from cython.cimports.tagger.learn.optimizer import AdaGrad
from cython.cimports.tagger.learn.weights import HashedWeights
from cython.cimports.tagger.words.features import WORD, WordFeatures

Index = cython.typedef(cython.Py_ssize_t)
Int = cython.typedef(cython.int)
Types = cython.typedef(cython.pointer[cython.pointer[cython.const[WordType]]])
BatchWord = cython.struct(  # a word of the batch, with those of its own features that dropout left
    gold=Int,
    certainty=cython.float,
    margin=cython.float,
    by_form=cython.bint,
    own_count=Int,
    own_slots=Int[MOST_SLOTS],
)

FULL_STEP_MARGIN = cython.declare(cython.float, 50)  # It makes the gold probability about 0.


@cython.final
@cython.cclass
class CRFTrainer:
    """Improves a CRF's parameters in place."""

    settings: Any
    margin: cython.float
    scorer: StateScorer
    weights = cython.declare(HashedWeights, visibility="readonly")
    transitions: Transitions
    transition_scores: cython.float[::1]
    transition_optimizer: AdaGrad

    # The corpus. `features` has an item for each word type, and `feature_rows` owns its memory.
    feature_rows: Any
    features: cython.pointer[WordFeatures]
    types: cython.const[Int][::1]
    gold: cython.const[Int][::1]
    offsets: cython.const[cython.longlong][::1]
    certainties: cython.const[cython.float][::1]
    is_mistagged: cython.uchar[::1]  # a flag for each word while `correct` runs; otherwise None
    by_form: cython.uchar[::1]  # a flag for each word, which `correct` explains
    names_word: cython.uchar[::1]  # by template: whether it has the word itself as a part

    # The batch at hand. The last four have an item for each word, and `memory` owns them.
    memory: Any
    capacity: Index
    examples: cython.pointer[BatchWord]
    occurrences: cython.pointer[Occurrence]
    batch_types: Types
    type_records: cython.p_char

    transition_gradients: cython.double[::1]
    tag_gradients: cython.float[::1]  # for the word at hand
    chosen: Int[::1]  # the candidate states of the word at hand

    def __init__(self, crf: Any, examples: Any, settings: Any, seed: int) -> None:
        labels, vocabulary, parameters = crf
        self.settings, self.scorer = settings, parameters.compiled(labels)
        self.weights, self.margin = self.scorer.weights, settings.margin
        self.weights.start_training(settings.damping, settings.negligible, settings.dropout, seed)
        self.transitions = Transitions.of_rows(parameters.transitions)
        self.transition_scores = parameters.transitions.ravel()
        self.transition_optimizer = AdaGrad(parameters.transitions, settings.damping)

        spellings, self.types, self.gold, self.offsets, self.certainties = examples
        self.feature_rows = vocabulary.extractor.extract_all(spellings, [False] * len(spellings))
        self.features = cython.cast(cython.pointer[WordFeatures], address(self.feature_rows))
        self.is_mistagged = None
        self.names_word = np.array(["word@0" in text for text in parameters.templates], np.uint8)
        self.transition_gradients = np.zeros(parameters.transitions.size)
        self.tag_gradients = np.zeros(MOST_TAGS, np.float32)
        self.chosen = np.empty(len(labels) + 1, np.int32)

    def step(self, sentences: list[int], pace: float) -> None:
        """Learn from the sentences with these numbers, at `pace` times the full learning rate."""
        self.weights.optimizer.rate = pace * self.settings.rate
        self.transition_optimizer.rate = pace * self.settings.transition_rate
        count: Index = 0
        sentence: Index
        for sentence in sentences:
            count += self.offsets[sentence + 1] - self.offsets[sentence]
        self.make_room(count)
        trellis: Trellis = self.score(sentences, count)
        probabilities = np.empty(count * (self.scorer.pruning.most_candidates + 1))
        cell: cython.p_double = cython.cast(cython.p_double, address(probabilities))
        uses: cython.p_double = cython.address(self.transition_gradients[0])
        sum_paths(self.transitions, trellis, 1, cython.NULL, cell, uses)

        self.update_transitions(trellis)
        at: Index
        for at in range(count):
            if trellis.columns[at].width > 1:
                if self.is_mistagged is not None:
                    self.keep_word_templates(at)
                self.update_weights(at, cell)
            cell += trellis.columns[at].width

    def correct(self, is_mistagged: Any, by_form: Any) -> None:
        """Take a full step towards the gold tags of the mistagged words of the corpus.

        Only features that name a word change, so other words keep their tags. These are its form if
        it is marked `by_form`, and otherwise the templates that include it. Dropout must be off.
        """
        self.is_mistagged, self.by_form = is_mistagged.view(np.uint8), by_form.view(np.uint8)
        positions = np.flatnonzero(is_mistagged)
        for sentence in np.unique(np.searchsorted(self.offsets, positions, "right") - 1).tolist():
            self.step([sentence], 1)
        self.is_mistagged = None

    @cython.cfunc
    def make_room(self, count: Index) -> cython.void:
        if count <= self.capacity:
            return
        size: Index = cython.sizeof(BatchWord) + cython.sizeof(Occurrence) + cython.sizeof(Types)
        size += type_size(self.scorer.pruning.most_candidates + 1)
        self.memory = np.empty(count * size, np.uint8)
        self.capacity = count
        self.occurrences = cython.cast(cython.pointer[Occurrence], address(self.memory))
        self.batch_types = cython.cast(Types, self.occurrences + count)
        self.examples = cython.cast(cython.pointer[BatchWord], self.batch_types + count)
        self.type_records = cython.cast(cython.p_char, self.examples + count)

    @cython.cfunc
    def score(self, sentences: list[int], count: Index) -> Trellis:
        """The batch's trellis, with the margin added to every wrong state."""
        scorer: StateScorer = self.scorer
        cells: Index = count * (scorer.pruning.most_candidates + 1)
        trellis: Trellis = new_trellis(scorer.size, len(sentences), count, cells)
        scores: cython.p_double = trellis.scores
        window = cython.declare(Window)
        first: Index = 0
        number: Index
        at: Index
        for number in range(len(sentences)):
            sentence: Index = sentences[number]
            start: Index = self.offsets[sentence]
            length: Index = self.offsets[sentence + 1] - start
            trellis.offsets[number] = first
            for at in range(length):
                self.score_own_features(first + at, start + at)
            for at in range(first, first + length):
                move(cython.address(window), self.batch_types + first, at - first, length)
                word: cython.pointer[Occurrence] = self.occurrences + at
                scorer.start(word, self.batch_types[at], scores)
                if word.type.width > 1:
                    scorer.context_slots(cython.address(window), 0, scorer.templates.count, word)
                    word.count = self.weights.drop(word.slots, word.count)
                trellis.columns[at] = Candidates(word.type.width, states_of(word.type), scores)
                scores += word.type.width
            scorer.add_context(self.occurrences + first, length)
            first += length
        trellis.offsets[len(sentences)] = count

        for at in range(count):
            candidates: Candidates = trellis.columns[at]
            for number in range(candidates.width):
                is_wrong: cython.bint = candidates.states[number] != self.examples[at].gold
                self.occurrences[at].scores[number] += self.examples[at].margin * is_wrong
        return trellis

    @cython.cfunc
    @cython.exceptval(check=False)
    def score_own_features(self, at: Index, position: Index) -> cython.void:
        """Make the `WordType` of a word of the batch, whose candidates include its gold state.

        Nothing is cached as it is in tagging, since the weights and the dropout keep changing.
        """
        row = cython.declare(cython.short[MOST_TAGS])
        word: cython.pointer[WordFeatures] = self.features + self.types[position]
        example: cython.pointer[BatchWord] = self.examples + at
        example.gold = self.gold[position]
        example.certainty = self.certainties[position]
        example.margin = self.margin * example.certainty
        count: Int = self.scorer.own_slots(word, example.own_slots)
        example.own_count = count = self.weights.drop(example.own_slots, count)
        self.weights.add_rows(example.own_slots, count, 0, self.scorer.last_tag + 1, row)

        chosen: cython.p_int = cython.address(self.chosen[0])
        natural: Int = self.scorer.choose_candidates(word, row, chosen)
        width: Int = _insert(example.gold, chosen, natural)
        if self.is_mistagged is not None:
            example.margin = FULL_STEP_MARGIN * self.is_mistagged[position]
            example.certainty = example.certainty == 1  # A guess is no correction.
            example.by_form = self.by_form[position]
            # Context cannot help a state that the word's own features do not make a candidate.
            example.own_count = WORD + 1 if example.by_form or width > natural else 0
        size: Index = type_size(self.scorer.pruning.most_candidates + 1)
        type = cython.cast(cython.pointer[WordType], self.type_records + at * size)
        self.scorer.fill_type(type, word, row, chosen, width)
        self.batch_types[at] = type

    @cython.cfunc
    @cython.exceptval(check=False)
    def keep_word_templates(self, at: Index) -> cython.void:
        """Keep only the context features that name this word, or none if it is `by_form`."""
        word: cython.pointer[Occurrence] = self.occurrences + at
        kept: Int = 0
        number: Index
        for number in range(0 if self.examples[at].by_form else word.count):
            word.slots[kept] = word.slots[number]
            kept += self.names_word[number]
        word.count = kept

    @cython.cfunc
    def update_transitions(self, trellis: Trellis) -> cython.void:
        """Subtract the gold uses from the expected ones, take a step, and clear the gradients."""
        gradients: cython.p_double = cython.address(self.transition_gradients[0])
        boundary: Index = self.scorer.size
        sequence: Index
        at: Index
        for sequence in range(trellis.sequences):
            last: Index = boundary
            for at in range(trellis.offsets[sequence], trellis.offsets[sequence + 1]):
                gradients[last * (boundary + 1) + self.examples[at].gold] -= 1
                last = self.examples[at].gold
            gradients[last * (boundary + 1) + boundary] -= 1
        optimizer: AdaGrad = self.transition_optimizer
        for at in range(self.transition_gradients.shape[0]):
            if gradients[at]:
                slot: Int = at
                gradient: cython.float = gradients[at]
                gradients[at] = 0
                optimizer.update(cython.address(slot), 1, 0, 1, cython.address(gradient))
                self.transition_scores[at] = optimizer.parameters[at].weight
                self.transitions.set_score(at, self.transition_scores[at])

    @cython.cfunc
    @cython.exceptval(check=False)
    def update_weights(self, at: Index, probabilities: cython.p_double) -> cython.void:
        """Move the weights of one word's features towards its gold tags."""
        example: cython.pointer[BatchWord] = self.examples + at
        word: cython.pointer[Occurrence] = self.occurrences + at
        states: cython.p_int = states_of(word.type)
        gradients: cython.p_float = cython.address(self.tag_gradients[0])
        optimizer: AdaGrad = self.weights.optimizer
        columns: Int = self.scorer.columns
        cell: Int
        column: Int
        for cell in range(word.type.width):
            for column in range(columns):
                tag: Int = self.scorer.tags[states[cell] * columns + column]
                error: cython.double = probabilities[cell] - (states[cell] == example.gold)
                gradients[tag] += example.certainty * error
        for cell in range(word.type.width):
            for column in range(columns):
                tag = self.scorer.tags[states[cell] * columns + column]
                if abs(gradients[tag]) > optimizer.negligible:
                    optimizer.update(example.own_slots, example.own_count, tag, 1, gradients + tag)
                    optimizer.update(word.slots, word.count, tag, 1, gradients + tag)
                gradients[tag] = 0


@cython.cfunc
@cython.exceptval(check=False)
def _insert(state: Int, states: cython.p_int, count: Int) -> Int:
    """Insert a state into a sorted array, unless it is there, and return the array's length."""
    place: Int = 0
    while place < count and states[place] < state:
        place += 1
    if place < count and states[place] == state:
        return count
    at: Int
    for at in range(count, place, -1):
        states[at] = states[at - 1]
    states[place] = state
    return count + 1
