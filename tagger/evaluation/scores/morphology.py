"""Deciding when FEATS and lemmas are wrong, by the rules of the Universal Dependencies scorer."""

from collections.abc import Callable
from functools import lru_cache

from tagger.document import EMPTY

Differences = list[tuple[str, str]]
"""Pairs of what the corpus has and what the model gave. A word that is right has none."""

# This is the scorer's own list, from the CoNLL 2018 shared task. Other features do not count.
SCORED_FEATURES = frozenset(
    "Abbr Animacy Aspect Case Definite Degree Evident Foreign Gender Mood NumType Number "  # noqa: SIM905
    "Person Polarity Polite Poss PronType Reflex Tense VerbForm Voice".split()
)


@lru_cache(maxsize=4096)
def feature_differences(gold: str, predicted: str) -> Differences:
    """Return a pair for each feature that differs, such as ("Case=Acc", "no Case")."""
    expected, found = scored_features(gold), scored_features(predicted)
    return [
        (expected.get(name, f"no {name}"), found.get(name, f"no {name}"))
        for name in sorted(expected | found)
        if expected.get(name) != found.get(name)
    ]


def lemma_differences(gold: str, predicted: str) -> Differences:
    """Any lemma is right for a word that has none in the corpus."""
    return [] if gold in (predicted, EMPTY) else [(gold, predicted)]


DIFFERENCES: dict[str, Callable[[str, str], Differences]] = {
    "feats": feature_differences,
    "lemma": lemma_differences,
}
"""The columns that are scored beside the tags."""


def feature_of(value: str) -> str:
    """Return the name of the feature in one side of a difference: "Case=Acc" or "no Case"."""
    return value.removeprefix("no ").partition("=")[0]


def scored_features(feats: str) -> dict[str, str]:
    """Return each `Name=Value` that counts, by its name."""
    named = {feature.partition("=")[0]: feature for feature in feats.split("|")}
    return {name: feature for name, feature in named.items() if name in SCORED_FEATURES}
