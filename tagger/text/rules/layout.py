# mypy: disable-error-code="attr-defined, misc, no-any-return, untyped-decorator, valid-type"
"""Kernel: the second pass, which tells list items and headings from the lines of wrapped prose.

A *marker* is what may begin a list item, such as a dash, a bullet or a *label* like `1.` or `(a)`.
Wrapping can put one at the start of any line, so a list needs a second such marker, a *sibling*, or
a colon before it. The limits were chosen on our own examples.
"""

import cython
from cython.cimports.tagger.text.rules.tokens import LINKING, OPENER, Character, Index, Tokens

from tagger.text import flags

BEGINS_BLOCK = cython.declare(cython.int, flags.BEGINS_BLOCK)
NEW_LINE = cython.declare(cython.int, flags.NEW_LINE)

# These say what a line starts with. The kinds from BULLET on need no other evidence.
PROSE = cython.declare(cython.int, 0)
QUANTITY = cython.declare(cython.int, 1)  # 2 eggs
FIELD = cython.declare(cython.int, 2)  # Subject:, [10:32]
DASH = cython.declare(cython.int, 3)  # a dash, a star or an emoji
LABEL = cython.declare(cython.int, 4)  # 1., (a)
BULLET = cython.declare(cython.int, 5)
WHOLE = cython.declare(cython.int, 6)  # a marked heading, a table's row, a subtitle's times
RULER = cython.declare(cython.int, 7)  # nothing but dashes or the like

FARTHEST_SIBLING = cython.declare(Index, 1000)  # characters from one marker to the next
LONGEST_HEADING = cython.declare(Index, 80)  # characters
SHORT_LINE = cython.declare(Index, 30)  # Wrapped prose is seldom narrower than this.
FEW_WORDS = cython.declare(Index, 4)
FULL = cython.declare(cython.double, 0.6)  # Wrapped prose fills at least this share of each line.
NEARLY_FULL = cython.declare(cython.double, 0.8)  # A wrapped line of capitalized words fills this.

_ROMAN = "i ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi xvii xviii xix xx".split()  # noqa: SIM905
_NUMERALS = {numeral: value for value, numeral in enumerate(_ROMAN, 1)}


def mark_layout(tokens: Tokens) -> None:
    """Flag the tokens that begin a list item or a heading, or follow one."""
    page: _Page = _Page.__new__(_Page)
    page.share(tokens)
    while page.limit < page.count:
        page.first = page.limit
        page.limit = page.next_with(page.first, BEGINS_BLOCK | NEW_LINE)
        if page.flags[page.limit] & BEGINS_BLOCK or page.limit == page.count:
            if page.initial(page.first).isalnum():
                continue
        else:
            page.limit = page.next_with(page.limit, BEGINS_BLOCK)
        page.paragraph()


def label_end(tokens: Tokens, token: Index) -> Index:
    """Return the token after the label that starts here, such as `1.`, `(iv)` or `2.3.`, or 0."""
    name: Index = token + (tokens.initial(token) in "([")
    if tokens.initial(name + 1) not in ".)]" or not tokens.touches(name + 1):
        return 0
    is_word: cython.bint = tokens.length(name) > 1 and tokens.final(name) not in "0123456789ivxIVX"
    if is_word or tokens.length(name + 1) > 1 or not _values(tokens.spelling(name)):
        return 0
    return name + 2 + (tokens.initial(name + 1) == "." and tokens.initial(name + 2) == ")")


@cython.cfunc
def _values(name: str) -> list[int]:
    """Return the places in a list that a label may stand for: i is the first or the ninth."""
    parts = name.split(".")
    if max(map(len, parts)) <= 3 and name.replace(".", "").isdecimal() and parts[len(parts) - 1]:
        return [int(parts[len(parts) - 1])]
    name = name.lower()
    values = [_NUMERALS[name]] if name in _NUMERALS else []
    return [*values, ord(name) - ord("a") + 1] if len(name) == 1 and "a" <= name <= "z" else values


@cython.final
@cython.no_gc
@cython.cclass
class _Line:
    """A line's tokens are from `first` up to `end`, and those after its marker from `body`."""

    first: Index
    body: Index
    end: Index
    start: Index  # This counts characters from the start of the text.
    width: Index
    indent: Index
    quotes: Index  # how many > come before it
    kind: cython.int
    style: str  # All markers of one list have the same style.
    values: list[int]
    is_fresh: cython.bint  # No sentence runs into the line, or a colon announces it.
    is_item: cython.bint


