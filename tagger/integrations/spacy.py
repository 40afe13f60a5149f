"""A spaCy pipeline component. spaCy finds it through an entry point, as `treebank_tagger`."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, compress, pairwise
from pathlib import Path
from typing import Any, Self, TypeVar

import numpy as np
from numpy.typing import NDArray
from spacy.attrs import IDX, IS_SPACE, LEMMA, MORPH, ORTH, POS, SENT_START, SPACY, TAG
from spacy.language import Language
from spacy.parts_of_speech import IDS as PARTS_OF_SPEECH
from spacy.scorer import Scorer
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import minibatch, raise_error

from tagger.document import EMPTY, JOINER
from tagger.errors import ModelError
from tagger.integrations.given_tokens import GivenTokens, annotate
from tagger.lazy import cached_property
from tagger.models import Tagger, from_bytes, load
from tagger.tagsets import PENN_TO_UPOS, is_penn

Value = TypeVar("Value")
Result = TypeVar("Result")
ErrorHandler = Callable[[str, Any, list[Doc], Exception], Any]

_MODEL_FILE = "model.tagger"
_SPACE_TAG = "_SP"  # spaCy's own taggers give this to white space.
_SPACES = np.array(["", " "], object)
_CONTENT = {PARTS_OF_SPEECH[tag] for tag in ("NOUN", "PROPN", "VERB", "ADJ", "ADV", "NUM")}
_NO_START = 2**64 - 1  # This is -1, which says that a token begins no sentence.
_BATCH = 256  # This many Docs are tagged at once.
_OPTIONAL = {"feats": "morph", "lemma": "lemma"}  # These are our columns, with spaCy's names.


class TreebankTagger:
    """Sets `tag_`, `pos_`, `morph` and `lemma_` on spaCy's own tokens, and finds sentences."""

    def __init__(
        self,
        path: str | None = None,
        columns: Sequence[str] | None = None,
        name: str = "treebank_tagger",
    ) -> None:
        self._path, self._wanted, self.name = path, columns, name
        self._error_handler: ErrorHandler = raise_error

    @cached_property
    def tagger(self) -> Tagger:
        """The model is loaded on first use, because a saved pipeline brings its own copy.

        It must not be named `model`, which spaCy probes for before it calls `from_disk`.
        """
        return load(self._path)

    @property
    def labels(self) -> tuple[str, ...]:
        try:
            return self.tagger.tags()
        except ModelError:  # spaCy also asks for these before it calls `from_disk`.
            return ()

    def __call__(self, doc: Doc) -> Doc:
        self._annotate([doc])
        return doc

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = _BATCH) -> Iterator[Doc]:
        for batch in minibatch(docs, batch_size):
            yield from self._tagged(batch)

    def set_error_handler(self, error_handler: ErrorHandler) -> None:
        self._error_handler = error_handler

    def get_error_handler(self) -> ErrorHandler:
        return self._error_handler

    def _tagged(self, docs: list[Doc]) -> list[Doc]:
        """Tag a batch. A Doc that fails goes to the error handler alone, and is left out."""
        try:
            self._annotate(docs)
        except Exception as error:
            if len(docs) > 1:
                return [tagged for doc in docs for tagged in self._tagged([doc])]
            self._error_handler(self.name, self, docs, error)
            return []
        return docs

    def score(self, examples: Iterable[Example], **options: Any) -> dict[str, Any]:
        """Return the accuracies that `nlp.evaluate` reports for spaCy's own components."""
        examples = list(examples)
        scores: dict[str, Any] = {}
        names = [name for column, name in _OPTIONAL.items() if column in self._columns]
        for name in ("tag", "pos", *names):
            getter = (lambda token, _: token.morph.key) if name == "morph" else getattr
            scores |= Scorer.score_token_attr(examples, name, getter=getter, **options)
        return scores

    @cached_property
    def _columns(self) -> Sequence[str]:
        if self._wanted is None:
            return [column for column in _OPTIONAL if column in self.tagger.columns]
        return self._wanted

    def _annotate(self, docs: list[Doc]) -> None:
        # Whole columns are read and written, since making a Token costs more than tagging it.
        given, keys, is_word = _read(docs)
        tagged = annotate(self.tagger, given, self._columns)
        add_string, add_morph = docs[0].vocab.strings.add, docs[0].vocab.morphology.add
        columns = tagged.columns
        coarse = columns.get("upos", tagged.tags)
        # Each attribute has its values, a function from a value to its ID, and the ID for spaces.
        attributes = {
            TAG: (tagged.tags, add_string, add_string(_SPACE_TAG)),
            POS: (coarse, self._part_of_speech, PARTS_OF_SPEECH["SPACE"]),
        }
        if "feats" in self._columns:
            attributes[MORPH] = (columns["feats"], add_morph, add_morph(EMPTY))
        if "lemma" in self._columns:
            attributes[LEMMA] = (columns["lemma"], add_string, keys)

        names = [*attributes, SENT_START]
        table = np.empty((len(names), len(keys)), np.uint64)
        for row, (values, number_of, for_spaces) in zip(table, attributes.values(), strict=False):
            row[:] = for_spaces
            row[is_word] = np.fromiter(_for_each(number_of, values), np.uint64, len(values))
        # White space joins the sentence before it, or at the start of a Doc the one after it.
        firsts = tagged.offsets[1:-1]
        firsts = firsts[given.owners[firsts] == given.owners[firsts - 1]]
        table[-1] = _NO_START
        table[-1, is_word.nonzero()[0][firsts]] = 1
        start = 0
        for doc, has_sentences in zip(docs, given.has_sentences.tolist(), strict=True):
            count = len(names) - has_sentences
            table[-1, start : start + 1] = 1
            doc.from_array(names[:count], table[:count, start : start + len(doc)].T)
            start += len(doc)

    def _part_of_speech(self, tag: str) -> int:
        """Return spaCy's number for a tag. For `ADP+DET` and the like, prefer a content word's."""
        if JOINER not in tag:
            return self._parts_of_speech.get(tag, 0)
        numbers = list(map(self._part_of_speech, tag.split(JOINER)))
        return next((number for number in numbers if number in _CONTENT), numbers[0])

    @cached_property
    def _parts_of_speech(self) -> Mapping[str, int]:
        if "upos" in self.tagger.tagsets:
            return dict(PARTS_OF_SPEECH)
        known = PENN_TO_UPOS if is_penn(self.tagger.tags()) else {}
        return {tag: PARTS_OF_SPEECH[universal] for tag, universal in known.items()}

    def to_disk(self, path: Path, *, exclude: Iterable[str] = ()) -> None:
        self.tagger.save(Path(path) / _MODEL_FILE)

    def from_disk(self, path: Path, *, exclude: Iterable[str] = ()) -> Self:
        return self._adopt(load(Path(path) / _MODEL_FILE))

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return self.tagger.to_bytes()

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        return self._adopt(from_bytes(data))

    def _adopt(self, tagger: Tagger) -> Self:
        """Take another model, and forget what was worked out from the last."""
        self.tagger = tagger
        for name in ("_columns", "_parts_of_speech"):
            vars(self).pop(name, None)
        return self


