"""A `Tagger`'s fields as the parts of a model file, and back."""

from collections.abc import Mapping
from importlib import import_module
from typing import Any

from tagger.labels import Labels
from tagger.models import restrictions
from tagger.models.methods import METHODS
from tagger.storage.container import Contents
from tagger.storage.part import Part, TooNew, require
from tagger.text import Tokenizer

KIND = "tagger"
_MORPHOLOGY = {"features": "FeaturePredictor", "lemmatizer": "Lemmatizer"}


def contents(model: Mapping[str, Any]) -> Contents:
    parts = {
        "model": Part({name: model[name] for name in ("info", "temperature", "lexicon")}),
        "labels": model["scorer"].labels.saved(),
    }
    for name in ("scorer", "tokenizer", *_MORPHOLOGY):
        if model[name] is not None:
            parts[name] = model[name].saved()
    return Contents(KIND, parts)


def fields(saved: Contents) -> dict[str, Any]:
    """Check what a model file holds, and build the parts."""
    parts = dict(saved.parts)
    own = parts.pop("model")
    own.expect("description", 1)
    info, temperature = _checked_info(own.fields["info"]), own.fields["temperature"]
    require(0.01 < temperature < 100, "temperature is out of range")
    labels = Labels.load(parts.pop("labels"))
    model = {
        "info": info,
        "temperature": temperature,
        "lexicon": restrictions.saved_lexicon(own.fields["lexicon"], labels),
        "format": saved.format,
        "scorer": METHODS[info["method"]].scorer().load(parts.pop("scorer"), labels),
        "tokenizer": Tokenizer.load(parts.pop("tokenizer")),
    }
    for name, part in parts.items():
        if name not in _MORPHOLOGY:
            raise TooNew(f"a part named {name!r}")
        model[name] = getattr(import_module("tagger.morphology"), _MORPHOLOGY[name]).load(part)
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
