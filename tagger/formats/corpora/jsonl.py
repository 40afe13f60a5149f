"""Reading the JSON Lines that `tagger tag` writes."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from tagger.document import EMPTY, JOINER, Document
from tagger.formats.corpora.multiwords import WORDS
from tagger.formats.corpora.rows import ANNOTATIONS
from tagger.formats.corpora.source import CorpusFile
from tagger.formats.json_lines import parse_line
from tagger.formats.streams import malformed, numbered_lines
from tagger.sentences import DocumentBuilder

_KNOWN_KEYS = {"text", "start", "end", WORDS, *ANNOTATIONS}


def read(file: CorpusFile) -> Iterator[Document]:
    """Yield the sentence on each line or, if the line is a record, all its sentences."""
    builder = DocumentBuilder(file.name)
    for number, line in numbered_lines(file.unquoted_pieces()):
        if not line:
            continue
        record = parse_line(line, file.name, number)
        try:
            if isinstance(record.get("source"), str):
                builder.mark("document", record["source"])
            if "tokens" not in record:
                builder.mark("paragraph")
            for sentence in [record] if "tokens" in record else record["sentences"]:
                _add_sentence(builder, sentence["tokens"], number, file.left_out)
        except (AttributeError, KeyError, TypeError, ValueError):
            reason = 'each line should be like {"tokens": [{"text": "Go", "tag": "VB"}]}.'
            raise malformed(file.name, number, reason) from None
        if builder.is_full:
            yield builder.take()
    yield from builder.rest()


def _add_sentence(
    builder: DocumentBuilder, tokens: list[dict[str, Any]], line: int, left_out: list[str]
) -> None:
    words = [token["text"] for token in tokens]
    keys = set().union(*tokens)
    left_out += sorted(keys.difference(_KNOWN_KEYS, left_out))
    columns = {
        name: [token.get(name) or EMPTY for token in tokens] for name in ANNOTATIONS if name in keys
    }
    if WORDS in keys:
        columns[WORDS] = [JOINER.join(token.get(WORDS, ())) for token in tokens]
    for values in (words, *columns.values()):
        "".join(values).encode()  # This fails unless all are strings that can be saved.
    if not all(map(str.strip, words)):
        raise ValueError
    spaces = None
    if keys >= {"start", "end"}:
        spaces = [one.get("end", 0) != after.get("start") for one, after in pairwise(tokens)]
        spaces.append(True)
    builder.add(words, columns, [line] * len(words), spaces=spaces)
