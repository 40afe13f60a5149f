"""Refusing a corpus that parses but cannot be what its owner meant."""

from collections.abc import Iterable, Iterator
from itertools import chain
from operator import itemgetter

from tagger.document import MAX_TAGS, MAX_TOKEN_LENGTH, UNIVERSAL_TAGS
from tagger.errors import InputError
from tagger.formats.streams import quoted
from tagger.sentences import Sentence

SAMPLE_TOKENS = 5000
_COMMON_PENN_TAGS = "CC CD DT IN JJ MD NN NNP NNS PRP PRP$ RB TO VB VBD VBG VBN VBP VBZ"
_FAMILIAR_TAGS = UNIVERSAL_TAGS | set(_COMMON_PENN_TAGS.split())
_REMEDY = "Put each word first and its tag second."


def checked(sentences: Iterable[Sentence], source: str) -> Iterator[Sentence]:
    """Pass on a file's sentences, once their start looks like words and tags."""
    rest, head, tokens = iter(sentences), [], 0
    for sentence in rest:
        head.append(sentence)
        tokens += len(sentence)
        if tokens >= SAMPLE_TOKENS:
            break
    if head:
        _check_columns(list(chain.from_iterable(head)), source)

    tags: set[str] = set()
    word_of, tag_of = itemgetter(0), itemgetter(1)
    for number, sentence in enumerate(chain(head, rest), 1):
        tags.update(map(tag_of, sentence))
        if len(tags) > MAX_TAGS:
            raise InputError(
                f"{source}, sentence {number}: more than the limit of {MAX_TAGS:,} different tags. "
                f"Are the columns swapped? {_REMEDY}"
            )
        if max(map(len, map(word_of, sentence))) > MAX_TOKEN_LENGTH:
            raise InputError(
                f"{source}, sentence {number}: a word is over the limit of "
                f"{MAX_TOKEN_LENGTH:,} characters. Shorten or remove it."
            )
        yield sentence


def _check_columns(pairs: list[tuple[str, str]], source: str) -> None:
    words, tags = {word for word, _ in pairs}, {tag for _, tag in pairs}
    if tags <= {"_", "-"}:
        raise InputError(
            f"{source}: the tag column is empty, so there is nothing to learn or score."
        )

    # Punctuation is often its own tag, so only words with letters are evidence.
    lettered = [(word, tag) for word, tag in pairs if word.lower() != word.upper()]
    half = len(lettered) / 2
    # No language has many more tags than words, but a toy corpus may, hence the floor.
    too_varied = len(tags) >= 40 and len(tags) > 1.5 * len(words)
    words_are_tags = (
        len(lettered) > 1
        and sum(word in _FAMILIAR_TAGS for word, _ in lettered) > half
        and sum(tag in _FAMILIAR_TAGS for _, tag in lettered) < half / 2
        and not all(tag.isupper() for _, tag in lettered)
    )
    if too_varied or words_are_tags:
        word, tag = (lettered or pairs)[0]
        raise InputError(
            f"{source}: the columns look swapped: {len(tags):,} different tags for {len(words):,} "
            f"different words, as in the word {quoted(word)} tagged {quoted(tag)}. {_REMEDY}"
        )
    if len(tags) >= 40 and sum(word.lower() == tag.lower() for word, tag in lettered) > half:
        raise InputError(f"{source}: the tag column repeats the words, as lemmas do. {_REMEDY}")
