"""Decide whether the word before a full stop is an abbreviation, and of which kind.

The lists of the conventions decide first. An English word that no list has is guessed at only
before a small letter or a number, because other guesses did more harm than good in corpora.
Here a *stop* is a full stop, and a *common first word* is one of `Conventions.openers`.
"""

from tagger.text.conventions import Conventions
from tagger.text.rules.known import KnownWords

# These are the kinds of word. Each says what the word's full stop does.
ORDINARY = 0
"""The stop is a token of its own, and mostly ends the sentence."""
NUMBERING = 1
"""Before a number it is a TITLE, and elsewhere ORDINARY."""
DOUBTFUL = 2
"""The stop is the word's own, unless a capital follows."""
ABBREVIATION = 3
"""The stop is the word's own, unless a common first word follows."""
TITLE = 4
"""The stop is the word's own, whatever follows."""
OWN = 5
"""It is an ABBREVIATION that the user listed, so no other evidence overrules it."""

AMBIGUOUS_TITLES = ("dr", "ms", "v")
"""These titles can also be a street, a unit or a letter."""

LONGEST = 8  # letters in an abbreviation that no list has
SHORT = 4  # Most abbreviations have no more letters than this.
LOOK_AHEAD = 10  # tokens

_VOWELS = frozenset("aeiouyAEIOUY")
_ORDINAL_ENDINGS = ("st", "nd", "rd", "th")


