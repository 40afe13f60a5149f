"""Words that have several lemmas with the same tags and FEATS, as `'s` has `be` and `have`.

Each has a decision list (Yarowsky 1994). A *cue* is a fact about the context, such as the next
word, and the most reliable of the cues that are present decides the lemma.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple, Self

from tagger.columns import Column
from tagger.document import EMPTY, Positions
from tagger.morphology.inputs import plain
from tagger.storage.part import require
from tagger.words.capitals import lower_case

LabelledWord = tuple[str, str, str, str]
"""A word's spelling, tag, fine tag and FEATS."""

# These were chosen on dev splits.
FEWEST_USES = 3  # A second lemma counts only if it is seen this often, and so does a cue.
SMALLEST_SHARE = 0.02  # A lemma with less of a word's uses is taken for an annotation error.
REACH = 4  # The next verb is a cue within this many words. Saved models depend on it.


def cues_at(columns: list[Column | None], offsets: Positions, at: int) -> list[str]:
    """Return the cues near a word, given the columns of forms, tags, fine tags and FEATS."""
    sentence = offsets.searchsorted(at, "right")
    start, stop = offsets[sentence - 1 : sentence + 1].tolist()

    def row(other: int) -> list[str]:
        return [EMPTY if column is None else column[other] for column in columns]

    cues: list[str] = []
    for side, other in (("before", at - 1), ("after", at + 1)):
        if start <= other < stop:
            word, *labels = row(other)
            cues += f"word {side} {lower_case(plain(word))}", f"label {side} {' '.join(labels)}"
    is_next = True  # So far, only adverbs have come between.
    for other in range(at + 1, min(at + 1 + REACH, stop)):
        _, tag, fine, feats = row(other)
        if tag in ("AUX", "VERB"):
            return [*cues, f"verb {tag} {fine} {feats}"] + [f"next verb {tag} {fine}"] * is_next
        is_next &= tag == "ADV"
    return cues


class Homograph(NamedTuple):
    """The decision list of one word."""

    usual: str
    rules: dict[str, tuple[int, str]]
    """Each cue's rank, with the most reliable first, and its lemma."""

    @classmethod
    def of(cls, usual: str, uses: Iterable[tuple[list[str], str]]) -> Self:
        """Learn from the cues and the lemma of each use."""
        counts: dict[str, Counter[str]] = defaultdict(Counter)
        for cues, lemma in uses:
            for cue in cues:
                counts[cue][lemma] += 1
        ranked = []
        for cue, lemmas in counts.items():
            [(lemma, count)] = lemmas.most_common(1)
            if count >= FEWEST_USES:
                ranked.append(((lemmas.total() - count + 0.5) / count, cue, lemma))
        ranked.sort()
        while ranked and ranked[-1][2] == usual:  # These rules would change nothing.
            ranked.pop()
        return cls(usual, {cue: (rank, lemma) for rank, (_, cue, lemma) in enumerate(ranked)})

    def corrected(self, uses: Iterable[tuple[list[str], str]]) -> Self:
        """Return this list with a new first rule for each use that it gets wrong.

        The rule's cue is the next word, or the word before at the end of a sentence.
        """
        result = self._replace(rules=dict(self.rules))
        for cues, lemma in uses:
            neighbours = [cue for cue in cues if cue.startswith("word")]
            if neighbours and result.lemma(cues) != lemma:
                result.rules[neighbours[-1]] = min(result.rules.values())[0] - 1, lemma
        return result

    @classmethod
    def load(cls, usual: str, rules: dict[str, Any]) -> Self:
        checked = {cue: (int(rank), lemma) for cue, (rank, lemma) in rules.items()}
        lemmas = [usual, *(lemma for _, lemma in checked.values())]
        require(all(isinstance(lemma, str) and lemma for lemma in lemmas), "a lemma is empty")
        return cls(usual, checked)

    def lemma(self, cues: list[str]) -> str:
        found = [self.rules[cue] for cue in cues if cue in self.rules]
        return min(found)[1] if found else self.usual


def is_homograph(lemmas: Counter[str]) -> bool:
    """Return whether a word's second lemma is frequent enough to learn about."""
    fewest = max(FEWEST_USES, SMALLEST_SHARE * lemmas.total())
    return sum(count >= fewest for count in lemmas.values()) > 1
