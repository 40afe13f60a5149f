"""Input that is already cut into tokens, and that may have values for some of them.

A *value* is a tag, a lemma or FEATS. A *note* is a cell of the `misc` column that `tagger tag`
writes, such as `SpaceAfter=No`, `NewPar=Yes`, `Words=de+le` or `Token=don't`.
"""

from typing import Any, NamedTuple

import numpy as np

from tagger.columns import Column, Memo
from tagger.document import EMPTY, JOINER, Document, Mark, Positions
from tagger.formats.conllu import NO_SPACE
from tagger.text import Tokenizer
from tagger.text.multiwords import with_multiwords

VALUES = ("tag", "lemma", "upos", "xpos", "feats")


class TokenRows(NamedTuple):
    """Some sentences of a table or of JSON Lines that have the form of our own output."""

    forms: Column
    offsets: Positions
    """(sentences + 1,): the first token of each sentence."""
    lines: Positions
    """The line of each token."""
    values: dict[str, Column]
    """The columns of VALUES that the file has. A gap is empty or `_`."""
    notes: Column
    """For each token, what our `misc` column would say of it."""
    original: Any
    """What the writer needs in order to give the same file back with other values."""

    def document(self, tokenizer: Tokenizer, keep: bool) -> Document:
        """Return the words, with their values as columns. `keep` is that of `with_multiwords`."""
        from tagger.sentences.text import Multiword, with_text  # It is slow to import.

        columns = {name: with_gaps(column) for name, column in self.values.items()}
        parts, tokens, marks = {}, [], []
        notes, forms = self.notes.tolist(), self.forms.tolist()
        for at in np.flatnonzero(~(self.notes.equals("") | self.notes.equals(NO_SPACE))).tolist():
            for key, _, value in (item.partition("=") for item in notes[at].split("|")):
                if key == "Words" and all(value.split(JOINER)):
                    parts[at] = value.split(JOINER)
                elif key == "NewPar":
                    marks.append(Mark(at, "paragraph"))
                elif key == "Token" and (stop := _end_of_token(forms, at, value)):
                    tokens.append(Multiword(at, stop, value))
        document = Document(self.forms, self.offsets, columns=columns, marks=marks)
        document = with_text(document, tokens, [NO_SPACE not in note for note in notes])
        return with_multiwords(document, tokenizer, keep, parts)


def value_or_gap(cell: str) -> str:
    return cell.strip() or EMPTY


with_gaps = Memo(lambda cell: None if value_or_gap(cell) == cell else value_or_gap(cell)).column
"""It applies `value_or_gap` to a Column."""


def _end_of_token(forms: list[str], first: int, token: str) -> int | None:
    """Return the row after those that spell a token. After an edit, there may be no such rows."""
    stops = range(first + 2, min(first + len(token), len(forms)) + 1)
    return next((stop for stop in stops if "".join(forms[first:stop]) == token), None)
