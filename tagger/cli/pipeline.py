"""Turning input files into tagged output for `tagger tag`, one passage at a time.

A *part* is what the format's writer made of one passage. *Given* values are the tags, lemmas and
FEATS that the input already has. Those that stay in the output are *kept*.
"""

import time
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from itertools import groupby
from operator import attrgetter
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from tagger.columns import Column
from tagger.document import EMPTY, Document
from tagger.errors import InputError
from tagger.formats.inputs.conllu import as_running_text
from tagger.formats.inputs.passages import Passage, Source, Tokenized, read_passages
from tagger.formats.inputs.records import listed
from tagger.formats.outputs.output import Output
from tagger.formats.streams import STANDARD_INPUT, Piece, malformed
from tagger.models.given import filled

if TYPE_CHECKING:
    from tagger.models import Tagger

_OPENING_WORDS = 400
_QUIET_SECONDS = 1  # Shorter work shows no progress bar, and so need not import one.


class Task(NamedTuple):
    """A passage, or the error that reading it raised, with the index of its input file."""

    number: int
    passage: Passage | InputError


class Result(NamedTuple):
    """What the writer made of a task. An error is a value here, so that the other inputs go on."""

    number: int
    written: Any
    opening: str = ""
    """The input's first words, if this is its first passage."""
    size: int = 0
    """About how many bytes of text it stands for."""
    warning: str = ""
    """A message about kept tags that the model lacks."""