@cython.final
@cython.cclass
class _Page(Tokens):
    """One pass over the paragraphs of one text."""

    @cython.cfunc
    def paragraph(self) -> cython.void:
        lines: list[_Line] = []
        latest: dict[str, _Line] = {}  # This has the latest line of each style.
        line: _Line
        above: _Line | None = None
        token: Index = self.first
        while token < self.limit:
            line = self.read_line(token)
            if line.kind != PROSE or not "a" <= self.initial(token) <= "z":
                line.is_fresh = above is None or self.final(self.last_word(above)) in ".!?…。:"
            line.is_item = line.kind >= BULLET or (line.kind != PROSE and above is None)
            if line.kind != PROSE:
                if above is not None and not line.is_item:
                    self.weigh_marker(line, above, latest.get(line.style))
                latest[line.style] = line
            lines.append(line)
            above, token = line, line.end
        self.divide(lines)

    @cython.cfunc
    def read_line(self, token: Index) -> _Line:
        line: _Line = _Line.__new__(_Line)
        line.first, line.end = token, self.next_with(token, BEGINS_BLOCK | NEW_LINE)
        line.start, line.body = self.spans[token].start, token
        line.width = self.spans[line.end - 1].end - line.start
        while self.classes[line.start - line.indent - 1] == ord(" "):
            line.indent += 1
        if "a" <= self.initial(token) <= "z" and self.is_spaced(token):  # as most wrapped lines do
            if self.initial(token) == "o" and self.length(token) == 1 and token + 1 < line.end:
                self.read_letter_bullet(line)
            return line
        while token < line.end and self.initial(token) == ">" == self.final(token):
            if self.initial(token + 1).isdigit() and line.first > self.first:  # p > 0.05
                break
            line.quotes += self.length(token)
            self.flags[token] |= flags.ASIDE
            token += 1
        line.body = min(self.past_asides(token), line.end)
        if token == line.end:
            line.kind = RULER
        elif line.body < line.end:
            self.read_marker(line, line.body)
        return line

    @cython.cfunc
    def read_letter_bullet(self, line: _Line) -> cython.void:
        """Microsoft Word uses the letter o as a bullet, but in some languages it is a word."""
        if self.text[line.start + 1] == "\t":
            line.kind, line.body = BULLET, line.first + 1
        elif self.conventions.is_english:
            line.kind, line.body, line.style = DASH, line.first + 1, "o"

    @cython.cfunc
    def read_marker(self, line: _Line, token: Index) -> cython.void:
        mark: Character = self.initial(token)
        body: Index = token + 1
        is_spaced: cython.bint = body < line.end and self.is_spaced(token)
        if mark in "-–—=*_~+" and self.is_ruler(token, line.end):
            line.kind = RULER
        elif mark == "#" and is_spaced and self.is_heading(token):
            line.kind, line.body = WHOLE, body
            self.flags[token] |= flags.ASIDE
        elif self.is_whole(token, line.end):
            line.kind = WHOLE
        elif mark == "•":
            line.kind, line.body = BULLET, body
        elif mark in "-–—*+·→☺" and (is_spaced or (mark == "-" and self.is_capital(body))):
            line.kind, line.body, line.style = DASH, body, mark
        else:
            self.read_word_marker(line, token)

    @cython.cfunc
    def read_word_marker(self, line: _Line, token: Index) -> cython.void:
        """Read a label, the name of a field, or a quantity."""
        mark: Character = self.initial(token)
        body: Index
        if (body := label_end(self, token)) and self.is_spaced(body - 1):
            self.read_label(line, token + (mark in "(["), body)
        elif token < (body := self.field_end(token)) < line.end:
            line.kind, line.body = FIELD, body
            line.style = "name:" if mark.islower() else "Name:"
        elif mark.isdigit() and token + 1 < line.end and self.is_spaced(token):
            if self.is_capital(token + 1) and "." in self.spelling(token):  # 2.3 Methods
                self.read_label(line, token, token + 1)
            else:
                line.kind, line.style = QUANTITY, "quantity"

    @cython.cfunc
    def read_label(self, line: _Line, name: Index, body: Index) -> cython.void:
        first: Character = self.initial(name)
        line.kind, line.body, line.values = LABEL, body, _values(self.spelling(name))
        line.style = "1" if first.isdigit() else "A" if first.isupper() else "a"
        line.style += "." * self.spelling(name).count(".") + self.text[self.spans[name].end]

    @cython.cfunc
    def is_ruler(self, token: Index, end: Index) -> cython.bint:
        if self.spans[end - 1].end - self.spans[token].start < 3:
            return False
        while token < end and self.initial(token) in "-–—=*_~+":
            token += 1
        return token == end

    @cython.cfunc
    def is_whole(self, token: Index, end: Index) -> cython.bint:
        """Whether a line is a table's row, the fence of some code, or a subtitle's times."""
        mark: Character = self.initial(token)
        if mark.isdigit():
            return self.length(token + 1) == 3 and self.spelling(token + 1) == "-->"
        return mark == "|" == self.final(end - 1) or (mark == "`" and self.length(token) == 3)

    @cython.cfunc
    def is_heading(self, token: Index) -> cython.bint:
        """Whether a # is Markdown's, and not that of `# of items` or `# 5`."""
        word: Index = token + 1
        if self.length(token) > 1 or label_end(self, word):
            return True
        return not self.initial(word).isdigit() and self.spelling(word) != "of"

    @cython.cfunc
    def field_end(self, token: Index) -> Index:
        """The token after the name of a field or a speaker, or after a time of day, or 0."""
        if self.initial(token) in "[<" and self.initial(token + 2) in "]>":
            return token + 3 if self.initial(token) == "<" or ":" in self.spelling(token + 1) else 0
        if not self.initial(token).isalpha():
            return 0
        colon: Index = token + 1
        while colon < token + 3 and self.is_capital(token) and self.initial(colon).isalnum():
            colon += 1
        colon = self.past_asides(colon)
        return colon + 1 if self.final(colon) == ":" and self.touches(colon) else 0

    @cython.cfunc
    def weigh_marker(self, line: _Line, above: _Line, sibling: _Line | None) -> cython.void:
        """Decide whether a line and its `sibling`, the last with such a marker, are list items."""
        if line.kind < DASH and self.leads_on(above):
            return
        follows_item: cython.bint = above.is_item and above.kind >= DASH and above.end == line.first
        is_announced: cython.bint = self.final(self.last_word(above)) == ":"
        if line.kind >= DASH and (is_announced or (follows_item and line.indent > above.indent)):
            line.is_item = True
        if sibling is not None and self.are_siblings(sibling, line, above):
            line.is_item = sibling.is_item = True

    @cython.cfunc
    def are_siblings(self, earlier: _Line, line: _Line, above: _Line) -> cython.bint:
        if line.start - earlier.start > FARTHEST_SIBLING:
            return False
        is_firm: cython.bint = earlier.is_item or earlier.is_fresh
        if line.kind == LABEL:
            for value in line.values:
                if value - 1 in earlier.values or (is_firm and value in earlier.values):
                    return True
            return False
        is_next: cython.bint = earlier is above or above.indent > earlier.indent
        if line.kind == DASH:
            return is_firm or (is_next and (line.style in "-*+→☺" or self.is_capital(line.body)))
        if line.kind == QUANTITY:
            return is_firm and is_next and above.width <= 2 * SHORT_LINE
        return is_firm and (is_next or self.is_capital(line.first))

    @cython.cfunc
    def divide(self, lines: list[_Line]) -> cython.void:
        """Flag each line that does not go on from the one above it."""
        head: _Line = lines[0]  # the first line of the item or the stretch of prose
        above: _Line = head
        width: Index = 0  # the width of the line before `above`
        line: _Line
        for line in lines:
            if line is not above and self.is_divided(head, above, line, width):
                head, line.is_fresh = line, True
                if not self.flags[line.first] & flags.CONTINUES:
                    self.flags[line.first] |= BEGINS_BLOCK
            if line.kind == BULLET:
                self.divide_at_bullets(line)
            width, above = above.width, line

    @cython.cfunc
    def divide_at_bullets(self, line: _Line) -> cython.void:
        """Begin an item at each bullet inside a line, since copying can lose the line breaks."""
        token: Index
        for token in range(line.body + 1, line.end - 1):
            if self.initial(token) == "•" and not self.touches(token):
                self.flags[token] |= BEGINS_BLOCK

    @cython.cfunc
    def is_divided(self, head: _Line, above: _Line, line: _Line, width: Index) -> cython.bint:
        """Whether `line` begins a new block. `head` and `width` are as in `divide`."""
        if line.kind == RULER:  # A heading's underline is no part of the heading.
            return above is head and abs(line.width - above.width) <= SHORT_LINE
        if line.is_item or above.kind >= WHOLE or line.quotes != above.quotes:
            return True
        in_item: cython.bint = head.is_item and line.start - head.start <= FARTHEST_SIBLING
        if not (in_item or (above.is_fresh and above.width <= LONGEST_HEADING)):
            return False
        word: Index = self.past_asides(line.body if line.kind >= DASH else line.first)
        word += self.initial(word) in "\"'«"
        if in_item and line.indent > head.indent:
            return False
        if not (self.is_capital(word) or line.kind != PROSE) or above.body == above.end:
            return False
        return self.stands_alone(above, line, word, max(width, line.width), in_item)

    @cython.cfunc
    def stands_alone(
        self, above: _Line, line: _Line, word: Index, width: Index, in_item: cython.bint
    ) -> cython.bint:
        """Whether `above` ends a block without a stop, although `line` has no sure marker."""
        last: Index = self.last_word(above)
        if self.final(last) in ".!?…。;-–—([" or self.leads_on(above):
            return False
        has_room: cython.bint = above.width + self.length(word) < FULL * width
        starts_sentence: cython.bint = self.starts_sentence(word)
        if self.final(last) == ",":  # Dear Ann,
            return starts_sentence and last - above.body <= FEW_WORDS and self.is_title(above)
        is_short: cython.bint = last - above.body < FEW_WORDS
        ends_item: cython.bint = in_item and self.lists_of(word) & OPENER
        if starts_sentence and (ends_item or has_room or is_short):
            return True
        if self.is_title(above):
            is_one_word: cython.bint = last == above.body or self.final(last) == ":"
            is_stacked: cython.bint = above.width <= SHORT_LINE and self.is_title(line)
            is_open: cython.bint = self.final(self.last_word(line)) not in ".!?"
            has_room = above.width + self.length(word) < NEARLY_FULL * width
            return starts_sentence or has_room or is_one_word or (is_stacked and is_open)
        return has_room and (in_item or self.final(last) == ":")

    @cython.cfunc
    def starts_sentence(self, token: Index) -> cython.bint:
        """Whether a word has a capital that only the start of a sentence can explain."""
        if not self.is_capital(token) or self.is_capital(token + 1):
            return False
        word: str = self.spelling(token)
        if word == "I" or self.initial(token + 1) == ".":  # Mr.
            return False
        return self.lists_of(token) & OPENER or self.known.is_plain(word)

    @cython.cfunc
    def is_title(self, line: _Line) -> cython.bint:
        """Whether a line is of capitalized words, apart from those that link them."""
        capitals: Index = 0
        token: Index
        for token in range(line.body, line.end):
            capitals += self.is_capital(token)
            if self.initial(token) in ".!?":
                capitals = 0 if token + 1 < line.end else capitals
            is_small: cython.bint = self.initial(token).islower() and not self.touches(token)
            if is_small and not (capitals and self.lists_of(token) & LINKING):
                return False
        if line.end - line.body == 1:
            return capitals and not self.lists_of(line.body) & OPENER
        return capitals > 0

    @cython.cfunc
    def last_word(self, line: _Line) -> Index:
        """Return a line's last token, apart from markup and the quotes that close."""
        token: Index = line.end - 1
        while token > line.first and (
            self.flags[token] & flags.ASIDE or self.initial(token) in "\"'»)"
        ):
            token -= 1
        return token

    @cython.cfunc
    def leads_on(self, line: _Line) -> cython.bint:
        """Whether a line ends in a word like `the`, which cannot end a heading or an item."""
        last: Index = self.last_word(line)
        is_letter: cython.bint = self.length(last) == 1 and self.is_capital(last)  # Appendix A
        return not is_letter and self.lists_of(last) & LINKING
