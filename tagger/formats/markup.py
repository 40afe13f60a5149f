"""What the elements of XML and of vertical files mean for sentences."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import compress, repeat
from typing import NamedTuple

import numpy as np

from tagger.document import Document, Mark, Positions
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
    "br c cb corr expan fw gap img l lb milestone orig pb pc reg sic space w".split()  # noqa: SIM905
)
"""The inline elements that no word runs into or out of."""
INLINE = SPACED.union(
    "a abbr add anchor b bdi big cite code date del em emph emphasis font foreign g hi i ins kbd "  # noqa: SIM905
    "link mark name ne num orgname persname phr placename ptr q quote ref rs said seg small span "
    "strong sub sup supplied term time tt unclear var".split()
)
IN_WORD = frozenset(
    # Appearance
    "b bdi bdo big em emph emphasis font g hi i m mark s seg small span strike strong sub sup tt u "  # noqa: SIM905
    "wbr "
    # Editing
    "add addspan am anchor damage del delspan ex handshift ins mod restore retrace subst supplied "
    "surplus unclear".split()
)
"""The inline elements that may begin or end between two letters of a word."""
GLUE = frozenset({"<g/>", "<g />"})
"""In a vertical file, no space is between the words on either side."""

HYPHENS = "-\u00ad\u2010"
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3000-\u9fff"  # scripts without spaces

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
_IDENTIFIER = re.compile(r"""\s(?:xml:)?id\s*=\s*(["'])(.+?)\1""")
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

    In running text, a `<w>` with no tag inside it is one word.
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
    whole, tokens = [], []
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
            if stop > first + 1 and start == index - 1 and text == "</w>":
                tokens.append(slice(first + 1, stop))
                stop = first + 1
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
    if tokens and document.text:
        document, kept = _joined(document, tokens)
        is_break, places = is_break[kept], kept.searchsorted(places).tolist()
    # This is twice as quick as map(Mark, ...).
    marks = list(map(tuple.__new__, repeat(Mark), zip(places, kinds, texts, strict=True)))
    return document.replace(offsets=np.flatnonzero(is_break), marks=marks)


def structure(document: Document) -> list[Mark]:
    """Return marks for the paragraphs and the documents that a Document's blocks begin."""
    starts = [mark for mark in document.marks if mark.kind == BLOCK and mark.text[1] != "/"]
    blocks = [mark for mark in starts if not names_in(mark.text) <= SENTENCES]
    marks = [Mark(mark.word, "paragraph") for mark in blocks]
    return marks + [
        Mark(at, "document", name) for at, _, tag in blocks if (name := document_id(tag))
    ]


def names_in(markup: str) -> set[str]:
    """The names of the elements in a line of markup, in lower case and without a prefix."""
    return set() if markup.startswith(("<!", "<?")) else set(_NAME.findall(markup.lower()))


def document_id(tag: str) -> str:
    """The ID in a tag that begins a document, or nothing."""
    found = "id" in tag and _IDENTIFIER.search(tag)
    return unescape(found[2]) if found and names_in(tag) <= DOCUMENTS else ""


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


def _joined(document: Document, tails: list[slice]) -> tuple[Document, Positions]:
    """Join these words to the one before them. Also return the others' old places, and the end."""
    assert document.starts is not None and document.ends is not None and document.text
    words, starts, ends = list(document.words), document.starts, document.ends.copy()
    is_kept = np.ones(len(words) + 1, bool)
    for tail in tails:
        first, end = tail.start - 1, ends[tail.stop - 1]
        if end > ends[first]:  # de and le have the one span of du, and stay two words
            is_kept[tail], ends[first] = False, end
            words[first] = " ".join(document.text[starts[first] : end].split())
    kept = np.flatnonzero(is_kept)
    ranges = kept.searchsorted(document.ranges)
    return document.replace(
        words=list(compress(words, is_kept.tolist())),
        starts=starts[kept[:-1]],
        ends=ends[kept[:-1]],
        ranges=ranges[ranges[:, 1] - ranges[:, 0] > 1],
        asides=kept.searchsorted([at for at in document.asides if is_kept[at]]).tolist(),
    ), kept
