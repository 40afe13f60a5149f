"""`Tagger`: a model's parts, run in order."""

import io
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from tagger import lattice
from tagger.columns import Column, Memo, column_of
from tagger.document import Document, Tagging
from tagger.errors import InputError
from tagger.files import PathLike
from tagger.labels import Allowed, Labels, Limits
from tagger.lattice import Trellis
from tagger.models import lists, restrictions, saving
from tagger.models.annotation import Annotation
from tagger.models.asides import around_asides
from tagger.models.methods import Scorer
from tagger.models.missing_kinds import MissingKinds
from tagger.models.ranking import best_taggings
from tagger.models.restrictions import Restrictions, Tags
from tagger.models.tokens import Token, tokens
from tagger.models.unseen import UnseenInput
from tagger.storage import container
from tagger.text import Tokenizer
from tagger.words.capitals import recased
from tagger.words.dictionary import Dictionary
from tagger.words.quotes import directed

if TYPE_CHECKING:
    from tagger.hmm.counts import Tables

PIECE = 5 * lists.BATCH  # characters

Sentences = Iterable[Iterable[str]]
EachAllowed = Iterable[Restrictions | None] | None


@dataclass(frozen=True, eq=False, repr=False)
class Tagger:
    """A trained model. It is read-only, so threads can share it, and it can be pickled."""

    info: dict[str, Any]
    """The method, its options, and the corpora with their sizes and licences."""
    tokenizer: Tokenizer
    scorer: Scorer
    features: saving.Analyser | None = None
    lemmatizer: saving.Analyser | None = None
    temperature: float = 1.0
    """Scores are divided by this before they become probabilities."""
    lexicon: Mapping[str, Allowed] = field(default_factory=dict)
    dictionary: Dictionary = field(default_factory=Dictionary)
    """Forms with their lemmas, from outside the corpus. The parts that use it share it."""
    missing_kinds: MissingKinds = field(default_factory=dict)
    """What digits or punctuation get, if the treebank had none."""
    format: int = container.FORMAT
    """That of the file which the model was read from."""
    _lexicon_limits: Memo = field(init=False)
    _unseen: UnseenInput = field(init=False)

    def __post_init__(self) -> None:
        limits = Memo(partial(restrictions.listed, lexicon=self.lexicon))
        object.__setattr__(self, "_lexicon_limits", limits)
        unseen = UnseenInput(self.tokenizer.orthography, self.missing_kinds, self.scorer.knows)
        object.__setattr__(self, "_unseen", unseen)

    @property
    def labels(self) -> Labels:
        return self.scorer.labels

    @property
    def method(self) -> str:
        return str(self.info["method"])

    @property
    def tagsets(self) -> tuple[str, ...]:
        """Which of "xpos" and "upos" the model predicts. The first is the default."""
        return self.labels.tagsets

    @property
    def columns(self) -> tuple[str, ...]:
        """Its tag sets, then "feats" and "lemma" if it predicts those."""
        parts = {"feats": self.features, "lemma": self.lemmatizer}
        return (*self.tagsets, *(name for name, part in parts.items() if part is not None))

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
        sentences: Sentences,
        *,
        tagset: str | None = None,
        beam: int | None = None,
        allowed: EachAllowed = None,
    ) -> list[list[tuple[str, str]]]:
        """Tag many sentences, each a list of words."""
        return lists.tagged(self, sentences, tagset, beam, allowed, True)

    def predict(
        self,
        sentences: Sentences,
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
        chunks = (text[start : start + PIECE] for start in range(0, len(text), PIECE))
        result: list[list[Token]] = []
        start = 0
        for piece in self.tokenizer.pieces(chunks) if len(text) > PIECE else [text]:
            document = self.tag_batch(self.tokenizer.split(piece), tagset=tagset, beam=beam)
            result += self._tokens(document, [0, len(document.offsets) - 1], [-start])[0]
            start += len(piece)
        return result

    def tag_texts(
        self, texts: Iterable[str], *, tagset: str | None = None, beam: int | None = None
    ) -> list[list[list[Token]]]:
        """What `tag_text` gives for each of many texts, but much faster if they are short."""
        results = []
        for group in _groups(texts):
            if len(group) == 1:
                results.append(self.tag_text(group[0], tagset=tagset, beam=beam))
                continue
            document, first_sentences, starts = self.tokenizer.split_texts(group)
            document = self.tag_batch(document, tagset=tagset, beam=beam)
            results += self._tokens(document, first_sentences.tolist(), starts.tolist())
        return results

    def annotate(
        self,
        sentences: Sentences,
        *,
        tagset: str | None = None,
        beam: int | None = None,
        allowed: EachAllowed = None,
    ) -> list[list[Token]]:
        """Tokens for words that are already cut. Spans are as if spaces joined each sentence."""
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

    def tag_batch(
        self,
        batch: Document,
        *,
        tagset: str | None = None,
        beam: int | None = None,
        allowed: EachAllowed = None,
        probabilities: bool = False,
        nbest: int | None = None,
        columns: Collection[str] = (),
    ) -> Document:
        """Return a document from the tokenizer or from `flatten` with its tag columns filled.

        `columns` may ask for "feats" and "lemma" as well.
        """
        if not isinstance(batch, Document):
            raise InputError("expected a Document. Make one with tagger.models.flatten(sentences).")
        offsets = batch.offsets.tolist()
        if offsets[:1] != [0] or offsets[-1] != len(batch.forms) or offsets != sorted(offsets):
            raise InputError(
                f"the document's offsets must rise from 0 to its {len(batch.forms)} words. "
                "After changing words, make a new one with tagger.models.flatten(sentences)."
            )
        limits = restrictions.by_position(allowed, offsets, self.labels, tagset)
        decode = partial(self._decode, tagset, beam, probabilities, nbest)
        tagged = (
            around_asides(batch, limits, decode) if len(batch.asides) else decode(batch, limits)
        )
        return self._analysed(tagged, columns) if columns else tagged

    def trellis(self, document: Document, limits: Limits | None = None) -> Trellis:
        """Return each word's candidates and their scores, which are what the decoder works on.

        This is the one place where `limits` and the lexicon are applied, whatever the scorer.
        """
        forms = self._directed(document)
        if self.lexicon:
            listed = self._lexicon_limits.values(forms)
            limits = [a or b for a, b in zip(limits, listed, strict=True)] if limits else listed
        limits = self._unseen.limits(document.forms, limits)
        trellis = self.scorer.trellis(self.as_scored(document, forms), limits)
        return lattice.limited(trellis, limits) if limits else trellis

    def as_scored(self, document: Document, forms: Column | None = None) -> Document:
        """Return a document with its words spelt as the scorer looks them up."""
        forms = self._respelt(self._directed(document) if forms is None else forms, document)
        if forms is document.forms:
            return document
        return document.replace(words=forms, written=document.forms)

    def _directed(self, document: Document) -> Column:
        spans = None if document.starts is None else (document.starts, document.ends)
        return directed(document.forms, document.offsets, spans, self.scorer.knows)

    def _respelt(self, forms: Column, document: Document) -> Column:
        """Return the words in the treebank's letters, and in their usual case."""
        forms, conventions = self._unseen.respelt(forms), self.tokenizer.conventions
        if not conventions.recases:
            return forms
        return recased(forms, document.offsets, self.scorer.knows, conventions.dotless_i)

    def with_lexicon(self, lexicon: Mapping[str, Tags], tagset: str | None = None) -> Self:
        """Return this model with the words of `lexicon` restricted to the tags given there."""
        entries = restrictions.by_word(lexicon, self.labels, tagset)
        return replace(self, lexicon={**self.lexicon, **entries})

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

    def _decode(
        self,
        tagset: str | None,
        beam: int | None,
        probabilities: bool,
        nbest: int | None,
        document: Document,
        limits: Limits | None,
    ) -> Document:
        tagset = tagset or self.tagsets[0]
        tags, transitions = self.labels.column(tagset), self.scorer.transitions
        trellis = self.trellis(document, limits)
        path = lattice.viterbi(transitions, trellis, beam).states
        columns = self.labels.coded(path, document.forms.table)
        chosen = others = ranked = None
        if probabilities:
            cells = lattice.posteriors(transitions, trellis, temperature=self.temperature).cells
            chosen, others = lists.tag_probabilities(trellis, cells, path, tags)
        if nbest is not None:
            ranked = best_taggings(transitions, trellis, tags, nbest, beam, self.temperature)
        return document.replace(
            columns=columns, tagset=tagset, probabilities=chosen, alternatives=others, nbest=ranked
        )

    def _analysed(self, document: Document, wanted: Collection[str]) -> Document:
        """Add the columns that follow from the tags. Lemmas need the features."""
        wanted = [wanted] if isinstance(wanted, str) else wanted
        if lacking := sorted(set(wanted).difference(self.columns)):
            raise InputError(
                f"this model gives no {lacking[0]!r}, only {', '.join(self.columns)}. "
                "Train one on a CoNLL-U corpus that fills that column."
            )
        seen = document.replace(words=self._respelt(document.forms, document))
        if self.features and "feats" not in seen.coded and ("feats" in wanted or "lemma" in wanted):
            feats = column_of(self.features.predict(seen), seen.forms.table)
            seen = seen.with_columns({"feats": self._unseen.feats(document.forms, feats)})
        if self.lemmatizer and "lemma" in wanted:
            lemmas = column_of(self.lemmatizer.predict(seen), seen.forms.table)
            seen = seen.with_columns({"lemma": self._unseen.lemmas(document.forms, lemmas)})
        return document.replace(columns=seen.coded)

    def _tokens(
        self, document: Document, first_sentences: list[int], shifts: list[int]
    ) -> list[list[list[Token]]]:
        def work_out(name: str) -> Mapping[str, list[str]]:
            nonlocal document
            if name not in self.columns:
                return {}
            if name not in document.coded:
                document = self._analysed(document, [name])
            return {name: document.coded[name].tolist()}

        known = {"form": document.words, "tag": document.tags}
        return tokens(document, Annotation(known, work_out), first_sentences, shifts)


def _groups(texts: Iterable[str]) -> Iterator[list[str]]:
    """Short texts in groups of about a piece, and long ones alone."""
    if isinstance(texts, str):
        raise InputError("expected many texts, not one string. Use tag_text for that.")
    group: list[str] = []
    size = 0
    for number, text in enumerate(texts, 1):
        if not isinstance(text, str):
            raise InputError(
                f"text {number} is {text!r:.40}, not a string. "
                'Give "" for a missing one, as pandas does with .fillna("").'
            )
        size += len(text) + 2
        if size > PIECE and group:
            yield group
            group, size = [], len(text)
        group.append(text)
    if group:
        yield group
