"""`Tagger`: a trained model, with all the calls that its users make."""

import io
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from tagger.document import Document, Tagging
from tagger.errors import InputError, OptionError
from tagger.files import PathLike
from tagger.models import lists, saving
from tagger.models.annotation import Annotation
from tagger.models.lexicon import LexiconValue, UserLexicon
from tagger.models.pipeline import EachAllowed, Pipeline
from tagger.models.restrictions import Restrictions
from tagger.models.texts import batches, batches_of_one, table_of, with_missing_as_empty
from tagger.models.tokens import Token, tokens
from tagger.storage import container

if TYPE_CHECKING:
    from tagger.hmm.counts import Tables

UntaggedSentences = Iterable[Iterable[str]]


@dataclass(frozen=True, eq=False, repr=False)
class Tagger(Pipeline):
    """A trained model. It is read-only, so threads can share it, and it can be pickled."""

    @property
    def method(self) -> str:
        return str(self.info["method"])

    @property
    def tables(self) -> "Tables":
        """An HMM's counts."""
        return self.scorer.tables  # type: ignore[attr-defined, no-any-return]

    def tags(self, tagset: str | None = None) -> tuple[str, ...]:
        """The tags that the model can give, sorted."""
        return tuple(sorted(set(self.labels.column(tagset))))

    def knows(self, word: str) -> bool:
        """Whether the word was in the training data, in this spelling or in the treebank's."""
        return self.scorer.knows(self.tokenizer.orthography.spelling(str(word), self.scorer.knows))

    def tag(
        self,
        words: Iterable[str],
        *,
        tagset: str | None = None,
        beam: int | None = None,
        allowed: Restrictions | None = None,
    ) -> list[tuple[str, str]]:
        """Tag one sentence, given as a list of words."""
        each = None if allowed is None else [allowed]
        return lists.tagged(self, [words], tagset, beam, each, True)[0]

    def tag_sents(
        self,
        sentences: UntaggedSentences,
        *,
        tagset: str | None = None,
        beam: int | None = None,
        allowed: EachAllowed = None,
    ) -> list[list[tuple[str, str]]]:
        """Tag many sentences, each a list of words."""
        return lists.tagged(self, sentences, tagset, beam, allowed, True)

    def predict(
        self,
        sentences: UntaggedSentences,
        tagset: str | None = None,
        *,
        beam: int | None = None,
        allowed: EachAllowed = None,
    ) -> list[list[str]]:
        """Like `tag_sents`, but return only the tags."""
        return lists.tagged(self, sentences, tagset, beam, allowed, False)

    def tag_text(
        self, text: str, *, tagset: str | None = None, beam: int | None = None
    ) -> list[list[Token]]:
        """Cut raw text into sentences of tokens, and tag them."""
        if not isinstance(text, str):
            raise InputError(f"expected a string, not {text!r:.40}. Use tag for a list of words.")
        result: list[list[Token]] = []
        for batch in batches_of_one(self.tokenizer, text):
            document = self.tag_batch(batch.document, tagset=tagset, beam=beam)
            result += self._tokens(document, batch.first_sentences, batch.shifts)[0]
        return result

    def tag_texts(
        self, texts: Iterable[str], *, tagset: str | None = None, beam: int | None = None
    ) -> list[list[list[Token]]]:
        """Return what `tag_text` gives for each of many texts, much faster if they are short."""
        results: list[list[list[Token]]] = []
        for batch in batches(self.tokenizer, texts):
            document = self.tag_batch(batch.document, tagset=tagset, beam=beam)
            found = self._tokens(document, batch.first_sentences, batch.shifts)
            if batch.first_text < len(results):  # This is a later piece of a long text.
                results[-1] += found[0]
            else:
                results += found
        return results

    def table(
        self, texts: Iterable[str | None], *, beam: int | None = None
    ) -> dict[str, list[Any]]:
        """Tag many texts, and return a dictionary of equal lists, with a row for each word.

        The keys are text, sentence, form, lemma, upos, xpos, feats, start and end. Texts, and the
        sentences of each, are numbered from 0. A missing text is empty, and so has no rows.
        """
        tag = partial(self.tag_batch, beam=beam, columns=self.columns)
        cut = batches(self.tokenizer, with_missing_as_empty(texts))
        return table_of(batch._replace(document=tag(batch.document)) for batch in cut)

    def annotate(
        self,
        sentences: UntaggedSentences,
        *,
        tagset: str | None = None,
        beam: int | None = None,
        allowed: EachAllowed = None,
    ) -> list[list[Token]]:
        """Return tokens for words that are already cut, with spans as if spaces joined them."""
        document = self.tag_batch(
            lists.flatten(sentences), tagset=tagset, beam=beam, allowed=allowed
        )
        offsets = document.offsets
        starts = np.cumsum([0, *(len(word) + 1 for word in document.words)], dtype=np.int64)
        document = document.replace(starts=starts[:-1], ends=starts[1:] - 1)
        found = self._tokens(document, list(range(len(offsets))), starts[offsets[:-1]].tolist())
        return [sentence for (sentence,) in found]

    def probabilities(
        self,
        words: Iterable[str],
        *,
        tagset: str | None = None,
        allowed: Restrictions | None = None,
    ) -> list[dict[str, float]]:
        """For each word, the probability of its tag, and of each other tag that has 1% or more."""
        document = lists.flatten([words])
        tagged = self.tag_batch(document, tagset=tagset, allowed=[allowed], probabilities=True)
        rows = zip(tagged.tags, tagged.probabilities or (), tagged.alternatives or (), strict=True)
        return [{tag: probability, **dict(others)} for tag, probability, others in rows]

    def nbest(
        self,
        words: Iterable[str],
        count: int,
        *,
        tagset: str | None = None,
        allowed: Restrictions | None = None,
    ) -> list[Tagging]:
        """The `count` likeliest taggings of one sentence, best first."""
        document = lists.flatten([words])
        ranked = self.tag_batch(document, tagset=tagset, allowed=[allowed], nbest=count).nbest
        return ranked[0] if ranked else []

    def with_lexicon(self, lexicon: Mapping[str, LexiconValue], tagset: str | None = None) -> Self:
        """Return this model with a lexicon, whose words get only what it says of them.

        A word has a tag of `tagset`, or a dictionary with any of "xpos", "upos", "feats" and
        "lemma", or a list of either. An entry of several words, or with a hyphen, is one token.
        """
        joined = self.lexicon | UserLexicon.of(lexicon, self.labels, tagset)
        return replace(self, lexicon=joined, tokenizer=self.tokenizer.with_phrases(joined.words()))

    def with_abbreviations(self, words: Iterable[str]) -> Self:
        """Return this model with more words that keep their full stop."""
        if isinstance(words, str):
            raise InputError(f"expected a list of abbreviations, as in [{words!r:.40}].")
        return replace(self, tokenizer=self.tokenizer.with_abbreviations(words))

    def with_temperature(self, temperature: float) -> Self:
        """Return this model with flatter (above 1) or sharper probabilities. Tags do not change."""
        if not 0.01 < temperature < 100:
            raise InputError(f"temperature is {temperature!r}. Give one between 0.01 and 100.")
        return replace(self, temperature=float(temperature))

    def with_device(self, device: str | None) -> Self:
        """Return this neural model for "cpu", "cuda" or "mps". None is the best that is present."""
        if not hasattr(self.scorer, "with_device"):
            raise OptionError(
                f"only a neural model runs on a device, and this one's method is {self.method}. "
                "Leave out the device."
            )
        return replace(self, scorer=self.scorer.with_device(device))

    def save(self, path: PathLike) -> None:
        """Write the model file. If that fails, a file that was there is left whole."""
        container.save(path, saving.contents(vars(self)))

    def to_bytes(self) -> bytes:
        """The contents of the model file."""
        stream = io.BytesIO()
        container.write(stream, saving.contents(vars(self)))
        return stream.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        """Open a model from what `to_bytes` returned."""
        return cls(**container.read(io.BytesIO(data), "model bytes", saving.KIND, saving.fields))

    def __reduce__(self) -> tuple[Any, ...]:
        return self.from_bytes, (self.to_bytes(),)

    def __repr__(self) -> str:
        sizes = [f"{len(self.tags(name))} {name} tags" for name in self.tagsets]
        return f"<Tagger: {', '.join([self.method, *sizes, *self.columns[len(sizes) :]])}>"

    def _tokens(
        self, document: Document, first_sentences: list[int], shifts: list[int]
    ) -> list[list[list[Token]]]:
        """Make the tokens of a tagged document, whose FEATS and lemmas are filled in on demand."""
        done: set[str] = set()

        def compute(wanted: str) -> list[str] | None:
            nonlocal document
            for name in self._in_order([wanted]):
                if name not in done:
                    document = self._with_column(name, document)
                    done.add(name)
            return document.coded[wanted].tolist() if wanted in document.coded else None

        known = {"form": document.words, "tag": document.tags}
        return tokens(document, Annotation(known, compute), first_sentences, shifts)
