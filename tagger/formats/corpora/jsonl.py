"""Reading the JSON Lines that `tagger tag` writes."""

from collections.abc import Iterable, Iterator

from tagger.formats.json_lines import parse_line
from tagger.formats.streams import Piece, malformed, numbered_lines
from tagger.sentences.excerpt import Heading
from tagger.sentences.gathering import Entry, plain_entry


def read(pieces: Iterable[Piece], source: str) -> Iterator[Entry]:
    """Yield the sentence of each line, or of a record all its sentences."""
    for number, line in numbered_lines(pieces):
        if not line:
            continue
        record = parse_line(line, source, number)
        try:
            sentences = [record] if "tokens" in record else record["sentences"]
            found = [_words_and_tags(sentence["tokens"]) for sentence in sentences]
            document = record["source"] if isinstance(record.get("source"), str) else None
        except (AttributeError, KeyError, TypeError, ValueError):
            reason = 'each line should be like {"tokens": [{"text": "Go", "tag": "VB"}]}.'
            raise malformed(source, number, reason) from None
        for words, tags in found:
            yield plain_entry(words, tags, Heading(source, number, document))


def _words_and_tags(tokens: list[dict[str, str]]) -> tuple[list[str], list[str]]:
    words, tags = [token["text"] for token in tokens], [token["tag"] for token in tokens]
    if not all(value.encode().strip() for value in words + tags):
        raise ValueError
    return words, tags
