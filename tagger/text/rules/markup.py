"""Find the markup in running text: HTML tags, and Markdown's emphasis and links.

Markup is flagged ASIDE, so that the rules and the tagger look past it.
"""

import re
from functools import cache

from tagger.text.flags import ASIDE, ATTACHED, BEGINS_BLOCK, CONTINUES, PROTECTED

OPENING = ASIDE | PROTECTED
CLOSING = ASIDE | PROTECTED | CONTINUES
LONGEST_EMPHASIS = 1000  # characters
LONGEST_NOTE = 12  # tokens

HTML_BLOCKS = frozenset(
    """address article aside blockquote body caption dd details div dl dt fieldset figcaption figure
    footer form h1 h2 h3 h4 h5 h6 head header html li main nav ol option p pre section summary table
    tbody td tfoot th thead title tr ul""".split()  # noqa: SIM905
)
_EMPTY = frozenset(["br", "hr", "img", "input", "link", "meta", "wbr"])
_INLINE = frozenset("a b code em font i s small span strong sub sup u".split())  # noqa: SIM905
_MENTION = r"(?<=[a-z,] )<[^>]+>(?: [a-z]|[.,;])"  # Use the <p> tag.
_LINK_TARGET = r"\]\((?=[^\s()]{0,200}[./#])(?:[^\s()]|\([^\s()]{0,64}\)){1,500}+\)"


@cache
def _tag() -> re.Pattern[str]:
    """Compile the pattern on first use. To keep time linear, every repeat is bounded."""
    value = r"""(?:"[^"<>\n\r\x85\u2028\u2029]{0,500}+"|'[ -&(-;=?-~]{0,500}+'|[\w#%.:-]{1,99}+)"""
    attribute = rf" {{1,9}}[A-Za-z][\w:.-]{{0,40}}+={value}"
    return re.compile(
        rf"<(?P<closes>/?)(?P<name>[A-Za-z][A-Za-z\d:-]{{0,30}}+)"
        rf"(?P<rest>(?:{attribute}){{0,16}}+ ?/?)>|<!(?:--|DOCTYPE)[ -;=?-~]{{0,500}}+>"
    )


def tag_end(text: str, start: int) -> int:
    """Return the end of the tag that starts here, or 0. A bare <word> must be HTML's or closed."""
    match = _tag().match(text, start)
    if not match:
        return 0
    name, end = (match["name"] or "").lower(), match.end()
    if not name or match["closes"] or match["rest"]:
        return end
    is_known = name in HTML_BLOCKS or name in _EMPTY or name in _INLINE
    rest_of_line = text[end : end + LONGEST_EMPHASIS].splitlines()[:1]
    return end if is_known or f"</{match['name']}>" in "".join(rest_of_line) else 0


class Markup:
    """Flags markup. The caller passes it each token that may be markup, in order."""

    def __init__(self, text: str, flags: bytearray) -> None:
        self._text = text
        self._flags = flags
        self._paragraph = 0
        self._opened: dict[str, tuple[int, int]] = {}  # each mark's token, and where it ends

    def see(self, token: int, start: int, end: int, paragraph: int) -> None:
        """Take a tag, a bracket or an emphasis mark. `paragraph` is its paragraph's first token."""
        if paragraph != self._paragraph:
            self._paragraph, self._opened = paragraph, {}
        mark = self._text[start:end]
        if mark[0] == "<":
            self._see_tag(token, mark, start, end)
        elif mark == "[":
            self._opened[mark] = token, end
        elif mark != "~":
            self._see_emphasis(token, mark, start, end)

    def link_end(self, start: int, paragraph: int) -> int:
        """Return where the `](target)` of a link ends, if one starts here, or 0."""
        _, label = self._opened.get("[", (0, 0))
        opener = self._close("[", start) if paragraph == self._paragraph else None
        match = re.compile(_LINK_TARGET).match(self._text, start)
        if opener is None or not match:
            return 0
        self._flags[opener] |= OPENING
        if re.fullmatch(r"[\s(\[>|]?!\[", self._text[max(label - 3, 0) : label]):  # an image
            self._flags[opener - 1] |= OPENING
            self._flags[opener] |= ATTACHED
        return match.end()

    def _close(self, mark: str, position: int) -> int | None:
        """Close a mark that is open nearby, and return the token that opened it."""
        token, end = self._opened.pop(mark, (None, 0))
        return token if position - end <= LONGEST_EMPHASIS else None

    def _see_emphasis(self, token: int, mark: str, start: int, end: int) -> None:
        """A mark opens at the start of a word, and counts once the same mark ends a word."""
        before, after = self._text[start - 1 : start] or " ", self._text[end : end + 1] or " "
        may_close = not before.isspace() and (before.isalpha() or not after.isalnum())
        if may_close and (opener := self._close(mark, start)) is not None:
            self._flags[opener] |= OPENING
            self._flags[token] |= CLOSING
        elif not after.isspace() and not before.isalnum():
            self._opened[mark] = token, end

    def _see_tag(self, token: int, tag: str, start: int, end: int) -> None:
        flags = self._flags
        name = re.split("[ />]", tag.lstrip("</"), maxsplit=1)[0].lower()
        opener = self._close(name, end)
        is_block = name in HTML_BLOCKS
        is_loose = is_block and opener is None and self._text[start - 1] == " "
        if is_loose and re.compile(_MENTION).match(self._text, start):
            flags[token] |= PROTECTED
            return
        follows_opener = token > self._paragraph and flags[token - 1] & CLOSING == OPENING
        is_empty = name in _EMPTY or tag.endswith("/>") or tag[1] == "!"
        if tag[1] != "/" and (not is_empty or follows_opener or token == self._paragraph):
            flags[token] |= OPENING | (BEGINS_BLOCK if is_block and not follows_opener else 0)
            self._opened[name] = token, end
            return
        self._see_closing_tag(token, name, opener, end)

    def _see_closing_tag(self, token: int, name: str, opener: int | None, end: int) -> None:
        """A block ends with its closing tag, and a <br> ends one unless a small letter follows."""
        flags, is_afresh = self._flags, not self._text[end : end + 20].lstrip()[:1].islower()
        ends_block = name in HTML_BLOCKS or name == "hr" or (name == "br" and is_afresh)
        if token > self._paragraph and flags[token] & BEGINS_BLOCK:  # The tag before ended a block.
            flags[token] &= ~BEGINS_BLOCK
            ends_block = True
        flags[token] |= CLOSING
        flags[token + 1] |= BEGINS_BLOCK if ends_block else 0
        if name == "sup" and opener is not None and token - opener <= LONGEST_NOTE:
            for inside in range(opener, token):
                flags[inside] |= CLOSING
