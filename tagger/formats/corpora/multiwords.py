"""Multiword tokens in the formats that give each token one row, as in `du ADP+DET de+le`."""

from collections.abc import Iterable

from tagger.columns import Column
from tagger.document import EMPTY, JOINER, UNIVERSAL_TAGS, Document
from tagger.sentences.text import with_text
from tagger.text.multiwords import cut_into_words

WORDS = "words"
"""A column in which a reader may give the forms of a token's words, as in `de+le`."""


def with_tokens_split(document: Document, given: Column | None) -> Document:
    """Cut each row that holds several words into those words.

    Its tag must join universal tags, or tags that other words have alone. Its words are those that
    the file gives for such a token, or else its lemmas. Without either, it stays one word.
    """
    columns = document.columns
    tags = columns.get("upos") or next(iter(columns.values()))
    alone = UNIVERSAL_TAGS | set(tags)
    joined = {tag for tag in alone if JOINER in tag and alone.issuperset(tag.split(JOINER))}
    if not joined and given is None:
        return document
    words, lemmas = document.words, columns.get("lemma", [EMPTY] * len(tags))
    forms = [EMPTY] * len(tags) if given is None else given.tolist()
    usual_forms = {word: form for word, form in zip(words, forms, strict=True) if form != EMPTY}

    tokens = {}
    for at, tag in enumerate(tags):
        if tag in joined or (forms[at] != EMPTY and (tag == EMPTY or JOINER in tag)):
            candidates = forms[at], usual_forms.get(words[at], EMPTY), _cased(lemmas[at], words[at])
            if parts := _first_to_fit(candidates, tag):
                tokens[at] = parts
    if tokens and document.text is None:  # A tokenizer learns to cut tokens only from a text.
        document = with_text(document)
    return cut_into_words(document, tokens)


def _cased(lemma: str, word: str) -> str:
    return lemma[:1].upper() + lemma[1:] if word.istitle() else lemma


def _first_to_fit(candidates: Iterable[str], tag: str) -> list[str]:
    """Return the words of the first candidate that has one for each part of the tag."""
    for parts in (candidate.split(JOINER) for candidate in candidates):
        if all(parts) and (tag == EMPTY or len(parts) == tag.count(JOINER) + 1):
            return parts
    return []