def _read(docs: list[Doc]) -> tuple[GivenTokens, NDArray[np.uint64], NDArray[np.bool_]]:
    """Return the tokens to tag, every token's string hash, and which tokens are not spaces."""
    keys, spaces, is_space, starts, marks = np.concatenate(
        [doc.to_array([ORTH, SPACY, IS_SPACE, IDX, SENT_START]) for doc in docs]
    ).T
    is_word, sizes = is_space == 0, list(map(len, docs))
    forms = list(_for_each(docs[0].vocab.strings.__getitem__, keys.tolist()))
    pieces = [""] * (2 * len(forms))  # Each form is followed by its space, if it has one.
    pieces[::2], pieces[1::2] = forms, _SPACES[spaces].tolist()
    bounds = pairwise(accumulate(sizes, initial=0))
    owners = np.arange(len(docs)).repeat(sizes)
    given = GivenTokens(
        texts=["".join(pieces[2 * start : 2 * stop]) for start, stop in bounds],
        tokens=list(compress(forms, is_word.tolist())),
        owners=owners[is_word],
        starts=starts[is_word].astype(np.int64),
        sentences=(marks == 1).cumsum()[is_word],
        # A Doc's first token is always marked, so only the others show that sentences were set.
        has_sentences=np.bincount(owners[(marks != 0) & (starts > 0)], minlength=len(docs)) > 0,
    )
    return given, keys, is_word


def _for_each(function: Callable[[Value], Result], values: list[Value]) -> Iterator[Result]:
    """Do what `map` does, but call the function only once for each different value."""
    different = set(values)
    return map(dict(zip(different, map(function, different), strict=True)).__getitem__, values)


@Language.factory(  # type: ignore[untyped-decorator]
    "treebank_tagger",
    default_config={"model": None, "columns": None},
    assigns=["token.tag", "token.pos", "token.morph", "token.lemma", "token.is_sent_start"],
    default_score_weights={"tag_acc": 1.0, "pos_acc": 0.0, "morph_acc": 0.0, "lemma_acc": 0.0},
)
def make_component(
    nlp: Language, name: str, model: str | None, columns: list[str] | None
) -> TreebankTagger:
    """`model` is the path of a model file, or None for the bundled English model.

    `columns` chooses among "feats" and "lemma". None is those that the model has.
    """
    component = TreebankTagger(model, columns, name)
    component.set_error_handler(nlp.default_error_handler)
    return component
