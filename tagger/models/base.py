"""What every tagger can do, given its way of scoring words."""

import copy
import io
import sys
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any, ClassVar, NamedTuple, Self

from numpy.typing import NDArray

from tagger import lattice
from tagger.document import Document, Tagging
from tagger.errors import InputError
from tagger.files import PathLike
from tagger.lattice import Transitions, Trellis
from tagger.lattice.checks import Indices
from tagger.models import _features, _results, restrictions
from tagger.models._results import Token
from tagger.models._words import each_of, flatten, take
from tagger.models.ranking import best_taggings
from tagger.models.restrictions import Restrictions, Tags
from tagger.models.scoring import Allowed, Scorer, TypeTable
from tagger.models.states import States
from tagger.models.vocabulary import Vocabulary
from tagger.storage import container
from tagger.storage.container import Contents, require
from tagger.text import Conventions, Tokenizer, normalize

BATCH = 8192  # words: few enough to stay in the processor's cache from one step to the next
PIECE = 5 * BATCH  # characters
_QUOTES = {'"': ("``", "''"), "'": ("``", "''"), "`": ("``",)}  # as they were counted


class Common(NamedTuple):
    """The parts of a model that do not depend on its method."""

    info: dict[str, Any]
    states: States
    vocabulary: Vocabulary
    conventions: Conventions
    temperature: float = 1.0
    """Scores are divided by this before they become probabilities."""

    @classmethod
    def from_contents(cls, contents: Contents) -> Self:
        header = contents.header
        if header["features"] > _features.VERSION:
            raise container.TooNew(f"feature version {header['features']}")
        info = header["info"]
        require(info["method"] == contents.kind and isinstance(info["options"], dict), "bad info")
        require(isinstance(info.get("notes", ""), str), "bad notes")
        for corpus in info["corpora"]:
            require(corpus["tokens"] >= corpus["sentences"] >= 0, "bad corpus size")
            require(isinstance(corpus["name"] + (corpus["licence"] or ""), str), "bad corpus")
        require(0.01 < header["temperature"] < 100, "temperature is out of range")
        return cls(
            info,
            States.from_json(header["states"]),
            Vocabulary.from_contents(contents),
            Conventions.from_json(header["tokenizer"]),
            header["temperature"],
        )


