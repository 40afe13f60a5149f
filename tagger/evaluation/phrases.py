"""The same phrase labelled in two ways: a word with two tags between the same two neighbours."""

from collections import Counter, defaultdict

from tagger.document import EMPTY
from tagger.evaluation.folds import Pool
from tagger.evaluation.review import Conflict
from tagger.evaluation.snippets import CONTEXT_WORDS


class Phrases:
    """Case is ignored, and a sentence's edge counts as a neighbour."""

    def __init__(self, pool: Pool, tagset: str) -> None:
        self._pool, self._tags = pool, pool.columns[tagset]
        self._words = [word.lower() for word in pool.words]
        before, after = pool.neighbours(self._words)
        self.keys = list(zip(before, self._words, after, strict=True))
        """Each word between its neighbours."""
        self._times = Counter(zip(self.keys, self._tags, strict=True))
        self._examples: defaultdict[tuple[str, ...], dict[str, int]] = defaultdict(dict)
        for word, (key, tag) in enumerate(zip(self.keys, self._tags, strict=True)):
            if tag != EMPTY:
                self._examples[key].setdefault(tag, word)

    def rival(self, word: int) -> int | None:
        """A word in the same phrase with another tag, which is at least as common there."""
        key, own = self.keys[word], self._tags[word]
        others = [tag for tag in self._examples[key] if tag != own]
        tag = max(others, key=lambda tag: self._times[key, tag], default=None)
        if tag is None or self._times[key, tag] < self._times[key, own]:
            return None
        return self._examples[key][tag]

    def conflict(self, word: int) -> Conflict | None:
        """Where the word's rival is, and how far the two phrases agree."""
        other = self.rival(word)
        if other is None:
            return None
        first, last = word - self._shared(word, other, 0), word + self._shared(word, other, 2)
        tag = self._tags[other]
        phrase = " ".join(self._pool.words[first : last + 1])
        return Conflict(phrase, tag, self._times[self.keys[word], tag], *self._pool.place(other))

    def _shared(self, word: int, other: int, side: int) -> int:
        """How many words are the same before the two (`side` 0 of a key), or after them (2)."""
        for distance in range(CONTEXT_WORDS):
            shift = distance if side else -distance
            neighbour = self.keys[word + shift][side]
            if not neighbour or neighbour != self.keys[other + shift][side]:
                return distance
        return CONTEXT_WORDS