class FileTagger(NamedTuple):
    """Everything that a worker needs to turn a passage of input into output."""

    model: "Tagger"
    output: Output
    beam: int | None = None
    probabilities: bool = False
    nbest: int | None = None
    shows_progress: bool = False

    def run(
        self, sources: Sequence[Source], jobs: int, notice: Callable[[str], object]
    ) -> Generator[tuple[Source, Iterator[Any]]]:
        """Yield each input with the parts of its output, which come as its passages arrive.

        `notice` is shown the first words of each input. A bad input raises from its own iterator.
        """
        has_warned = False

        def parts(results: Iterable[Result]) -> Iterator[Any]:
            nonlocal has_warned
            for number, written, opening, _, warning in results:
                if isinstance(written, InputError):
                    raise written
                if opening:
                    notice(opening)
                if warning and not has_warned:
                    sources[number].notify(warning)
                    has_warned = True
                yield written

        if jobs > 1:
            from tagger.cli.workers import map_in_order  # It is slow to import.

            results = map_in_order(self._work, self._tasks(sources), jobs)
        else:
            results = (self._work(task) for task in self._tasks(sources))
        with closing(results):
            watched = _with_progress(results, sources) if self.shows_progress else results
            for number, group in groupby(watched, attrgetter("number")):
                yield sources[number], parts(group)

    def documents(self, sources: Iterable[Source]) -> Iterator[tuple[Document, str, list[int]]]:
        """Yield each tagged passage, with its file and the line of each word."""
        for source in sources:
            for passage in read_passages(source, self.model.tokenizer):
                tokenized, tagged = self._tag(passage)
                lines = passage.line_numbers(tokenized)
                if tokenized.conllu:
                    tagged = as_running_text(passage, tokenized, tagged)
                text = tagged.text or passage.piece.text
                yield tagged.replace(text=text), source.name, lines.tolist()

    def review(
        self, sources: Iterable[Source], count: int, output_format: str
    ) -> tuple[Source, Iterator[Any]]:
        """Choose the sentences to correct, and write them as paragraphs of one new input."""
        from tagger.evaluation.suspects.selection import is_doubtful, worth_correcting

        output = self.output._replace(is_doubtful=is_doubtful)
        documents = self._replace(output=output).documents(sources)
        source = Source(Path(STANDARD_INPUT), "text", output_format=output_format)
        passage = Passage(source, Piece("", source.name), is_first=False, line_breaks=2)
        chosen = worth_correcting((document for document, _, _ in documents), count)
        return source, (output.write(passage, Tokenized(one), one) for one in chosen)

    def _tasks(self, sources: Sequence[Source]) -> Iterator[Task]:
        for number, source in enumerate(sources):
            try:
                for passage in read_passages(source, self.model.tokenizer):
                    yield Task(number, passage)
            except InputError as error:
                yield Task(number, error)

    def _work(self, task: Task) -> Result:
        number, passage = task
        if isinstance(passage, InputError):
            return Result(number, passage)
        try:
            tokenized, tagged = self._tag(passage)
            opening = " ".join(tagged.forms[:_OPENING_WORDS]) if passage.is_first else ""
            size = len((tagged.text or passage.piece.text).encode()) if self.shows_progress else 0
            warning = self._about_unknown_tags(passage, tokenized, tagged)
            written = self.output.write(passage, tokenized, tagged)
            return Result(number, written, opening, size, warning)
        except InputError as error:
            return Result(number, error)

    def _tag(self, passage: Passage) -> tuple[Tokenized, Document]:
        tokenized = passage.tokenize(self.model.tokenizer)
        source, document = passage.source, tokenized.document
        written = self.output.columns(source, document.coded)
        given = self._given_values(passage, tokenized) if source.needs_values else {}
        if not source.keep:
            given = {name: column for name, column in given.items() if name not in written}
        tagged = self.model.tag_batch(
            document.replace(columns=given),
            tagset=self.output.tagset,
            beam=self.beam,
            probabilities=self.probabilities,
            nbest=self.nbest,
            columns=[name for name in ("feats", "lemma") if name in written],
            keep=bool(given),
        )
        if self.output.is_doubtful:  # A person is going to check these tags.
            tagged = tagged.replace(is_model_labelled=False)
        return tokenized, tagged

    def _given_values(self, passage: Passage, tokenized: Tokenized) -> dict[str, Column]:
        """Return the input's own columns, in which "tag" has become the tag set in use."""
        given = dict(tokenized.document.coded)
        if (tags := given.pop("tag", None)) is not None:
            name = self.output.tagset or self.model.tagsets[0]
            named = given.get(name, tags)
            given[name] = filled(tags, named)
            for at in np.flatnonzero((given[name].codes != named.codes) & ~named.equals(EMPTY)):
                reason = f"the tag and the {name} differ. Make them the same, or empty one."
                raise malformed(passage.source.name, passage.line_numbers(tokenized)[at], reason)
        return given

    def _about_unknown_tags(self, passage: Passage, tokenized: Tokenized, tagged: Document) -> str:
        """Return a message that names the kept tags that the model lacks, which may be mistyped."""
        for name in self.model.tagsets if passage.source.keep else ():
            tags, known = tagged.coded[name].tolist(), {EMPTY, *self.model.tags(name)}
            if unknown := [tag for tag in dict.fromkeys(tags) if tag not in known]:
                line = passage.line_numbers(tokenized)[tags.index(unknown[0])]
                return (
                    f"{passage.source.name}, line {line}: the model has no {name} "
                    f"{listed(unknown)}. Such tags are kept, so check that they are not mistyped."
                )
        return ""


def _with_progress(results: Iterator[Result], sources: Sequence[Source]) -> Iterator[Result]:
    """Draw a progress bar once the work proves long. It shows a total only for plain text files."""
    start, done = time.monotonic(), 0
    for result in results:
        yield result
        done += result.size
        if time.monotonic() - start > _QUIET_SECONDS:
            break
    else:
        return
    from tqdm import tqdm

    are_text = all(
        one.path.is_file()
        and one.path.suffix != ".gz"
        and one.format != "xml"
        and not one.has_records
        for one in sources
    )
    total = sum(one.path.stat().st_size for one in sources) if are_text else None
    with tqdm(None, "Tagging", total, leave=False, unit="B", unit_scale=True, initial=done) as bar:
        for result in results:
            bar.update(result.size)
            yield result
