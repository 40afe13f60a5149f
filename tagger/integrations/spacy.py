"""A spaCy pipeline component. spaCy finds it through an entry point, as `treebank_tagger`."""

from bisect import bisect_left
from collections.abc import Iterable
from functools import cached_property
from itertools import compress
from pathlib import Path
from typing import Self

import numpy as np
from spacy.language import Language
from spacy.parts_of_speech import IDS as PARTS_OF_SPEECH
from spacy.tokens import Doc

from tagger.document import Document
from tagger.models import Tagger, from_bytes, load
from tagger.tagsets import PENN_TO_UPOS, is_penn

_MODEL_FILE = "model.tagger"
_SPACE_TAG = "_SP"  # what spaCy's own taggers give to white space


class TreebankTagger:
    """Sets `tag_` and `pos_` on spaCy's own tokens."""

    def __init__(self, path: str | None = None) -> None:
        self._path = path

    @cached_property
    def tagger(self) -> Tagger:
        """Loaded on first use: a saved pipeline has its own copy, and the path may be gone.

        It must not be named `model`, which spaCy probes for before it calls `from_disk`.
        """
        return load(self._path)

    def __call__(self, doc: Doc) -> Doc:
        # Whole columns are read and written, since making a Token costs more than tagging it.
        strings = doc.vocab.strings
        texts = [strings[key] for key in doc.to_array("ORTH").tolist()]
        is_word = doc.to_array("IS_SPACE") == 0
        words = list(compress(texts, is_word.tolist()))
        word_starts = doc.to_array("IDX")[is_word].tolist()
        firsts = {bisect_left(word_starts, start) for start in self._sentence_starts(doc, texts)}
        offsets = np.array(sorted({0, *firsts, len(words)}), np.int64)
        tagged = self.tagger.tag_batch(Document(words, offsets))

        universal = tagged.tagsets.get("upos") or map(self._to_universal.get, tagged.tags)
        keys = {tag: strings.add(tag) for tag in set(tagged.tags)}
        tags = np.full(len(doc), strings.add(_SPACE_TAG), np.uint64)
        parts = np.full(len(doc), PARTS_OF_SPEECH["SPACE"], np.uint64)
        tags[is_word] = [keys[tag] for tag in tagged.tags]
        parts[is_word] = [PARTS_OF_SPEECH.get(tag, 0) for tag in universal]
        return doc.from_array(["TAG", "POS"], np.column_stack([tags, parts]))

    def _sentence_starts(self, doc: Doc, texts: list[str]) -> Iterable[int]:
        """As offsets into the text: those that the Doc has, or else those that the model finds."""
        marks = doc.to_array("SENT_START")
        if marks[1:].any():  # the first token is always marked
            return map(int, doc.to_array("IDX")[marks == 1])
        spaces = doc.to_array("SPACY").tolist()
        text = "".join([word + " " * space for word, space in zip(texts, spaces, strict=True)])
        found = self.tagger.tokenizer.split(text)
        assert found.starts is not None
        return map(int, found.starts[found.offsets[:-1]])

    @cached_property
    def _to_universal(self) -> dict[str, str]:
        """For a model without universal tags."""
        return PENN_TO_UPOS if is_penn(self.tagger.tags()) else {}

    def to_disk(self, path: Path, *, exclude: Iterable[str] = ()) -> None:
        self.tagger.save(Path(path) / _MODEL_FILE)

    def from_disk(self, path: Path, *, exclude: Iterable[str] = ()) -> Self:
        self.tagger = load(Path(path) / _MODEL_FILE)
        return self

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return self.tagger.to_bytes()

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        self.tagger = from_bytes(data)
        return self


@Language.factory(  # type: ignore[untyped-decorator]
    "treebank_tagger", default_config={"model": None}, assigns=["token.tag", "token.pos"]
)
def make_component(nlp: Language, name: str, model: str | None) -> TreebankTagger:
    """`model` is the path of a model file, or None for the bundled English model."""
    return TreebankTagger(model)