class Tagger(ABC):
    """A trained model. It is read-only, so threads can share it, and it can be pickled."""

    method: ClassVar[str]

    def __init__(self, common: Common, transitions: Transitions) -> None:
        self.common, self.transitions = common, transitions
        self.info = common.info
        """The method, its options, and the corpora with their sizes and licences."""
        self.tagsets = common.states.tagsets
        """Which of "xpos" and "upos" the model predicts. The first is the default."""
        self._set_lexicon({})

    @abstractmethod
    def _new_table(self) -> TypeTable:
        """An empty table of this method's scores."""

    @abstractmethod
    def _parts(self) -> tuple[dict[str, Any], dict[str, NDArray[Any]]]:
        """The header entries and the arrays that this method adds to a model file."""

    def tag(
        self,
        words: Iterable[str],
        *,
        tagset: str | None = None,
        beam: int | None = None,
        allowed: Restrictions | None = None,
    ) -> list[tuple[str, str]]:
        """Tag one sentence, given as a list of words."""
        return self._lists([words], tagset, beam, None if allowed is None else [allowed], True)[0]

    def tag_sents(
        self,
        sentences: Iterable[Iterable[str]],
        *,
        tagset: str | None = None,
        beam: int | None = None,
        allowed: Iterable[Restrictions | None] | None = None,
    ) -> list[list[tuple[str, str]]]:
        """Tag many sentences, each a list of words."""
        return self._lists(sentences, tagset, beam, allowed, True)

    def predict(
        self,
        sentences: Iterable[Iterable[str]],
        tagset: str | None = None,
        *,
        beam: int | None = None,
        allowed: Iterable[Restrictions | None] | None = None,
    ) -> list[list[str]]:
        """Like `tag_sents`, but return only the tags."""
        return self._lists(sentences, tagset, beam, allowed, False)

    def tag_text(
        self, text: str, *, tagset: str | None = None, beam: int | None = None
    ) -> list[list[Token]]:
        """Cut raw text into sentences of tokens, and tag them."""
        if not isinstance(text, str):
            raise InputError(f"expected a string, not {text!r:.40}. Use tag for a list of words.")
        tags = self.common.states.column(tagset)
        chunks = (text[start : start + PIECE] for start in range(0, len(text), PIECE))
        result: list[list[Token]] = []
        start = 0
        for piece in self.tokenizer.pieces(chunks) if len(text) > PIECE else [text]:
            batch = self.tokenizer.split(piece)
            result += _results.tokens(batch, start, self._best(self.trellis(batch), beam), tags)
            start += len(piece)
        return result

    def probabilities(
        self,
        words: Iterable[str],
        *,
        tagset: str | None = None,
        allowed: Restrictions | None = None,
    ) -> list[dict[str, float]]:
        """For each word, the probability of its tag, and of each other tag that has 1% or more."""
        batch = flatten([words])
        tagged = self.tag_batch(batch, tagset=tagset, allowed=[allowed], probabilities=True)
        rows = zip(tagged.tags, tagged.probabilities or (), tagged.alternatives or (), strict=True)
        return [{tag: chance, **dict(others)} for tag, chance, others in rows]

    def nbest(
        self,
        words: Iterable[str],
        count: int,
        *,
        tagset: str | None = None,
        allowed: Restrictions | None = None,
    ) -> list[Tagging]:
        """The `count` likeliest taggings of one sentence, best first."""
        trellis = self.trellis(flatten([words]), [allowed], tagset)
        return self._ranked(trellis, self.common.states.column(tagset), count, None)[0]

    def tag_batch(
        self,
        batch: Document,
        *,
        tagset: str | None = None,
        beam: int | None = None,
        allowed: Iterable[Restrictions | None] | None = None,
        probabilities: bool = False,
        nbest: int | None = None,
    ) -> Document:
        """Tag a batch from the tokenizer or from `flatten`, and return flat lists."""
        states = self.common.states
        tags = states.column(tagset)
        if not isinstance(batch, Document):
            raise InputError("expected a Document. Make one with tagger.models.flatten(sentences).")
        trellis = self.trellis(batch, allowed, tagset)
        path = self._best(trellis, beam)
        named = {name: _results.names(path, column) for name, column in states.columns.items()}
        chances = alternatives = None
        if probabilities:
            cells = lattice.posteriors(
                self.transitions, trellis, False, self.common.temperature
            ).cells
            chances, alternatives = _results.chances(trellis.arrays(), cells, path, tags)
        ranked = None if nbest is None else self._ranked(trellis, tags, nbest, beam)
        return batch._replace(
            columns=named,
            tagset=tagset,
            probabilities=chances,
            alternatives=alternatives,
            nbest=ranked,
        )

    def trellis(
        self,
        batch: Document,
        allowed: Iterable[Restrictions | None] | None = None,
        tagset: str | None = None,
    ) -> Trellis:
        """Each word's candidates and their scores: with `transitions`, the decoder's input."""
        if allowed is None:
            return self.scorer.trellis(batch)
        places = restrictions.by_position(allowed, batch, self.common.states, tagset)
        return self.scorer.trellis(batch, places)

    def with_lexicon(self, lexicon: Mapping[str, Tags], tagset: str | None = None) -> Self:
        """Return this model with the words of `lexicon` restricted to the tags given there."""
        entries = restrictions.by_word(lexicon, self.common.states, tagset)
        restricted = copy.copy(self)
        restricted._set_lexicon(self._lexicon | entries)
        return restricted

    def with_temperature(self, temperature: float) -> Self:
        """Return this model with flatter (above 1) or sharper probabilities. Tags do not change."""
        if not 0.01 < temperature < 100:
            raise InputError(f"temperature is {temperature!r}. Give one between 0.01 and 100.")
        changed = copy.copy(self)
        changed.common = self.common._replace(temperature=temperature)
        return changed

    def tags(self, tagset: str | None = None) -> tuple[str, ...]:
        """The tags that the model can give, sorted."""
        return tuple(sorted(set(self.common.states.column(tagset))))

    def knows(self, word: str) -> bool:
        """Whether the word was in the training data."""
        spelling, find = normalize(str(word)), self.common.vocabulary.describer.find
        return find(spelling) >= 0 or any(find(mark) >= 0 for mark in _QUOTES.get(spelling, ()))

    @cached_property
    def tokenizer(self) -> Tokenizer:
        """Cuts text the way that the model's treebank does."""
        return Tokenizer(self.common.conventions)

    def save(self, path: PathLike) -> None:
        """Write the model file. If that fails, a file that was there is left whole."""
        container.save(path, self._contents())

    def to_bytes(self) -> bytes:
        """The contents of the model file."""
        stream = io.BytesIO()
        container.write(stream, self._contents())
        return stream.getvalue()

    def _contents(self) -> Contents:
        common = self.common
        header, arrays = self._parts()
        header |= {
            "info": self.info,
            "states": common.states.columns,
            "features": _features.VERSION,
            "tokenizer": common.conventions.to_json(),
            "temperature": common.temperature,
            "lexicon": self._lexicon,
        }
        return Contents(self.method, header, arrays | common.vocabulary.arrays())

    @classmethod
    def from_contents(cls, contents: Contents) -> Self:
        """Check what a model file holds, and build the model."""
        model = cls._from_parts(Common.from_contents(contents), contents)
        model._set_lexicon(
            restrictions.saved_lexicon(contents.header["lexicon"], model.common.states)
        )
        return model

    @classmethod
    @abstractmethod
    def _from_parts(cls, common: Common, contents: Contents) -> Self:
        """Check and adopt what `_parts` wrote."""

    def __reduce__(self) -> tuple[Any, ...]:
        from tagger.models.loading import from_bytes

        return from_bytes, (self.to_bytes(),)

    def __copy__(self) -> Self:
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        return twin

    def __repr__(self) -> str:
        sizes = ", ".join(f"{len(self.tags(name))} {name} tags" for name in self.tagsets)
        return f"<{type(self).__name__}: {sizes}>"

    def _set_lexicon(self, lexicon: dict[str, Allowed]) -> None:
        self._lexicon = lexicon
        self.scorer = Scorer(self.common.vocabulary, self._new_table, lexicon)

    def _best(self, trellis: Trellis, beam: int | None) -> Indices:
        return lattice.viterbi(self.transitions, trellis, beam).states

    def _lists(
        self,
        sentences: Iterable[Iterable[str]],
        tagset: str | None,
        beam: int | None,
        allowed: Iterable[Restrictions | None] | None,
        with_words: bool,
    ) -> list[list[Any]]:
        tags = self.common.states.column(tagset)
        remaining = each_of(sentences)
        result: list[list[Any]] = []
        while True:
            batch = take(remaining, BATCH if allowed is None else sys.maxsize)
            path = self._best(self.trellis(batch, allowed, tagset), beam)
            words = batch.words if with_words else None
            result += _results.sentences(path, batch.offsets, tags, words)
            if len(path) < BATCH or allowed is not None:
                return result

    def _ranked(
        self, trellis: Trellis, tags: list[str], count: int, beam: int | None
    ) -> list[list[Tagging]]:
        ranked = best_taggings(self.transitions, trellis, tags, count, beam)
        totals = lattice.log_likelihood(self.transitions, trellis, self.common.temperature).tolist()
        scale = 1 / self.common.temperature
        return [
            [Tagging(tagging, min(0.0, score * scale - total)) for tagging, score in listed]
            for listed, total in zip(ranked, totals, strict=True)
        ]
