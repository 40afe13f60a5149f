"""Refusing a corpus that can be parsed, but cannot be what its owner meant."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

from tagger.document import EMPTY, MAX_TAGS, MAX_TOKEN_LENGTH, UNIVERSAL_TAGS, Document
from tagger.errors import InputError
from tagger.formats.corpora.source import CorpusFile
from tagger.formats.streams import malformed, quoted

STOPS = frozenset({".", "!", "?", "。", "।", "؟"})
FAMILIAR_TAGS = UNIVERSAL_TAGS.union(
    "CC CD DT IN JJ MD NN NNP NNS PRP PRP$ RB TO VB VBD VBG VBN VBP VBZ".split()  # noqa: SIM905
)
"""The universal tags, and the commonest ones of the Penn Treebank."""

_MANY_TAGS = 40
_STOPS_IN_A_SENTENCE = 3  # A tweet or a turn of speech may have several sentences.
_FEW_STOPS = 10
_NAME_THE_COLUMNS = "Name its columns in order with --layout, as in --layout tag,form."


def checked(documents: Iterable[Document], file: CorpusFile, is_plain: bool) -> Iterator[Document]:
    """Pass on a file's Documents, if they are within the limits.

    `is_plain` says that the format names its columns. Without that, `--input` or `--layout`,
    the first Document must also look like sentences of words and tags.
    """
    tags: set[str] = set()
    for document in documents:
        first_tags = next(iter(document.coded.values())).tolist()
        if not (tags or is_plain or file.format or file.layout):
            pairs = [
                pair for pair in zip(document.words, first_tags, strict=True) if pair[1] != EMPTY
            ]
            _check_cells(pairs, file)
            _check_order(pairs, file)
            _check_sentences(document, file)
        if len(so_far := tags.union(first_tags)) > MAX_TAGS:
            for position, tag in enumerate(first_tags):
                tags.add(tag)
                if len(tags) > MAX_TAGS:
                    reason = f"more than the limit of {MAX_TAGS:,} different tags. "
                    raise _fault(file, document, position, reason + _NAME_THE_COLUMNS)
        tags = so_far
        if len(longest := max(document.words, key=len)) > MAX_TOKEN_LENGTH:
            reason = f"a word is over the limit of {MAX_TOKEN_LENGTH:,} characters. Shorten it."
            raise _fault(file, document, document.words.index(longest), reason)
        yield document


def _fault(file: CorpusFile, document: Document, word: int, reason: str) -> InputError:
    return malformed(file.name, 1 if document.lines is None else document.lines[word], reason)


def _check_cells(pairs: list[tuple[str, str]], file: CorpusFile) -> None:
    """Refuse words and tags that are themselves several things."""
    # A tag may have spaces, but then its word has none, and it is not a list of word/TAG.
    spaced = [(word, tag) for word, tag in pairs if " " in tag]
    lists = sum(" " in word or tag.count("/") > tag.count(" ") for word, tag in spaced)
    if lists > len(pairs) / 2:
        remedy = "Give each word a row or, if these are words, name the columns with --layout."
        raise file.unclear("each row seems to be a whole sentence.", remedy)
    words = {word for word, _ in pairs}
    for mark in "/_|":
        if sum(mark in word[1:-1] for word in words) > max(3, 0.9 * len(words)):
            remedy = "Keep only the word and its tag or, if these are words, give --input."
            raise file.unclear(f"nearly every word holds a {mark}.", remedy)


def _check_order(pairs: list[tuple[str, str]], file: CorpusFile) -> None:
    """Refuse a corpus whose words look like tags, or whose tags look like words."""
    words, tags = {word for word, _ in pairs}, {tag for _, tag in pairs}
    # Punctuation is often its own tag, so only words with letters are evidence.
    lettered = [(word, tag) for word, tag in pairs if word.lower() != word.upper()]
    half = len(lettered) / 2
    # No language has many more tags than words, but a toy corpus may, so there is a minimum.
    has_too_many_tags = len(tags) >= _MANY_TAGS and len(tags) > 1.5 * len(words)
    words_are_tags = (
        sum(word in FAMILIAR_TAGS for word, _ in lettered) > max(half, 1)
        and sum(tag in FAMILIAR_TAGS for _, tag in lettered) < half / 2
        and not all(tag.isupper() for _, tag in lettered)
    )
    if has_too_many_tags or words_are_tags:
        word, tag = (lettered or pairs)[0]
        problem = f"the columns look swapped: {quoted(word)} would get the tag {quoted(tag)}."
        raise file.unclear(problem, _NAME_THE_COLUMNS)
    repeats = sum(word.lower() == tag.lower() and len(word) > 1 for word, tag in lettered)
    if repeats > max(half / 2, 2):
        remedy = "Name its columns in order with --layout, as in --layout form,lemma."
        raise file.unclear("the tag column repeats the words, as lemmas do.", remedy)


def _check_sentences(document: Document, file: CorpusFile) -> None:
    """Refuse a corpus whose sentences are really paragraphs or whole texts."""
    sentences = len(document.offsets) - 1
    stops = sum(word in STOPS and after[0].isalpha() for word, after in pairwise(document.words))
    if stops - sentences > max(_FEW_STOPS, _STOPS_IN_A_SENTENCE * sentences):
        raise file.unclear(
            f"what is marked as one sentence holds about {stops / sentences:,.0f} on average.",
            "Mark where each ends or, to read them as they are, name the format with --input.",
        )
