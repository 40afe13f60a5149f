"""Refusing a corpus that parses but cannot be what its owner meant."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice, pairwise
from pathlib import Path

from tagger.document import MAX_TAGS, MAX_TOKEN_LENGTH, UNIVERSAL_TAGS
from tagger.errors import InputError
from tagger.formats.corpora.layout import LONGEST_SENTENCE, MISSING, STOPS
from tagger.formats.streams import TOO_LONG, quoted
from tagger.sentences.excerpt import Excerpt

SAMPLE_TOKENS = 5000
_COMMON_PENN_TAGS = "CC CD DT IN JJ MD NN NNP NNS PRP PRP$ RB TO VB VBD VBG VBN VBP VBZ"
_FAMILIAR_TAGS = UNIVERSAL_TAGS | set(_COMMON_PENN_TAGS.split())
_MANY_STOPS = 20
_FEW_WORDS = 3
_NEARLY_ALL = 0.9
_REMEDY = "Put each word first and its tag second."
_MANY_FAMILIAR_TAGS = 10
_OPENING = 1000  # characters
_REPEATED_SHARE = 0.1  # among many files, a few texts may well occur twice


class Openings:
    """Refuses files that begin alike, as a file and its copy or its predictions do."""

    def __init__(self, files: int, is_split: bool) -> None:
        self._first: dict[int, Path] = {}
        self._allowed = _REPEATED_SHARE * files if is_split else files

    def add(self, path: Path, excerpt: Excerpt) -> None:
        """Take the start of the next file. How its text is cut into words does not count."""
        opening = hash("".join(excerpt.words[:_OPENING])[:_OPENING])
        if (first := self._first.setdefault(opening, path)) == path:
            return
        self._allowed -= 1
        short, long = sorted((str(one.with_suffix("")) for one in (first, path)), key=len)
        is_namesake = long.startswith(short) and not long[len(short) :][:1].isalnum()
        if is_namesake or self._allowed < 0:
            reason = (
                f"it begins with the same words as {first}, so one may be a copy or a tagger's "
                "output. Move that one out of the folder, or name the file to read."
            )
            raise _fault(excerpt, 0, reason)


def checked(excerpts: Iterable[Excerpt], source: str) -> Iterator[Excerpt]:
    """Pass on a file's sentences, once their start looks like words and tags."""
    rest, head = iter(excerpts), []
    sample: list[tuple[str, str]] = []
    while len(sample) < SAMPLE_TOKENS and (excerpt := next(rest, None)):
        head.append(excerpt)
        sample += islice(zip(excerpt.words, excerpt.tags, strict=True), SAMPLE_TOKENS - len(sample))
    if sample:
        _check_cells(sample, head[0])
        _check_columns(sample, source)
        _check_first_sentence(head[0])

    tags: set[str] = set()
    for excerpt in chain(head, rest):
        if len(tags.union(excerpt.tags)) > MAX_TAGS:
            for position, tag in enumerate(excerpt.tags):
                tags.add(tag)
                if len(tags) > MAX_TAGS:
                    reason = f"more than the limit of {MAX_TAGS:,} different tags. "
                    raise _fault(excerpt, position, f"{reason}Are the columns swapped? {_REMEDY}")
        tags.update(excerpt.tags)
        for mark in sorted(tags & MISSING):
            _check_missing(excerpt, mark, len(tags & _FAMILIAR_TAGS) >= _MANY_FAMILIAR_TAGS)
        if len(longest := max(excerpt.words, key=len)) > MAX_TOKEN_LENGTH:
            raise _fault(excerpt, excerpt.words.index(longest), TOO_LONG)
        yield excerpt


def _fault(excerpt: Excerpt, word: int, reason: str) -> InputError:
    heading = excerpt.headings[int(excerpt.offsets.searchsorted(word, "right")) - 1]
    return InputError(f"{heading.file}, the sentence at line {heading.line}: {reason}")


def _check_missing(excerpt: Excerpt, mark: str, is_foreign: bool) -> None:
    """Refuse NA where it is no tag: among Penn or universal tags, or on a whole sentence."""
    for first, stop in pairwise(excerpt.offsets.tolist()):
        count = excerpt.tags[first:stop].count(mark)
        is_whole = count == stop - first > 1 and excerpt.words[stop - 1] in STOPS
        if is_whole or (count and is_foreign):
            word = excerpt.words[excerpt.tags.index(mark, first)]
            reason = (
                f"{quoted(word)} has the tag {mark}, which here looks like a missing value. Write "
                f"_ for a tag that is missing, or give {mark} another name if it is a real tag."
            )
            raise _fault(excerpt, first, reason)


def _check_cells(pairs: list[tuple[str, str]], first: Excerpt) -> None:
    """Refuse words and tags that are themselves several things."""
    word, tag = pairs[0]
    example = f"the word {quoted(word)} would get the tag {quoted(tag)}"
    # A tag may have spaces, but then it recurs, and its word has none.
    spaced = [(word, tag) for word, tag in pairs if " " in tag]
    lists = sum(" " in word or tag.count("/") > tag.count(" ") for word, tag in spaced)
    if lists > len(pairs) / 2:
        reason = f"each row seems to be a whole sentence, so {example}. "
        raise _fault(first, 0, reason + "Give each word a row, or write word/TAG and no more.")
    words = {word for word, _ in pairs}
    for mark in "/_|":
        if sum(mark in word[1:-1] for word in words) > max(_FEW_WORDS, _NEARLY_ALL * len(words)):
            reason = f"nearly every word holds a {mark}, so {example}. "
            raise _fault(first, 0, reason + "Keep only the word and its tag, or use columns.")


def _check_first_sentence(first: Excerpt) -> None:
    """Refuse a whole text that is written as one sentence."""
    words = first.words[: first.offsets[1]]
    if len(words) > LONGEST_SENTENCE and (stops := words.count(".")) > _MANY_STOPS:
        reason = f"it has {len(words):,} words and {stops:,} full stops, so it is many sentences. "
        raise _fault(first, 0, reason + "Mark where each ends, in word/TAG text with a line break.")


def _check_columns(pairs: list[tuple[str, str]], source: str) -> None:
    words, tags = {word for word, _ in pairs}, {tag for _, tag in pairs}
    if tags <= {"_", "-", *MISSING}:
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
    repeats = sum(word.lower() == tag.lower() and len(word) > 1 for word, tag in lettered)
    if (len(tags) >= 40 and repeats > half / 2) or repeats > max(half, 2):
        raise InputError(f"{source}: the tag column repeats the words, as lemmas do. {_REMEDY}")
