"""Reading JSON Lines that have a list of tokens for each sentence, as our own output does."""

from typing import Any

import numpy as np

from tagger.columns import Column, column_of
from tagger.document import JOINER
from tagger.formats.conllu import NO_SPACE
from tagger.formats.inputs.given import VALUES, TokenRows
from tagger.formats.inputs.records import json_as_text
from tagger.formats.streams import malformed

Object = dict[str, Any]


def has_tokens(row: Object) -> bool:
    return isinstance(row.get("tokens", row.get("sentences")), list)


def sentences_of(row: Object) -> list[Object]:
    """Return the sentences of a line that have words. A record's line may have several."""
    return [one for one in ([row] if "tokens" in row else row["sentences"]) if one["tokens"]]


def read(lines: list[int], rows: list[Object], source: str) -> TokenRows:
    tokens: list[Object] = []
    notes: list[str] = []
    token_lines, offsets = [], [0]
    for line, row in zip(lines, rows, strict=True):
        try:
            for sentence in sentences_of(row):
                own = sentence["tokens"]
                notes += map(_note, own, [*own[1:], {}])
                tokens += own
                token_lines += [line] * len(own)
                offsets.append(len(tokens))
        except (AttributeError, KeyError, TypeError, ValueError):
            reason = 'each line should be like {"tokens": [{"text": "Go", "tag": "VB"}]}.'
            raise malformed(source, line, reason) from None
    keys = set().union(*tokens)
    values = {name: _column(tokens, name) for name in VALUES if name in keys}
    places = np.array(offsets, np.int64), np.array(token_lines, np.int64)
    return TokenRows(_column(tokens, "text"), *places, values, column_of(notes), rows)


def _column(tokens: list[Object], key: str) -> Column:
    return column_of(json_as_text([token.get(key) for token in tokens]))


def _note(token: Object, following: Object) -> str:
    """Say in the terms of our `misc` column how a token is spaced, and what its words are."""
    if not token["text"].strip():
        raise ValueError
    notes = [NO_SPACE] if "end" in token and token["end"] == following.get("start") else []
    if "words" in token:
        notes += json_as_text([f"Words={JOINER.join(token['words'])}"])
    return "|".join(notes)
