"""What the elements of XML and of vertical files mean for sentences."""

import re

SENTENCES = frozenset({"s", "sent", "sentence"})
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

LINE = re.compile(r"(?:</?[^\W\d][^\t<>]*>\s*)+|<[?!][^\t]*>")
"""A line of a vertical file that is markup, and no token."""

_NAME = re.compile(r"</?(?:[\w.-]+:)?([\w.-]+)")
_ENTITY = re.compile(r"&#?\w+;")


def names_in(markup: str) -> set[str]:
    """The names of the elements in a line of markup, in lower case and without a prefix."""
    return set() if markup.startswith(("<!", "<?")) else set(_NAME.findall(markup.lower()))


def unescape(word: str) -> str:
    """Undo `&amp;` and the like. Without its semicolon, `&copy` is just text."""
    if "&" not in word:
        return word
    import html  # slow to import, and seldom needed

    return _ENTITY.sub(lambda match: html.unescape(match[0]), word)


def one_line_comments(text: str) -> str:
    """Make each line of a comment a comment of its own."""
    return re.sub(
        r"(?ms)^<!--\s(?:(?!-->).)*-->", lambda match: match[0].replace("\n", "-->\n<!--"), text
    )
