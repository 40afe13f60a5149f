"""A model as one of NLTK's taggers."""

from collections.abc import Iterable, Sequence

from nltk.tag import SequentialBackoffTagger

from tagger.integrations.nltk_functions import TaggedWords, as_words, pos_tag_sents
from tagger.models import Tagger, load


class NltkTagger(SequentialBackoffTagger):  # type: ignore[misc]
    """A `TaggerI` over a model. It can be another tagger's backoff.

    With the bundled model, which is the default, it gives the tags of `tagger.pos_tag`. Any other
    model gives the tags that it was trained on, as a tagger trained with NLTK does.
    """

    def __init__(self, model: Tagger | None = None, tagset: str | None = None) -> None:
        super().__init__()
        self.model = load() if model is None else model
        self.tagset = tagset
        self._is_bundled = model is None or model is load()
        self._latest: tuple[list[str], TaggedWords] = ([], [])

    def tag(self, tokens: Sequence[str]) -> TaggedWords:
        return self.tag_sents([tokens])[0]

    def tag_sents(self, sentences: Iterable[Sequence[str]]) -> list[TaggedWords]:
        if self._is_bundled:
            return pos_tag_sents(sentences, self.tagset)
        return self.model.tag_sents(map(as_words, sentences), tagset=self.tagset)

    def choose_tag(self, tokens: Sequence[str], index: int, history: Sequence[str]) -> str:
        """A tagger asks its backoff for one word at a time, so the sentence's tags are kept."""
        words = list(tokens)
        latest_words, pairs = self._latest
        if words != latest_words:
            pairs = self.tag(words)
            self._latest = (words, pairs)  # One assignment keeps this safe for threads.
        return pairs[index][1]
