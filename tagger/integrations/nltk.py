"""A model as one of NLTK's taggers."""

from collections.abc import Iterable, Sequence

from nltk.tag import SequentialBackoffTagger

from tagger.integrations.nltk_functions import Pairs
from tagger.models import Tagger, load


class NltkTagger(SequentialBackoffTagger):  # type: ignore[misc]
    """A `TaggerI` over a model, by default the bundled one. It can be another tagger's backoff."""

    def __init__(self, model: Tagger | None = None, tagset: str | None = None) -> None:
        super().__init__()
        self.model = load() if model is None else model
        self.tagset = tagset
        self._latest: tuple[Sequence[str], Pairs] = ([], [])

    def tag(self, tokens: Sequence[str]) -> Pairs:
        return self.model.tag(tokens, tagset=self.tagset)

    def tag_sents(self, sentences: Iterable[Sequence[str]]) -> list[Pairs]:
        return self.model.tag_sents(sentences, tagset=self.tagset)

    def choose_tag(self, tokens: Sequence[str], index: int, history: Sequence[str]) -> str:
        """A tagger asks its backoff a word at a time, so the sentence's tags are kept."""
        words, pairs = self._latest
        if words != tokens:
            pairs = self.tag(tokens)
            self._latest = (tokens[:], pairs)  # one assignment, so threads never see half of it
        return pairs[index][1]
