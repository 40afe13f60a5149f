"""A `Tagger`'s fields as the parts of a model file, and back."""

from collections.abc import Iterable, Mapping
from importlib import import_module
from typing import Any, Protocol

from tagger.columns import Column
from tagger.document import Document
from tagger.labels import Labels
from tagger.lazy import cached_property
from tagger.models import missing_kinds
from tagger.models.lexicon import UserLexicon
from tagger.models.methods import METHODS
from tagger.storage.container import Contents, checking
from tagger.storage.part import Part, TooNew, require
from tagger.text import Tokenizer
from tagger.words.dictionary import Dictionary

KIND = "tagger"
_MORPHOLOGY = {"features": "FeaturePredictor", "lemmatizer": "Lemmatizer"}


class Analyser(Protocol):
    """A part that fills a column from the words and their tags."""

    def predict(self, document: Document) -> Column: ...

    def continued(self, documents: Iterable[Document], dictionary: Dictionary) -> "Analyser": ...

    def saved(self) -> Part: ...


class Deferred:
    """An `Analyser` that is checked and built on first use, so that tags alone start quickly."""

    def __init__(self, name: str, part: Part, dictionary: Dictionary, source: str) -> None:
        self._name, self._part, self._dictionary, self._source = name, part, dictionary, source

    @cached_property
    def _built(self) -> Analyser:
        with checking(self._source):
            load = getattr(import_module("tagger.morphology"), self._name).load
            built: Analyser = load(self._part, self._dictionary)
        return built

    def predict(self, document: Document) -> Column:
        return self._built.predict(document)

    def continued(self, documents: Iterable[Document], dictionary: Dictionary) -> Analyser:
        return self._built.continued(documents, dictionary)

    def saved(self) -> Part:
        return self._part


def contents(model: Mapping[str, Any]) -> Contents:
    own = "info", "temperature", "missing_kinds"
    parts = {
        "model": Part({name: model[name] for name in own} | model["lexicon"].fields()),
        "labels": model["scorer"].labels.saved(),
    }
    for name in ("scorer", "tokenizer", *_MORPHOLOGY):
        if model[name] is not None:
            parts[name] = model[name].saved()
    if model["dictionary"]:
        parts["dictionary"] = model["dictionary"].saved()
    return Contents(KIND, parts)


def fields(saved: Contents) -> dict[str, Any]:
    """Check what a model file holds, and build the parts."""
    parts = dict(saved.parts)
    own = parts.pop("model")
    own.expect("description", 1)
    info, temperature = _checked_info(own.fields["info"]), own.fields["temperature"]
    require(0.01 < temperature < 100, "temperature is out of range")
    labels = Labels.load(parts.pop("labels"))
    dictionary = Dictionary.load(parts.pop("dictionary")) if "dictionary" in parts else Dictionary()
    load_scorer = METHODS[info["method"]].scorer().load
    model = {
        "dictionary": dictionary,
        "info": info,
        "temperature": temperature,
        "lexicon": UserLexicon.load(own.fields, labels),
        "missing_kinds": missing_kinds.checked(own.fields.get("missing_kinds", {}), labels),
        "format": saved.format,
        "scorer": load_scorer(parts.pop("scorer"), labels, dictionary),
        "tokenizer": Tokenizer.load(parts.pop("tokenizer"), dictionary),
    }
    for name, part in parts.items():
        if name not in _MORPHOLOGY:
            raise TooNew(f"a part named {name!r}")
        model[name] = Deferred(_MORPHOLOGY[name], part, dictionary, saved.source)
    return model


def _checked_info(info: Any) -> Any:
    if info["method"] not in METHODS:
        raise TooNew(f"the method {info['method']!r}")
    require(
        isinstance(info["options"], dict) and isinstance(info.get("notes", ""), str), "bad info"
    )
    for corpus in info["corpora"]:
        require(corpus["tokens"] >= corpus["sentences"] >= 0, "bad corpus size")
        require(isinstance(corpus["name"] + (corpus["licence"] or ""), str), "bad corpus")
    return info
