"""Explaining the tags of one sentence, with the numbers that the decoder itself used."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from tagger import lattice
from tagger.models.lists import flatten
from tagger.models.model import Tagger
from tagger.words.terms import Term


class Candidate(NamedTuple):
    """A state that the decoder weighed for a word: `earlier + transition + score == best`."""

    tags: dict[str, str]
    """The state's tag in each tag set."""
    score: float
    """The word's own log score in this state: for an HMM, the emission, log P(word | tag)."""
    best: float
    """Viterbi's value: the score of the best path from the start to here."""
    source: int | None
    """The back-pointer: which candidate of the previous word that path comes from."""
    probability: float
    """The probability of this state given the whole sentence, as forward-backward finds it."""
    chosen: bool
    earlier: float
    """The score of that path as far as the previous word."""
    transition: float
    """The score of its step from there to here."""
    terms: list[Term]
    """The terms that add up to `score`."""

    def label(self, tagset: str | None = None) -> str:
        """The state's tags, with that of `tagset` first."""
        return " ".join(self.tags[name] for name in sorted(self.tags, key=lambda n: n != tagset))


class Step(NamedTuple):
    """One word of the trellis."""

    word: str
    known: bool
    candidates: list[Candidate]

    def likeliest(self, count: int) -> list[int]:
        """Return the indices of `count` candidates: the chosen one, then the likeliest others."""
        ranks = [(not candidate.chosen, -candidate.probability) for candidate in self.candidates]
        return sorted(range(len(ranks)), key=ranks.__getitem__)[:count]

    @property
    def chosen(self) -> Candidate:
        return self.candidates[self.likeliest(1)[0]]


class Explanation(NamedTuple):
    """Why a sentence got its tags."""

    steps: list[Step]
    score: float
    """The score of the winning path, with its transition to the end of the sentence."""

    @property
    def last_transition(self) -> float:
        """The score of the step from the last word to the end."""
        return self.score - self.steps[-1].chosen.best if self.steps else 0.0


def explain(model: Tagger, sentence: str | Iterable[str]) -> Explanation:
    """Decode one sentence, given as text or as words, and keep every step of the calculation."""
    if isinstance(sentence, str):
        document = model.tokenizer.split_lines(" ".join(sentence.split()))
    else:
        document = flatten([sentence])
    document = document.take(np.delete(np.arange(len(document.forms)), list(document.asides)))
    words = document.words
    if not words:
        return Explanation([], 0.0)
    document = document.replace(offsets=[0, len(words)])
    scored, _ = model.for_scorer(document, None)
    transitions, trellis = model.scorer.transitions, model.trellis(document)
    paths = lattice.viterbi(transitions, trellis)
    probabilities = lattice.posteriors(transitions, trellis, temperature=model.temperature).cells
    *_, states, scores = trellis.arrays()
    cells = zip(states.tolist(), scores.tolist(), probabilities.tolist(), strict=True)

    steps = []
    for at, ways in enumerate(lattice.partial_paths(transitions, trellis)):
        candidates = []
        for way, (state, score, probability) in zip(ways, cells, strict=False):
            terms = model.scorer.terms(scored, at, state)
            candidate = Candidate(
                tags={name: tags[state] for name, tags in model.labels.columns.items()},
                score=score,
                best=way.best,
                source=way.source if at else None,
                probability=probability,
                chosen=bool(state == paths.states[at]),
                earlier=way.earlier,
                transition=way.transition,
                terms=[] if len(ways) == 1 and score == 0 else terms,
            )
            candidates.append(candidate)
        steps.append(Step(words[at], model.knows(words[at]), candidates))
    return Explanation(steps, float(paths.scores[0]))
