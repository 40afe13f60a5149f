"""A token on each line, in columns, with a blank line after each sentence."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from tagger.document import Document, Tagging
from tagger.formats import annotations
from tagger.formats._rows import Field, Pairs, render
from tagger.formats.streams import Piece, malformed, numbered_lines, quoted
from tagger.sentences.excerpt import Heading
from tagger.sentences.gathering import Entry, plain_entry

MARKUP = re.compile(r"#[^\t]+|</?[A-Za-z][^\t]*>")
"""A line that is no token: a comment, or an element such as `<s>` in a vertical file."""

_QUOTED = re.compile(r'"((?:[^"]|"")+)"')
_WORD_HEADINGS = ("word", "words", "token", "tokens", "form", "text")
_TAG_HEADINGS = ("xpos", "tag", "tags", "pos", "postag", "pos_tag", "pos tag", "upos", "label")


class Layout(NamedTuple):
    """How a file's lines are laid out."""

    separator: str | None
    """A tab, or None for any white space."""
    width: int
    word: int = 0
    tag: int = 1
    heading: str | None = None


def find_layout(lines: list[str], separator: str | None, tagset: str | None) -> Layout:
    """Find the word and the tag by their headings; else they come first, after any numbering."""
    rows = [line.split(separator) for line in lines]
    width = Counter(map(len, rows)).most_common(1)[0][0]
    names = [name.strip(' "').lower() for name in rows[0]]
    words = [name for name in _WORD_HEADINGS if name in names]
    tags = [name for name in (tagset, *_TAG_HEADINGS) if name in names]
    # "word TAG" may be a token; a heading has both names in one style.
    if words and tags and tags[0]:
        word, tag = names.index(words[0]), names.index(tags[0])
        if rows[0][word].isupper() or not rows[0][tag].isupper() or tags[0].endswith("pos"):
            return Layout(separator, width, word, tag, lines[0])
    numbers = [row[0].strip(' "') for row in rows]
    if width > 2 and numbers[:2] in (["0", "1"], ["1", "2"]) and all(map(str.isdigit, numbers)):
        return Layout(separator, width, 1, 2)
    return Layout(separator, width)


def read(pieces: Iterable[Piece], source: str, layout: Layout) -> Iterator[Entry]:
    """Yield the sentences. `-DOCSTART-` begins a document, as in the CoNLL-2003 files."""
    separator, width, word_at, tag_at, heading = layout
    needed = max(word_at, tag_at) + 1
    sentence: list[tuple[str, str]] = []
    document = None
    for number, line in numbered_lines(pieces):
        fields = line.split(separator)
        # Between spaces, only the count of fields shows that a word has a space in it.
        fits = len(fields) >= needed if separator else len(fields) == width
        if line.startswith("-DOCSTART-"):
            document = f"{source}:{number}"
        elif line == heading:
            heading = None
        elif fits and (word := fields[word_at].strip()) and (tag := fields[tag_at].strip()):
            if not sentence:
                place = Heading(source, number, document)
            sentence.append(unquoted(word, tag) if '"' in line else (word, tag))
            continue
        elif line and not (MARKUP.fullmatch(line) and (line[0] == "<" or not sentence)):
            wanted = "a word, a tab and a tag" if separator else f"{width} columns, like the rest"
            raise malformed(source, number, f"{quoted(line)} should be {wanted}.")
        elif line.startswith("<") and not re.match(r"</?(s|p|doc|text)\b", line):
            continue
        if sentence:
            yield plain_entry(*zip(*sentence, strict=True), place)
            sentence = []
    if sentence:
        yield plain_entry(*zip(*sentence, strict=True), place)


def write(piece: Piece, batch: Document, tagged: Document) -> bytes:
    """Word and tag; then probability and alternatives; then tag and score of each n-best path.

    Nothing is quoted: no field holds a tab or a line break, so `cut` and `split` are enough.
    """
    row: list[Field] = [batch.words, "\t", tagged.tags]
    if tagged.alternatives is not None:
        others = Pairs(tagged.alternatives, {}, opening="", middle=":", between=" ", empty="_")
        row += ["\t", annotations.probabilities(tagged), "\t", others]
    nbest = tagged.nbest or []
    for rank in range(max(map(len, nbest), default=0)):
        # A sentence with fewer taggings has fewer columns, whatever shares its batch.
        taggings = [
            best[rank] if rank < len(best) else Tagging([""] * len(best[0].tags), np.nan)
            for best in nbest
        ]
        scores = [f"\t{one.log_prob:z.4f}" if one.tags[0] else "" for one in taggings]
        tabs = [score[:1] for score in scores]
        lengths = np.diff(batch.offsets)
        repeated = np.array([tabs, scores], object).repeat(lengths, axis=1).tolist()
        row += [repeated[0], annotations.flat_tags(taggings), repeated[1]]
    return render(batch.offsets, [*row, "\n"], after=["\n"])


def unquoted(word: str, tag: str) -> tuple[str, str]:
    """Undo a spreadsheet's quoting, which covers either every field or those with a quote."""
    in_word, in_tag = _QUOTED.fullmatch(word), _QUOTED.fullmatch(tag)
    if in_word and (in_tag or '""' in in_word[1]):
        word = in_word[1].replace('""', '"')
    return word, in_tag[1].replace('""', '"') if in_tag else tag
