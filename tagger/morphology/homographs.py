"""Words that have several lemmas with the same tags and features, such as `'s`.

Each has a decision list (Yarowsky 1994): of the cues around it, the most telling one decides.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple, Self

from tagger.document import Document, Positions
from tagger.morphology._lemmas import folded
from tagger.morphology.words import labels_of, plain
from tagger.storage.part import require

# Chosen on dev splits.
FEWEST = 3  # uses of the second lemma, and of a cue
SMALLEST_SHARE = 0.02  # a rarer lemma is taken for a slip of the pen
REACH = 4  # words, within which the next verb is a cue; a change needs a new version


class Labelled(NamedTuple):
    """The columns of a document."""

    words: list[str]
    tags: list[str]
    fine: list[str]
    feats: list[str]
    offsets: Positions

    @classmethod
    def of(cls, document: Document, columns: list[str | None]) -> Self:
        tags, fine, feats = labels_of(document, columns)
        return cls(document.words, tags, fine, feats, document.offsets)

    def cues(self, at: int) -> list[str]:
        """What stands near a word in its sentence."""
        sentence = self.offsets.searchsorted(at, "right")
        start, stop = self.offsets[sentence - 1 : sentence + 1].tolist()
        cues = []
        for name, other in (("before", at - 1), ("after", at + 1)):
            if start <= other < stop:
                cues.append(f"word {name} {folded(plain(self.words[other]))}")
                cues.append(f"label {name} {self._label(other)}")
        for other in range(at + 1, min(at + 1 + REACH, stop)):
            if self.tags[other] in ("AUX", "VERB"):
                cues.append(f"verb {self._label(other)}")
                break
        return cues

    def _label(self, at: int) -> str:
        return f"{self.tags[at]} {self.fine[at]} {self.feats[at]}"


class Homograph(NamedTuple):
    """The choice of one word's lemma."""

    usual: str
    rules: dict[str, tuple[int, str]]
    """For each cue, its rank, from the most telling, and its lemma."""

    @classmethod
    def of(cls, usual: str, uses: Iterable[tuple[list[str], str]]) -> Self:
        """From the cues and the lemma of each use."""
        counts: dict[str, Counter[str]] = defaultdict(Counter)
        for cues, lemma in uses:
            for cue in cues:
                counts[cue][lemma] += 1
        ranked = []
        for cue, lemmas in counts.items():
            [(lemma, count)] = lemmas.most_common(1)
            if count >= FEWEST:
                ranked.append(((lemmas.total() - count + 0.5) / count, cue, lemma))
        ranked.sort()
        while ranked and ranked[-1][2] == usual:  # these would change nothing
            ranked.pop()
        return cls(usual, {cue: (rank, lemma) for rank, (_, cue, lemma) in enumerate(ranked)})

    @classmethod
    def checked(cls, usual: str, rules: dict[str, Any]) -> Self:
        """From the fields of a file."""
        checked = {cue: (int(rank), lemma) for cue, (rank, lemma) in rules.items()}
        lemmas = [usual, *(lemma for _, lemma in checked.values())]
        require(all(isinstance(lemma, str) and lemma for lemma in lemmas), "a lemma is empty")
        return cls(usual, checked)

    def lemma(self, cues: list[str]) -> str:
        found = [self.rules[cue] for cue in cues if cue in self.rules]
        return min(found)[1] if found else self.usual


def is_homograph(lemmas: Counter[str]) -> bool:
    """Whether a second lemma is frequent enough to learn about."""
    fewest = max(FEWEST, SMALLEST_SHARE * lemmas.total())
    return sum(count >= fewest for count in lemmas.values()) > 1
