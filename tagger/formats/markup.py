"""What the elements of XML and of vertical files mean, and how to recognise a line of markup.

Elements are named in lower case and without a namespace prefix.
"""

import re
from collections.abc import Iterable, Iterator

from tagger.formats.streams import MAX_PIECE_LENGTH, Piece
from tagger.text.rules.markup import HTML_BLOCKS


def _names(*lists: str) -> frozenset[str]:
    return frozenset(" ".join(lists).split())


TOKENS = _names("w pc")
SENTENCES = _names("s sent sentence")
UTTERANCES = SENTENCES | {"u"}
DOCUMENTS = _names("doc document text")
NOTES = _names("note fn footnote stage")
"""Inside a sentence, these are tagged apart from it."""
SKIPPED = _names(
    "teiheader fw binaryobject script style",
    "desc figdesc",  # An editor describes a gap, a noise or a picture in these.
    "formula math svg tex-math",
)
"""These are not running text, so they are not tagged."""
REGULAR_READINGS = _names("reg corr expan ex")
"""Among the children of a `<choice>`, one of these is preferred."""

BLOCKS = _names(
    # TEI, DocBook, JATS and corpus files
    "ab abstract argument back byline castitem cell chapter closer dateline div1 div2 div3 div4",
    "epigraph front group headline item lg list listitem opener para paragraph postscript",
    "row salute signed sp speaker tei teiheader trailer turn u",
).union(HTML_BLOCKS, ["hr"], SENTENCES, DOCUMENTS, NOTES)
"""No sentence runs into or out of these."""
BLOCK_OR_INLINE = _names("address option title u")
"""These blocks are inline in some vocabularies, as a book's title in a sentence is."""
PARAGRAPHS = _names("ab cell dd dt h1 h2 h3 h4 h5 h6 head li p para td th title u")
PROSE = PARAGRAPHS | _names("caption item note")
"""These blocks hold words, and not only other blocks."""

LINE_BREAKS = _names("br cb lb pb")
SPACED = LINE_BREAKS | TOKENS | _names("c formula fw gap img l math milestone space")
"""These inline elements stand between words."""
ALTERNATIVES = REGULAR_READINGS - {"ex"} | _names("add del ins orig sic")
"""Two of these side by side are two readings, and not one word."""
RAISED = _names("sup superscript")
"""A digit in one of these is the number of a note, and no part of the word before it."""
IN_WORD = _names(
    # Appearance
    "b bdi bdo big bold em emph emphasis font g hi i italic m mark monospace overline roman s",
    "sans-serif sc seg small span strike strikethrough strong styled-content sub subscript tt u",
    "underline wbr",
    # Editing
    "addspan am anchor choice damage delspan ex handshift mod restore retrace subst supplied",
    "surplus unclear",
).union(ALTERNATIVES, RAISED)
"""These inline elements may begin or end between two letters of a word."""
INLINE = _names(
    "a abbr cite code date foreign kbd link name ne num orgname persname phr placename ptr q quote",
    "ref rs said term time var",
).union(SPACED, IN_WORD - BLOCKS)
"""A sentence goes on through these, wherever they stand."""

HYPHENS = "-\u00ad\u2010"
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3000-\u9fff"  # scripts without spaces

ATTRIBUTE = re.compile(r"""\s+([^\s=]+)\s*=\s*(?:"([^"]*)"|'([^']*)')""")
_ATTRIBUTE_VALUE = r"""=(?:"[^"\t<]*"|'[^'\t<]*')?+"""  # A quoted value may hold a >.
_ELEMENT_TAG = rf"</?[^\W\d](?:[^\t<>=]|{_ATTRIBUTE_VALUE})*+>"
LINE = re.compile(rf"(?:{_ELEMENT_TAG} *)+|<[?!][^\t]*>")
"""A line of a vertical file that is markup, and no token."""

# A comment runs to its `-->`, or else to the next line that opens one. Before a tab, it is a word.
_COMMENT_START = r"<!--(?!\t)(?:(?!-->|\n *<!--)[\s\S])*+"
_SPREAD_TAG = r"""<[^\W\d][\w:.-]*+(?:\s++[\w:.-]++=(?:"[^"<]*+"|'[^'<]*+'))++\s*+/?>"""
SPREAD = rf"(?:{_COMMENT_START}-->|{_SPREAD_TAG})"
"""A comment or a start tag, which may hold tabs and line breaks."""

_SPREAD_LINES = re.compile(rf"(?m)^ *(?!<[^\t\n]*>[ \t\r]*$){SPREAD}(?=[ \t\r]*$)")
_OPEN_COMMENT = re.compile(rf"(?m)^ *{_COMMENT_START}\Z")
_NAME = re.compile(r"</?(?:[\w.-]+:)?([\w.-]+)")
_LINE_BREAK = re.compile(r"[ \t]*[\t\n\r]\s*")
_ENTITY = re.compile(r"&#?\w+;")


def names_in(markup: str) -> set[str]:
    """Return the names of the elements in a line of markup."""
    return set() if markup.startswith(("<!", "<?")) else set(_NAME.findall(markup.lower()))


def attributes_of(tag: str) -> dict[str, str]:
    """Return the attributes of a start tag."""
    return {name: unescape(double or single) for name, double, single in ATTRIBUTE.findall(tag)}


def document_id(tag: str) -> str:
    """Return the ID in a tag that begins a document, or nothing."""
    attributes = attributes_of(tag) if "id" in tag and names_in(tag) <= DOCUMENTS else {}
    return attributes.get("id") or attributes.get("xml:id", "")


def unescape(word: str) -> str:
    """Undo `&amp;` and the like. Without its semicolon, `&copy` is just text."""
    if "&" not in word:
        return word
    import html  # It is slow to import, and seldom needed.

    return _ENTITY.sub(lambda match: html.unescape(match[0]), word)


def comment(text: str) -> str:
    """Return a comment that holds this text. XML allows no two hyphens in a row there."""
    return f"<!-- {re.sub('-(?=-)', '- ', text)} -->"


def on_one_line(markup: str) -> str:
    """Return a tag or a comment with a space for each tab or line break in it."""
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
        if not is_open or len(held.text) > MAX_PIECE_LENGTH:
            yield held
            held = None
    if held:
        yield held
