"""JSON Lines: an object for each sentence, with offsets into the source file's text."""

import json
from collections.abc import Iterable, Iterator

from tagger.document import Document
from tagger.formats import annotations
from tagger.formats._rows import Escaped, Field, Pairs, render
from tagger.formats.streams import Piece, malformed, numbered_lines
from tagger.sentences.excerpt import Heading
from tagger.sentences.gathering import Entry, plain_entry

_IN_STRINGS = {code: json.dumps(chr(code))[1:-1] for code in (*range(32), *b'"\\')}
_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


def read(pieces: Iterable[Piece], source: str) -> Iterator[Entry]:
    """Yield a sentence for each line. Its "source", if it has one, is its document."""
    for number, line in numbered_lines(pieces):
        if not line:
            continue
        try:
            record = json.loads(line)
            words = [token["text"] for token in record["tokens"]]
            tags = [token["tag"] for token in record["tokens"]]
            if not all(value.encode().strip() for value in words + tags):
                raise ValueError
        except json.JSONDecodeError as error:
            reason = f"this is not JSON ({error.msg}, at column {error.colno})."
            raise malformed(source, number, reason) from None
        except (AttributeError, KeyError, RecursionError, TypeError, ValueError):
            reason = 'each line should be like {"tokens": [{"text": "Go", "tag": "VB"}]}.'
            raise malformed(source, number, reason) from None
        document = record["source"] if isinstance(record.get("source"), str) else None
        yield plain_entry(words, tags, Heading(source, number, document))


def write(piece: Piece, batch: Document, tagged: Document) -> bytes:
    """Each token has "text", "start", "end" and "tag"; offsets count characters."""
    assert batch.starts is not None and batch.ends is not None
    row: list[Field] = ['{"text":"', Escaped(batch.words, _IN_STRINGS)]
    row += ['","start":', batch.starts + piece.offset, ',"end":', batch.ends + piece.offset]
    row += [',"tag":"', Escaped(tagged.tags, _IN_STRINGS)]
    if tagged.alternatives is None:
        row += ['"}']
    else:
        others = Pairs(tagged.alternatives, _IN_STRINGS, '"', middle='":', between=',"', empty="")
        row += ['","probability":', annotations.probabilities(tagged)]
        row += [',"alternatives":{', others, "}}"]
    after: list[Field] = ["]}\n"]
    if tagged.nbest is not None:
        lists = [
            _encode([{"tags": one.tags, "log_prob": round(one.log_prob, 4) + 0.0} for one in best])
            for best in tagged.nbest
        ]
        after = ['],"nbest":', lists, "}\n"]
    before = [f'{{"source":{_encode(piece.source)},"tokens":[']
    return render(batch.offsets, row, before, ",", after)
