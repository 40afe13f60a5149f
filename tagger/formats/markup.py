"""What the elements of XML and of vertical files mean for sentences."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from tagger.document import Document, Mark
from tagger.formats.streams import MAX_SENTENCE_LENGTH, Piece

SENTENCES = frozenset({"s", "sent", "sentence"})
UTTERANCES = SENTENCES | {"u"}
DOCUMENTS = frozenset({"doc", "document", "text"})
BLOCKS = frozenset(
    # XHTML
    "address article aside blockquote body caption dd details div dl dt fieldset figcaption "  # noqa: SIM905
    "figure footer form h1 h2 h3 h4 h5 h6 head header hr html li main nav ol option p pre section "
    "summary table tbody td tfoot th thead title tr ul "
    # TEI, DocBook and corpus files
    "ab abstract argument back byline castitem cell chapter closer dateline div1 div2 div3 div4 "
    "epigraph front group headline item lg list listitem note opener para paragraph postscript "
    "row salute signed sp speaker stage tei teiheader trailer turn u".split()
).union(SENTENCES, DOCUMENTS)
"""The elements, in lower case, that no sentence runs into or out of."""

PROSE = frozenset(
    "ab caption cell dd dt h1 h2 h3 h4 h5 h6 head item li note p para td th title u".split()  # noqa: SIM905
)
"""The blocks that hold words, and not only other blocks."""
SPACED = frozenset(
    "br c cb corr expan gap img l lb milestone orig pb pc reg sic space w".split()  # noqa: SIM905
)
"""The inline elements that no word runs into or out of."""
INLINE = SPACED.union(
    "a abbr add anchor b bdi big cite code date del em emph emphasis font foreign g hi i ins kbd "  # noqa: SIM905
    "link mark name ne num orgname persname phr placename ptr q quote ref rs said seg small span "
    "strong sub sup supplied term time tt unclear var".split()
)

# The kinds of Mark that hold markup.
BLOCK = "block"
"""It is between sentences, and parts them."""
SENTENCE = "sentence"
"""The start tag of an input's own `<s>`."""
OPENING = "opening"
"""It is in the sentence of the word after it."""
CLOSING = "closing"
"""It is in the sentence of the word before it."""
LOOSE = "markup"
"""It is outside the sentences, unless it is between two words of one."""
KINDS = (BLOCK, SENTENCE, OPENING, CLOSING, LOOSE)

_ATTRIBUTE_VALUE = r"""=(?:"[^"\t<]*"|'[^'\t<]*')?+"""  # which may hold a >
_ELEMENT_TAG = rf"</?[^\W\d](?:[^\t<>=]|{_ATTRIBUTE_VALUE})*+>"
LINE = re.compile(rf"(?:{_ELEMENT_TAG} *)+|<[?!][^\t]*>")
"""A line of a vertical file that is markup, and no token."""

# Before a tab, `<!--` is a word.
_COMMENT_START = r"<!--(?!\t)(?:(?!-->|\n *<!--)[\s\S])*+"
_SPREAD_TAG = r"""<[^\W\d][\w:.-]*+(?:\s++[\w:.-]++=(?:"[^"<]*+"|'[^'<]*+'))++\s*+/?>"""
SPREAD = rf"(?:{_COMMENT_START}-->|{_SPREAD_TAG})"
"""A comment or a start tag, which may hold tabs and line breaks."""

_SPREAD_LINES = re.compile(rf"(?m)^ *(?!<[^\t\n]*>[ \t\r]*$){SPREAD}(?=[ \t\r]*$)")
_OPEN_COMMENT = re.compile(rf"(?m)^ *{_COMMENT_START}\Z")
_NAME = re.compile(r"</?(?:[\w.-]+:)?([\w.-]+)")
_LINE_BREAK = re.compile(r"[ \t]*[\t\n\r]\s*")
_ENTITY = re.compile(r"&#?\w+;")


class Tag(NamedTuple):
    """A tag, a comment or a declaration in an input."""

    position: int
    """In the text that is left without the markup."""
    text: str
    kind: str
    """BLOCK, SENTENCE or LOOSE."""
    line: int


def marked(document: Document, tags: Sequence[Tag], offset: int = 0) -> Document:
    """Give each tag its place among the words, and make each `<s>` one sentence.

    A word with tags inside stays whole: its first start tags go before it, and the others after.
    `offset` is where the Document's text begins, by the tags' count.
    """
    if not tags:
        return document
    assert document.starts is not None and document.ends is not None
    absolute, texts, given_kinds, _ = zip(*tags, strict=True)
    positions = np.array(absolute) - offset
    places = document.starts.searchsorted(positions).tolist()
    earliest = document.ends.searchsorted(positions, "right").tolist()

    is_break = np.zeros(len(document.words) + 1, bool)
    is_break[document.offsets] = True
    sentence_of = is_break.cumsum().tolist()
    kinds, last_block = list(given_kinds), -1
    opened: defaultdict[str, list[int]] = defaultdict(list)  # by name: vertical files may overlap
    whole = []
    for index, text in enumerate(texts):
        if kinds[index] != LOOSE:
            last_block = index
        if text[1] != "/":
            if text[1] not in "!?" and text[-2] != "/":
                if earliest[index] < places[index]:
                    places[index] = max(earliest[index], places[index - 1] if index else 0)
                opened[text[1:-1].partition(" ")[0]].append(index)
        elif starts := opened[text[2:-1].rstrip()]:
            start = starts.pop()
            first, stop = places[start], places[index]
            if kinds[start] == SENTENCE and first == stop:
                kinds[start] = BLOCK
            elif kinds[start] == SENTENCE:
                whole.append(slice(first + 1, stop))
            elif (
                last_block < start and first < stop and sentence_of[first] == sentence_of[stop - 1]
            ):
                kinds[start], kinds[index] = OPENING, CLOSING

    is_break[[at for at, kind in zip(places, given_kinds, strict=True) if kind != LOOSE]] = True
    for inside in whole:
        is_break[inside] = False
    marks = list(map(Mark, places, kinds, texts))
    return document._replace(offsets=np.flatnonzero(is_break), marks=marks)


def names_in(markup: str) -> set[str]:
    """The names of the elements in a line of markup, in lower case and without a prefix."""
    return set() if markup.startswith(("<!", "<?")) else set(_NAME.findall(markup.lower()))


def unescape(word: str) -> str:
    """Undo `&amp;` and the like. Without its semicolon, `&copy` is just text."""
    if "&" not in word:
        return word
    import html  # slow to import, and seldom needed

    return _ENTITY.sub(lambda match: html.unescape(match[0]), word)


def on_one_line(markup: str) -> str:
    """A tag or a comment, with a space for each tab or line break in it."""
    return markup if markup.isprintable() else _LINE_BREAK.sub(" ", markup)


def in_single_lines(text: str) -> str:
    """Put each tag or comment on one line. Empty comments keep the other lines' numbers."""
    if "<" not in text:
        return text
    return _SPREAD_LINES.sub(
        lambda match: on_one_line(match[0].strip()) + "\n<!---->" * match[0].count("\n"), text
    )


def with_whole_comments(pieces: Iterable[Piece]) -> Iterator[Piece]:
    """Join a piece that ends inside a comment to the next."""
    held = None
    for piece in pieces:
        held = held._replace(text=held.text + piece.text) if held else piece
        is_open = "<!--" in held.text and _OPEN_COMMENT.search(held.text)
        if not is_open or len(held.text) > MAX_SENTENCE_LENGTH:
            yield held
            held = None
    if held:
        yield held
