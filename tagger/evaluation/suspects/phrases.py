"""Finding a phrase that is labelled in two ways: a word with two tags between the same words."""

from collections import Counter, defaultdict

from tagger.document import EMPTY, Document
from tagger.evaluation.snippets import CONTEXT_WORDS


def neighbours(corpus: Document, values: list[str]) -> tuple[list[str], list[str]]:
    """Return the value before each word's, and the one after. Past a sentence's edge it is ""."""
    before, after = ["", *values[:-1]], [*values[1:], ""]
    for start in corpus.offsets[1:-1].tolist():
        before[start] = after[start - 1] = ""
    return before, after


class PhraseTags:
    """The tags of each word between the same two neighbours, whatever their case."""

    def __init__(self, corpus: Document, tagset: str) -> None:
        self._corpus, self._tags = corpus, corpus.coded[tagset].tolist()
        words = [word.lower() for word in corpus.words]
        before, after = neighbours(corpus, words)
        self.keys = list(zip(before, words, after, strict=True))
        """Each word between its neighbours."""
        self._times = Counter(zip(self.keys, self._tags, strict=True))
        self._examples: defaultdict[tuple[str, ...], dict[str, int]] = defaultdict(dict)
        for word, (key, tag) in enumerate(zip(self.keys, self._tags, strict=True)):
            if tag != EMPTY:
                self._examples[key].setdefault(tag, word)

    def times(self, word: int) -> int:
        """Return how often this word has its tag in its phrase."""
        return self._times[self.keys[word], self._tags[word]]

    def conflicting(self, word: int) -> int | None:
        """Return a word in the same phrase with another tag, which is at least as common there."""
        examples = self._examples[self.keys[word]]
        others = [other for tag, other in examples.items() if tag != self._tags[word]]
        other = max(others, key=self.times, default=None)
        return None if other is None or self.times(other) < self.times(word) else other

    def shared_phrase(self, word: int, other: int) -> str:
        """Return the words round one word, as far as they are the same round the other."""
        first, last = word - self._reach(word, other, -1), word + self._reach(word, other, 1)
        return " ".join(self._corpus.words[first : last + 1])

    def _reach(self, word: int, other: int, direction: int) -> int:
        """Count the words that are the same before the two (direction -1), or after them (1)."""
        for distance in range(CONTEXT_WORDS):
            shift, side = direction * distance, 1 + direction
            neighbour = self.keys[word + shift][side]
            if not neighbour or neighbour != self.keys[other + shift][side]:
                return distance
        return CONTEXT_WORDS
