"""`pos_tag` and `pos_tag_sents` with NLTK's signatures. They need neither NLTK nor its data."""

from collections.abc import Iterable, Sequence

from tagger.errors import InputError
from tagger.models import load
from tagger.tagsets import PENN_TO_NLTK

Pairs = list[tuple[str, str]]

# For each name that callers use, the model's tag set that gives it.
_TAGSETS = {None: "xpos", "wsj": "xpos", "xpos": "xpos", "universal": "xpos", "upos": "upos"}


def pos_tag(tokens: Sequence[str], tagset: str | None = None, lang: str = "eng") -> Pairs:
    """Tag one sentence with the bundled English model, as `nltk.pos_tag` does.

    The tags are Penn's. `tagset="universal"` gives NLTK's 12 coarse tags, and `tagset="upos"` the
    17 of Universal Dependencies.
    """
    pairs = load().tag(tokens, tagset=_model_tagset(tagset, lang))
    return _coarsen(pairs) if tagset == "universal" else pairs


def pos_tag_sents(
    sentences: Iterable[Sequence[str]], tagset: str | None = None, lang: str = "eng"
) -> list[Pairs]:
    """Tag many sentences, as `nltk.pos_tag_sents` does. The options are those of `pos_tag`."""
    tagged = load().tag_sents(sentences, tagset=_model_tagset(tagset, lang))
    return list(map(_coarsen, tagged)) if tagset == "universal" else tagged


def _model_tagset(tagset: str | None, lang: str) -> str:
    if lang != "eng":
        raise InputError(
            f"the bundled model is for English (lang='eng'), not {lang!r}. "
            "Train a model for that language, and call its tag method."
        )
    if tagset not in _TAGSETS:
        raise InputError(f"there is no tag set {tagset!r}. Use None, 'universal' or 'upos'.")
    return _TAGSETS[tagset]


def _coarsen(pairs: Pairs) -> Pairs:
    return [(word, PENN_TO_NLTK.get(tag, "X")) for word, tag in pairs]