class Abbreviations:
    """Finds a word's kind. `before` is the two tokens before it, and `after` those after its stop.

    Both are padded with empty strings where the sentence or paragraph ends.
    """

    def __init__(self, conventions: Conventions, known: KnownWords) -> None:
        self._conventions = conventions
        self._known = known
        self._kinds = {
            **dict.fromkeys(conventions.numbering, NUMBERING),
            **dict.fromkeys(conventions.doubtful, DOUBTFUL),
            **dict.fromkeys(conventions.abbreviations, ABBREVIATION),
            **dict.fromkeys(conventions.titles, TITLE),
            **dict.fromkeys(conventions.own - conventions.titles, OWN),
        }

    def kind(self, word: str, before: list[str], after: list[str], is_cased: bool) -> int:
        """Return a word's kind. `is_cased` says that the sentence began with a capital."""
        if word[0].isdigit() and (ordinal := self._ordinal(word, before, after)):
            return ordinal
        word = word if word in self._kinds else word.rpartition("-")[2]
        kind = self._listed(word)
        if kind == OWN or (kind > NUMBERING and len(word) > 1 and not after[0][:1].isalnum()):
            return kind
        if len(word) == 1 and word.isupper():
            return self._letter(word, before, after)
        if kind == NUMBERING and self._is_numbered(word, after):
            return TITLE
        if kind > NUMBERING:
            return self._reconsidered(kind, word, before, after)
        return self._unlisted(word, before, after, is_cased)

    def _unlisted(self, word: str, before: list[str], after: list[str], is_cased: bool) -> int:
        """Return the kind of a word that no list has."""
        if "." in word and not word[-1].isdigit():
            if max(sum(map(str.isalnum, part)) for part in word.split(".")) > 2:  # Node.js
                return ORDINARY
            return self._reconsidered(ABBREVIATION, word, before, after)
        if len(word) == 1 and self._conventions.abbreviations and _is_spaced_pair(before, after):
            return ABBREVIATION
        if self._conventions.is_english and word.isalpha() and len(word) <= LONGEST:
            return TITLE if self._is_mid_sentence(word, before, after, is_cased) else ORDINARY
        return ORDINARY

    def _listed(self, word: str) -> int:
        return self._kinds.get(word) or self._kinds.get(word.lower(), ORDINARY)

    def _ordinal(self, number: str, before: list[str], after: list[str]) -> int:
        """Return the kind of a number, which may be an ordinal: `am 3. Mai`, `on 3rd. June`."""
        conventions = self._conventions
        if conventions.dotted_ordinals and number.isdigit() and len(number) <= 2:
            return ABBREVIATION
        following = after[0]
        is_month = following.lower() in conventions.times and not following.endswith("day")
        if number.endswith(_ORDINAL_ENDINGS):
            is_inside = before[1] == "the" or following in conventions.linking
            goes_on = is_month or (is_inside and following.islower())
        else:
            goes_on = is_month and len(number) <= 2 and before[1].lower() in conventions.linking
        return TITLE if goes_on and conventions.is_english else ORDINARY

    def _letter(self, letter: str, before: list[str], after: list[str]) -> int:
        """A capital is an initial, unless it is a unit, a pronoun or a label, as in `plan B`."""
        previous = before[1]
        is_linked = _is_link(*after[:2])
        if letter == "I" and previous[:1].islower() and not (is_linked and len(after[0]) == 1):
            return ORDINARY
        if previous == "°":
            return DOUBTFUL if after[0].islower() else ORDINARY
        if is_linked:
            return ABBREVIATION
        is_unit = previous[:1].isdigit() and len(previous) != len("1999")
        if is_unit or previous.lower() in self._conventions.lettered:
            return DOUBTFUL
        return ABBREVIATION

    def _reconsidered(self, kind: int, word: str, before: list[str], after: list[str]) -> int:
        """Return the kind of a listed word here. It can be something else, as in `5 ms`."""
        previous = before[1]
        if word == "ms" and previous[:1].isdigit():
            return DOUBTFUL
        if kind == TITLE:
            return ABBREVIATION if word == "Dr" and self._known.is_name(previous) else TITLE
        if word.istitle() and self._is_cited(after):
            return TITLE
        is_name = after[1] in ("and", "of") or not after[1][:1].islower()
        starts_sentence = previous and not is_name and self._known.is_plain(after[0])
        return DOUBTFUL if kind == ABBREVIATION and starts_sentence and "." not in word else kind

    def _is_numbered(self, word: str, after: list[str]) -> bool:
        """Whether a word such as No. or Fed. leads on to a number or to more of a citation."""
        following = after[1] if after[0] == "(" else after[0]
        is_cited = word.istitle() and word != "No" and self._is_cited(after)
        return _is_number(following) or following in (",", "§") or is_cited

    def _is_cited(self, after: list[str]) -> bool:
        """Whether another abbreviation follows, as in Fed. R. Civ. P. 56."""
        is_short = len(after[0]) == 1 or self._listed(after[0]) not in (ORDINARY, TITLE)
        return is_short and _is_link(*after[:2]) and after[0] != "No"

    def _is_mid_sentence(
        self, word: str, before: list[str], after: list[str], is_cased: bool
    ) -> bool:
        """Whether a word that no list has is an abbreviation in the middle of a sentence."""
        if word.isupper() or (len(word) == 1 and not before[1]):  # NASA; the label of an item
            return False
        following = next((token for token in after[:2] if token not in "()"), "")
        if following[:1].isdigit():  # Rte. 3
            return len(word) <= SHORT and _VOWELS.isdisjoint(word) and self._is_clipped(word)
        if following in (",", ";", ":") or following.islower():
            return self._is_before_small_letter(word, before, after, is_cased)
        return False

    def _is_before_small_letter(
        self, word: str, before: list[str], after: list[str], is_cased: bool
    ) -> bool:
        """Tell `conc. acid` from the text of a writer who begins sentences with small letters."""
        following, conventions = after[0], self._conventions
        is_label = len(following) == 1 and after[1] in (".", ")")
        if is_label or "/" in following:
            return False
        is_subject = following in conventions.openers and following not in conventions.linking
        is_subject |= following in ("the", "if") and not _VOWELS.isdisjoint(word)
        if is_subject:
            return False
        if before[1][:1].isdigit() and len(word) < SHORT:  # a unit, as in `10 in. strip`
            return True
        if self._is_clipped(word):
            return is_cased or len(word) <= SHORT
        if not (is_cased and len(word) <= SHORT and following.isalpha()):
            return False
        # A model that knows few words relies on the shortness of this one.
        is_whole = self._known.is_common(word) or word.endswith("e") or word in conventions.openers
        is_odd = self._known.is_unknown(word) or not is_whole
        return is_odd and (following == "of" or len(following) >= SHORT)

    def _is_clipped(self, word: str) -> bool:
        """Whether a word does not look like a whole one."""
        if _VOWELS.isdisjoint(word):
            return word.isascii() and not self._known.is_word(word)
        return self._known.is_unknown(word) and not word.endswith(("ed", "ing", "ly", "e", "y"))


def _is_number(word: str) -> bool:
    """Whether a word is like 12, S3 or IV."""
    if not word[:1].isalnum():
        return False
    return word[0].isdigit() or word[-1].isdigit() or (len(word) > 1 and not word.strip("IVX"))


def _is_link(word: str, stop: str) -> bool:
    """Whether these are a capitalized word and its stop, as each part of a citation is."""
    return stop == "." and word[:1].isupper() and word.isalpha() and len(word) <= LONGEST


def _is_spaced_pair(before: list[str], after: list[str]) -> bool:
    """Whether a letter is half of an abbreviation with a space in it: z. B., e. g."""
    pairs = (before, after[:2])
    return any(len(letter) == 1 and letter.isalpha() and stop == "." for letter, stop in pairs)
