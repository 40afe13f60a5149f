"""Converting a model file of format 1 into the parts of the current format.

Format 1 did not save the settings of the word features, the HMM's back-off or the CRF's pruning.
The constants here are the values with which those models were trained.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tagger.storage.part import Part, require

_MARKS = {"(": "[{", ")": "]}", "$": "€£¥₹₩₽₺₪¢", "``": "«‹", "''": "»›"}
WORDS = {
    "stand_ins": {mark: usual for usual in _MARKS for mark in _MARKS[usual]},
    "features": 24,
    "longest_ending": 6,
    "shortest_stem": 3,
    "longest_length": 12,
}
BACKOFF = {
    "trigram_weight": 6.0,
    "pseudo_count": 0.5,
    "least_share": 0.015,
    "least_seen_share": 0.002,
    "most_guesses": 12,
    "narrowing": 0.85,
    "most_ties": 4096,
    "largest_loan": 0.0,
}
PRUNING = {"margin": 256, "listed_margin": 448, "most_candidates": 18, "narrowing": 16}
STEP = 1 / 32


def from_format_1(
    header: dict[str, Any], arrays: Mapping[str, NDArray[Any]]
) -> tuple[str, dict[str, Part]]:
    """Return the kind of the model, and its parts."""
    kind, old = header["kind"], header["model"]
    if kind == "general-hmm":
        return kind, {"hmm": Part(old, arrays)}

    require(old["features"] == 1 and old["info"]["method"] == kind, "bad header")
    scorer = {"words": WORDS, "options": old["info"]["options"]}
    if kind == "hmm":
        scorer |= {"backoff": BACKOFF}
    else:
        scorer |= {"templates": old["templates"], "pruning": PRUNING, "step": STEP}
    return "tagger", {
        "model": Part({name: old[name] for name in ("info", "temperature", "lexicon")}),
        "labels": Part({"columns": old["states"]}),
        "scorer": Part(scorer, {**arrays, "word_spellings": np.empty(0, np.uint8)}),
        "tokenizer": Part({"conventions": old["tokenizer"]}),
    }
