"""The corpora that a model is trained on, read once for all of its parts."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from itertools import chain

from tagger.document import Document
from tagger.hmm.counts import Counts
from tagger.models import gaps
from tagger.sentences import PLAIN_TAGS
from tagger.training_data import CorpusSizes, Sentences, as_scored
from tagger.words.spelling import normalize


class TrainingCorpora:
    """A corpus of only words and tags is streamed. Any other is kept, since more parts need it."""

    def __init__(self, corpora: Iterable[Sentences | Counts]) -> None:
        self.sources = CorpusSizes()
        self.counts: Counts | None = None
        """The sum of the corpora that were given as counts."""
        self.kept: list[Document] = []
        self._streams: list[Iterable[Document]] = []
        self._words: Counter[str] = Counter()
        for corpus in corpora:
            if isinstance(corpus, Counts):
                self._add_counts(corpus)
                continue
            documents = self.sources.read(corpus)
            if (first := next(documents, None)) and _has_only_plain_tags(first):
                self._streams.append(chain([first], documents))
            elif first:
                self.kept += [first, *documents]

    def keep_all(self) -> list[Document]:
        """Read the streams into memory too, and return all the documents."""
        self.kept += chain(*self._streams)
        return self.kept

    def for_scorer(self, unwanted: Collection[str]) -> Iterator[Document]:
        """Yield all the documents as a scorer learns from them, without the `unwanted` columns."""
        has_others = bool(self._streams) or not all(one.is_model_labelled for one in self.kept)
        for document in map(as_scored, chain(self.kept.copy(), self._streamed())):
            if not (document.is_model_labelled and has_others):
                self._words.update(document.words)
            columns = {name: each for name, each in document.coded.items() if name not in unwanted}
            yield document.replace(columns=columns)

    def word_counts(self) -> Counter[str]:
        """Count the words that the scorer has read, by their normalized spelling.

        Model-labelled sentences count only if there are no others, since a model cut their words.
        """
        counts: Counter[str] = Counter()
        for word, count in self._words.items():
            counts[normalize(word)] += count
        return counts

    def _add_counts(self, counts: Counts) -> None:
        self.counts = (self.counts or Counts()) + counts
        self.sources += counts.sources
        for (word, _), count in counts.emissions.items():
            self._words[word] += count

    def _streamed(self) -> Iterator[Document]:
        """Yield the pieces of the streams. After a gap, the rest are read and filled at once."""
        pieces = chain(*self._streams)
        last: list[Document] = []
        for piece in pieces:
            held = [piece]
            if gaps.has_gaps(piece):  # Complete documents at hand help to fill it.
                guides = last or self.kept
                held = gaps.self_filled([*guides, piece, *pieces], None)[len(guides) :]
            self.kept += [document for document in held if not _has_only_plain_tags(document)]
            yield from held
            last = held


def _has_only_plain_tags(document: Document) -> bool:
    return document.coded.keys() == {PLAIN_TAGS} and not (document.text or len(document.ranges))
