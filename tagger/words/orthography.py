"""Reading text in the spelling of a model's treebank.

People write Serbian in two alphabets, Hebrew with or without vowel points, and Persian on Arabic
keyboards, while a treebank has only one of each. So a letter that the treebank lacks is read as one
that it has. `alphabets.py` chooses the replacements in training, and the model saves them. Words
are still shown as they were written.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, Self

import numpy as np

from tagger.columns import Column, Memo, column_of, column_of_spans
from tagger.document import Document, Positions
from tagger.storage.part import require

LONGEST_SWAPPED = 40  # letters in a word; this bounds the number of spellings that are tried

_ADDRESS = r"^#|@|://|^www\."
# After a final sigma the word is whole, so an apostrophe there closes a quotation.
_AFTER_GREEK_LETTER = "(?<=[\u0386-\u03c1\u03c3-\u03ce\u1f00-\u1fbc\u1fc2-\u1ffc])"


@dataclass
class Orthography:
    """How one model respells what it reads. With no arguments, it changes nothing."""

    letters: Mapping[str, str] = field(default_factory=dict)
    """What each letter that the treebank lacks is read as: one letter, several, or none."""
    second_script: Mapping[str, str] = field(default_factory=dict)
    """The same for the small letters of another alphabet. A word in it gets its lemma in it too."""
    apostrophes: str = ""
    """After a Greek letter, these are read as `elision`."""
    elision: str = ""
    """The treebank's mark for a dropped vowel."""
    swaps: Sequence[Sequence[str]] = ()
    """Pairs such as ss and ß. One is changed to the other only if that makes a known word."""
    lacks_capitals: bool = False
    scripts: Sequence[str] = ()
    """The scripts that the model can read, by Unicode's names. Older models do not record them."""

    def __post_init__(self) -> None:
        replaced = _with_capitals({**self.letters, **self.second_script})
        self._table = str.maketrans(replaced)
        self._replaceable = _any_of([*replaced, *self.apostrophes])
        # This matches each word that may be respelt, and most words are ruled out by it at once.
        signs = [self._replaceable, *(re.escape(old) for old, _ in self.swaps)]
        self._may_change = re.compile("" if self.lacks_capitals else "|".join(signs)).search
        self._droppable = _any_of([old for old, new in replaced.items() if not new])
        self._widths = {ord(old): len(new) for old, new in replaced.items() if len(new) != 1}
        self._written_back = {new: old for old, new in self.second_script.items()}

    @property
    def changes_words(self) -> bool:
        """Whether `spelling` may differ from the word for any word."""
        return bool(self._table or self.apostrophes or self.swaps or self.lacks_capitals)

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> Self:
        """Check what a model file holds. An older file has no fields."""
        loaded = cls(**fields)
        pairs = [*loaded.letters.items(), *loaded.second_script.items(), *loaded.swaps]
        texts = [text for old, new in pairs for text in (old, new)]
        texts += [loaded.apostrophes, loaded.elision, *loaded.scripts]
        require(all(type(text) is str and len(text) < 40 for text in texts), "a bad spelling")
        require(len(loaded.elision) == bool(loaded.apostrophes), "a bad mark of elision")
        return loaded

    def cut(self, text: str, split: Callable[[str], Document]) -> Document:
        """Let `split` cut a text in the treebank's spelling, and return the words as written."""
        if not ((self._table or self.apostrophes) and re.search(self._replaceable, text)):
            return split(text)
        held = self._with_marks_held(text)
        converted = self._replaced(held)
        document = split(converted)
        starts, ends, forms = document.starts, document.ends, document.forms
        assert starts is not None and ends is not None
        # A part of a multiword token that does not spell its span keeps the form that it was given.
        spells_span = column_of(column_of_spans(converted, starts, ends), forms.table).codes
        spells_span = spells_span == forms.codes
        if self._widths:
            origins = self._origins(held)
            starts, ends = origins[starts], np.maximum(origins[ends], origins[starts] + 1)
        written = column_of(column_of_spans(text, starts, ends), forms.table)
        words = Column(np.where(spells_span, written.codes, forms.codes), forms.table)
        return document.replace(words=words, starts=starts, ends=ends, text=text)

    def converted(self, corpus: Document) -> Document:
        """Respell a corpus for further training, so that its words are spelt as in tagging.

        Lemmas stay as they were given, but for the change of alphabet that tagging undoes.
        """
        if not self.changes_words:
            return corpus
        words = Memo(lambda word: self.spelling(word, lambda _: False)).column(corpus.forms)
        corpus = corpus.replace(words=words)
        if self.second_script and "lemma" in corpus.coded:
            corpus = corpus.with_columns(
                {"lemma": Memo(self._replaced).column(corpus.coded["lemma"])}
            )
        if not corpus.text or corpus.starts is None or corpus.ends is None:
            return corpus
        text = self._with_marks_held(corpus.text)
        starts, ends = self._origins(text).searchsorted([corpus.starts, corpus.ends])
        return corpus.replace(text=self._replaced(text), starts=starts, ends=ends)

    def spelling(self, word: str, knows: Callable[[str], bool]) -> str:
        """The spelling under which a model that `knows` some words should look this one up."""
        if not self._may_change(word) or (not word.isalpha() and re.search(_ADDRESS, word)):
            return word
        spelling = word
        if re.search(self._replaceable, word):
            spelling = unicodedata.normalize("NFC", self._replaced(word)) or word
            if len(word) > 1 and word.isupper():  # ЉУБАВ is LJUBAV, not LjUBAV
                spelling = spelling.upper()
        if self.lacks_capitals:
            spelling = spelling.lower()
        return next(filter(knows, self._spellings_to_try(spelling, word)), spelling)

    def lemma_in_script_of(self, word: str, lemma: str) -> str:
        """Write a lemma in the second alphabet, if its word was written in that."""
        if self.second_script.keys().isdisjoint(word.lower()):
            return lemma
        # As far as the two agree, the word shows whether nj is one letter or two, and which
        # letters were in the first alphabet all along.
        start = ""
        for letter in word:
            read = letter.translate(self._table)
            if not read or lemma[: len(read)].lower() != read.lower():
                break
            start += letter.upper() if lemma[0].isupper() else letter.lower()
            lemma = lemma[len(read) :]
        longest_first = sorted(self._written_back, key=len, reverse=True)
        pattern = "|".join(map(re.escape, longest_first))
        return start + re.sub(pattern, self._letter_written_back, lemma, flags=re.IGNORECASE)

    def _letter_written_back(self, match: re.Match[str]) -> str:
        letter = self._written_back.get(match[0].lower(), match[0])
        return letter.upper() if match[0][:1].isupper() else letter

    def _with_marks_held(self, text: str) -> str:
        """Put `_` for a mark that is read as nothing, if it starts a word, so it is not lost."""
        return re.sub(rf"{self._droppable}(?<!\S.)", "_", text)

    def _replaced(self, text: str) -> str:
        if self.apostrophes:
            text = re.sub(
                _AFTER_GREEK_LETTER + _any_of(self.apostrophes), lambda _: self.elision, text
            )
        return text.translate(self._table)

    def _origins(self, text: str) -> Positions:
        """Where each character of the replaced text, and its end, stood in this one."""
        widths = np.ones(
            max(self._widths, default=0) + 2, np.int64
        )  # The last is for all higher codes.
        widths[list(self._widths)] = list(self._widths.values())
        codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
        return np.append(np.arange(len(text)).repeat(widths.take(codes, mode="clip")), len(text))

    def _spellings_to_try(self, spelling: str, word: str) -> Iterator[str]:
        """Yield `spelling`, `word`, and then each swap made in one place and in all places."""
        yield spelling
        if word != spelling:
            yield word
        for old, new in self.swaps if len(spelling) <= LONGEST_SWAPPED else ():
            at = spelling.find(old)
            while at >= 0:
                yield spelling[:at] + new + spelling[at + len(old) :]
                at = spelling.find(old, at + 1)
            if spelling.count(old) > 1:
                yield spelling.replace(old, new)


def script_of(letter: str) -> str:
    """The name of a letter's script, which Unicode puts first in the name of the letter."""
    return unicodedata.name(unicodedata.normalize("NFKC", letter)[0], "UNKNOWN").split()[0]


def _any_of(characters: Iterable[str]) -> str:
    """A pattern that matches one of these characters. With none, it never matches."""
    listed = re.escape("".join(characters))
    return f"[{listed}]" if listed else r"\A(?!)"


def _with_capitals(letters: dict[str, str]) -> dict[str, str]:
    capitals = {old.upper(): new.capitalize() for old, new in letters.items() if old.islower()}
    return capitals | letters
