"""From input files to tagged output, a piece at a time."""

import re
from collections import deque
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from tagger.document import MAX_TOKEN_LENGTH, Document
from tagger.errors import InputError
from tagger.formats import columns, conllu, jsonl, slash
from tagger.formats._scan import scan_conllu, split_tokens, split_vertical
from tagger.formats.streams import Piece, name_of, placed, read_chunks, whole_blocks, whole_lines

if TYPE_CHECKING:
    from tagger.models import Tagger

WRITERS = {"slash": slash.write, "tsv": columns.write, "conllu": conllu.write, "jsonl": jsonl.write}


class Source(NamedTuple):
    """An input file, and how it is laid out: one of the values of `--input`."""

    path: Path
    layout: str


class Pipeline(NamedTuple):
    """Everything that a worker needs to turn a piece of input into output."""

    model: "Tagger"
    output_format: str
    tagset: str | None = None
    beam: int | None = None
    probabilities: bool = False
    nbest: int | None = None

    def run(self, sources: Iterable[Source], encoding: str, jobs: int) -> Generator[bytes]:
        """Yield the output in order, each part as soon as its input has arrived."""
        tasks = (
            (source.layout, piece) for source in sources for piece in self._pieces(source, encoding)
        )
        if jobs > 1:
            from tagger.cli.workers import map_in_order  # slow to import

            outputs = map_in_order(self._tag, tasks, jobs)
        else:
            outputs = (self._tag(task) for task in tasks)
        number = 1
        with closing(outputs):
            for output in outputs:
                if self.output_format == "conllu":
                    output, number = conllu.number_sentences(output, number)
                yield output

    def _pieces(self, source: Source, encoding: str) -> Iterator[Piece]:
        chunks = read_chunks(source.path, encoding, shrink=self.nbest or 1)
        name = name_of(source.path)
        if source.layout == "text":
            return self._prose(chunks, name)
        if source.layout in ("lines", "tokens"):
            return whole_lines(chunks, name)
        return whole_blocks(chunks, name)

    def _prose(self, chunks: Iterable[str], name: str) -> Iterator[Piece]:
        uncut: deque[Piece] = deque()

        def remembered() -> Iterator[str]:
            for chunk in placed(chunks, name):
                uncut.append(chunk)
                yield chunk.text

        with _locating(uncut):
            for piece in placed(self.model.tokenizer.pieces(remembered()), name):
                while len(uncut) > 1 and uncut[1].offset <= piece.offset:
                    uncut.popleft()
                yield piece

    def _tag(self, task: tuple[str, Piece]) -> bytes:
        layout, piece = task
        found = scan_conllu(piece) if layout == "conllu" else None
        batch = found.batch if found else self._split(layout, piece)
        assert batch.starts is not None and batch.ends is not None
        too_long = batch.starts[batch.ends - batch.starts > MAX_TOKEN_LENGTH]
        if too_long.size:
            raise _too_long(piece, too_long[0])
        tagged = self.model.tag_batch(
            batch,
            tagset=self.tagset,
            beam=self.beam,
            probabilities=self.probabilities,
            nbest=self.nbest,
        )
        if not (found and self.output_format == "conllu"):
            return WRITERS[self.output_format](piece, batch, tagged)
        if self.tagset:  # the other column may hold the user's own tags
            tagged = tagged._replace(columns={self.tagset: tagged.tags})
        return conllu.rewrite(piece, found, tagged)

    def _split(self, layout: str, piece: Piece) -> Document:
        if layout == "tokens":
            return split_tokens(piece.text)
        if layout == "vertical":
            return split_vertical(piece.text)
        tokenizer = self.model.tokenizer
        with _locating([piece]):
            return (tokenizer.split if layout == "text" else tokenizer.split_lines)(piece.text)


@contextmanager
def _locating(pieces: Sequence[Piece]) -> Iterator[None]:
    """Add the file and the line, which the tokenizer does not know, when it meets its limit."""
    try:
        yield
    except InputError:
        text = "".join(piece.text for piece in pieces)
        if run := re.search(rf"(?<!\S)\S{{{MAX_TOKEN_LENGTH + 1}}}", text):
            raise _too_long(pieces[0]._replace(text=text), run.start()) from None
        raise


def _too_long(piece: Piece, position: int) -> InputError:
    reason = f"a word is over the limit of {MAX_TOKEN_LENGTH:,} characters. Shorten or remove it."
    return piece.fault(position, reason)
