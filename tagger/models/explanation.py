"""The trellis of one sentence, in the decoder's own numbers."""

from collections.abc import Iterable
from typing import NamedTuple

from tagger import lattice
from tagger.document import Document
from tagger.models._words import flatten
from tagger.models.base import Tagger


class Candidate(NamedTuple):
    """A state that the decoder weighed for a word."""

    tags: dict[str, str]
    """By tag set."""
    score: float
    """The word's own log score in this state: for an HMM, log P(word | tag)."""
    best: float
    """Viterbi's value: the score of the best path from the start to here."""
    source: int | None
    """Which candidate of the previous word that path comes from."""
    probability: float
    """Given the whole sentence, by forward-backward."""
    chosen: bool

    def label(self, tagset: str | None = None) -> str:
        """The state's tags, with that of `tagset` first."""
        return " ".join(self.tags[name] for name in sorted(self.tags, key=lambda n: n != tagset))


class Step(NamedTuple):
    """One word of the trellis."""

    word: str
    known: bool
    candidates: list[Candidate]

    def likeliest(self, count: int) -> list[int]:
        """The places of the chosen candidate and then the likeliest others, `count` in all."""
        ranks = [(not candidate.chosen, -candidate.probability) for candidate in self.candidates]
        return sorted(range(len(ranks)), key=ranks.__getitem__)[:count]


class Explanation(NamedTuple):
    """Why a sentence got its tags."""

    steps: list[Step]
    score: float
    """Of the winning path, with its transition to the end of the sentence."""


def explain(model: Tagger, sentence: str | Iterable[str]) -> Explanation:
    """Decode one sentence, given as text or as words, and keep the working."""
    if isinstance(sentence, str):
        batch: Document = model.tokenizer.split_lines(" ".join(sentence.split()))
    else:
        batch = flatten([sentence])
    if not batch.words:
        return Explanation([], 0.0)
    trellis = model.trellis(batch)
    cells = trellis.arrays()
    bounds = [0, *cells.widths.cumsum()]
    paths = lattice.viterbi(model.transitions, trellis)
    ways = [way for ways in lattice.partial_paths(model.transitions, trellis) for way in ways]
    chances = lattice.posteriors(model.transitions, trellis, False, model.common.temperature).cells
    columns = model.common.states.columns

    def candidate(position: int, cell: int) -> Candidate:
        state = cells.states[cell]
        return Candidate(
            {tagset: tags[state] for tagset, tags in columns.items()},
            float(cells.scores[cell]),
            float(ways[cell].best),
            int(ways[cell].source) if position else None,
            float(chances[cell]),
            bool(state == paths.states[position]),
        )

    steps = [
        Step(
            word,
            model.knows(word),
            [candidate(at, cell) for cell in range(*bounds[at : at + 2])],
        )
        for at, word in enumerate(batch.words)
    ]
    return Explanation(steps, float(paths.scores[0]))
