"""A spaCy pipeline component. spaCy finds it through an entry point, as `treebank_tagger`."""

from bisect import bisect_left
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
from spacy.language import Language
from spacy.parts_of_speech import IDS as PARTS_OF_SPEECH
from spacy.tokens import Doc

from tagger.models import Tagger, from_bytes, load
from tagger.tagsets import PENN_TO_UPOS, is_penn
from tagger.tokens import Batch

_MODEL_FILE = "model.tagger"
_SPACE_TAG = "_SP"  # what spaCy's own taggers give to white space


class TreebankTagger:
    """Sets `tag_` and `pos_` on spaCy's own tokens."""

    def __init__(self, path: str | None = None) -> None:
        self._path = path

    @cached_property
    def model(self) -> Tagger:
        """Loaded on first use: a saved pipeline has its own copy, and the path may be gone."""
        return load(self._path)

    def __call__(self, doc: Doc) -> Doc:
        tokens = doc.to_array(["ORTH", "IDX", "IS_SPACE", "SENT_START"])
        is_word = tokens[:, 2] == 0
        strings = doc.vocab.strings
        words = [strings[key] for key in tokens[is_word, 0].tolist()]
        if doc.has_annotation("SENT_START") and (tokens[1:, 3] != 0).any():
            sentence_starts = tokens[tokens[:, 3] == 1, 1].tolist()
        else:
            found = self.model.tokenizer.split(doc.text)
            assert found.starts is not None
            sentence_starts = found.starts[found.offsets[:-1]].tolist()
        word_starts = tokens[is_word, 1].tolist()
        firsts = {0, len(words), *(bisect_left(word_starts, start) for start in sentence_starts)}
        tagged = self.model.tag_batch(Batch(words, np.array(sorted(firsts), np.int64)))

        universal = tagged.tagsets.get("upos") or map(self._to_universal.get, tagged.tags)
        tag_keys = {tag: strings.add(tag) for tag in set(tagged.tags)}
        values = np.empty((len(doc), 2), np.uint64)
        values[:] = np.array([strings.add(_SPACE_TAG), PARTS_OF_SPEECH["SPACE"]], np.uint64)
        values[is_word, 0] = np.array([tag_keys[tag] for tag in tagged.tags], np.uint64)
        values[is_word, 1] = [PARTS_OF_SPEECH.get(tag, 0) for tag in universal]
        return doc.from_array(["TAG", "POS"], values)

    @cached_property
    def _to_universal(self) -> dict[str, str]:
        """For a model without universal tags."""
        return PENN_TO_UPOS if is_penn(self.model.tags()) else {}

    def to_disk(self, path: Path, *, exclude: Iterable[str] = ()) -> None:
        self.model.save(Path(path) / _MODEL_FILE)

    def from_disk(self, path: Path, *, exclude: Iterable[str] = ()) -> Self:
        self.model = load(Path(path) / _MODEL_FILE)
        return self

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return self.model.to_bytes()

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        self.model = from_bytes(data)
        return self


@Language.factory(
    "treebank_tagger", default_config={"model": None}, assigns=["token.tag", "token.pos"]
)
def make_component(nlp: Language, name: str, model: str | None) -> TreebankTagger:
    """`model` is the path of a model file, or None for the bundled English model."""
    return TreebankTagger(model)
