"""CoNLL-U, the format of Universal Dependencies."""

from collections.abc import Iterable, Iterator

from tagger.errors import InputError
from tagger.formats.streams import Piece, malformed, numbered_lines
from tagger.tokens import Sentence


def read(pieces: Iterable[Piece], tagset: str | None) -> Iterator[Sentence]:
    """Yield the syntactic words of each sentence."""
    document = None
    for piece in pieces:
        rows: list[list[str]] = []
        sentence = Sentence()
        for number, line in [*numbered_lines([piece]), (0, "")]:
            if line.startswith("#"):
                key, _, value = line[1:].partition("=")
                if key.strip() == "text":
                    sentence.text = value.strip()
                elif key.strip().startswith(("newdoc", "newpar")):
                    sentence.starts_paragraph = True
                    if "newdoc" in key:
                        document = value.strip() or f"{piece.source}:{number}"
            elif line:
                row = line.split("\t")
                if len(row) != 10:
                    raise malformed(piece.source, number, "CoNLL-U has 10 columns.")
                if row[0].isdigit():
                    rows.append(row)
            elif rows:
                columns = {"xpos": [row[4] for row in rows], "upos": [row[3] for row in rows]}
                sentence.tagsets = {
                    name: tags
                    for name, tags in columns.items()
                    if tagset in (None, name) and set(tags) != {"_"}
                }
                if not sentence.tagsets:
                    raise InputError(f"{piece.source}: the tag column is empty.")
                first = next(iter(sentence.tagsets.values()))
                sentence.extend(zip([row[1] for row in rows], first, strict=True))
                sentence.document = document
                yield sentence
                rows, sentence = [], Sentence()
