"""`pos_tag` and `pos_tag_sents` with NLTK's signatures. They need neither NLTK nor its data."""

from collections.abc import Iterable, Sequence

from tagger.errors import InputError
from tagger.models import load
from tagger.tagsets import PENN_TO_NLTK

TaggedWords = list[tuple[str, str]]

# This maps each name that callers use to the model's tag set that it is made from.
_TAGSETS = {None: "xpos", "wsj": "xpos", "universal": "xpos", "xpos": "xpos", "upos": "upos"}

# The bundled model follows the English Web Treebank, and NLTK's the Wall Street Journal. These
# tables undo the differences of convention between the two, which were found by tagging Brown.
_BY_TAG = {
    "-LRB-": "(",
    "-RRB-": ")",
    "HYPH": ":",
    ",": ":",  # A real comma keeps its tag, by the next table.
    "NFP": "SYM",
    "ADD": "NN",
    "AFX": "JJ",
    "GW": "NN",
}
_BY_WORD = {
    **dict.fromkeys(["to", "To", "TO"], "TO"),
    **dict.fromkeys([":", ";", "-", "--", "---", "–", "—", "...", "…"], ":"),
    **{mark: mark for mark in [",", "#", "``", "''"]},
}
_BY_PAIR = {
    (spelling, tag): theirs
    for word, tag, theirs in [
        ("both", "CC", "DT"),
        ("either", "CC", "DT"),
        ("neither", "CC", "DT"),
        ("later", "RBR", "RB"),
    ]
    for spelling in (word, word.title(), word.upper())
}
_LISTED_WORDS = {*_BY_WORD, *(word for word, _ in _BY_PAIR)}


def pos_tag(tokens: Sequence[str], tagset: str | None = None, lang: str = "eng") -> TaggedWords:
    """Tag one sentence with the bundled English model, as `nltk.pos_tag` does.

    The tags are Penn's, as NLTK uses them, and `tagset="universal"` gives NLTK's 12 coarse tags.
    "xpos" and "upos" give the model's own, which are those of the English Web Treebank.
    """
    return pos_tag_sents([tokens], tagset, lang)[0]


def pos_tag_sents(
    sentences: Iterable[Sequence[str]], tagset: str | None = None, lang: str = "eng"
) -> list[TaggedWords]:
    """Tag many sentences, as `nltk.pos_tag_sents` does. The options are those of `pos_tag`."""
    if lang != "eng":
        raise InputError(
            f"the bundled model is for English (lang='eng'), not {lang!r}. "
            "Get a model with tagger.load(language=...), and call its tag method."
        )
    if tagset not in _TAGSETS:
        raise InputError(
            f"there is no tag set {tagset!r}. Use None, 'universal', 'xpos' or 'upos'."
        )
    tagged = load().tag_sents(map(as_words, sentences), tagset=_TAGSETS[tagset])
    if tagset != _TAGSETS[tagset]:
        for pairs in tagged:
            _follow_nltk(pairs)
    if tagset == "universal":
        return [[(word, PENN_TO_NLTK.get(tag, "X")) for word, tag in pairs] for pairs in tagged]
    return tagged


def as_words(tokens: Sequence[str]) -> Sequence[str]:
    """Make a list of tokens that can only be indexed, as those of `nltk.Text` can."""
    only_indexed = not hasattr(tokens, "__iter__") and hasattr(tokens, "__len__")
    return list(tokens) if only_indexed else tokens


def _follow_nltk(pairs: TaggedWords) -> None:
    for position, (word, tag) in enumerate(pairs):
        if word in _LISTED_WORDS or tag in _BY_TAG:
            theirs = _BY_WORD.get(word) or _BY_PAIR.get((word, tag)) or _BY_TAG.get(tag, tag)
            pairs[position] = (word, theirs)
