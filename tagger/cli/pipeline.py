"""From input files to tagged output, a passage at a time."""

from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from itertools import groupby
from operator import attrgetter
from typing import TYPE_CHECKING, NamedTuple

from tagger.document import Document
from tagger.errors import InputError
from tagger.formats.inputs import passages
from tagger.formats.inputs.passages import Cut, Passage, Source
from tagger.formats.outputs.output import MORPHOLOGY, Output, Written

if TYPE_CHECKING:
    from tagger.models import Tagger

_OPENING_WORDS = 400


class Task(NamedTuple):
    """A passage of the input with this number, or why it could not be read."""

    number: int
    passage: Passage | InputError


class Result(NamedTuple):
    """A failure is passed on as a value, so that the workers go on with the other inputs."""

    number: int
    written: Written | InputError
    opening: str = ""
    """The input's first words."""


class Pipeline(NamedTuple):
    """Everything that a worker needs to turn a passage of input into output."""

    model: "Tagger"
    outputs: Mapping[str, Output]
    """For each layout of input."""
    tagset: str | None = None
    beam: int | None = None
    probabilities: bool = False
    nbest: int | None = None

    def run(
        self, sources: Sequence[Source], jobs: int, notice: Callable[[str], object]
    ) -> Generator[tuple[Source, Iterator[Written]]]:
        """Yield each input's output, each part as soon as its passage has arrived.

        `notice` is shown the first words of each. A bad input raises from its own iterator.
        """

        def parts(results: Iterable[Result]) -> Iterator[Written]:
            for _, written, opening in results:
                if isinstance(written, InputError):
                    raise written
                if opening:
                    notice(opening)
                yield written

        if jobs > 1:
            from tagger.cli.workers import map_in_order  # slow to import

            results = map_in_order(self._work, self._tasks(sources), jobs)
        else:
            results = (self._work(task) for task in self._tasks(sources))
        with closing(results):
            for number, group in groupby(results, attrgetter("number")):
                yield sources[number], parts(group)

    def documents(self, sources: Iterable[Source]) -> Iterator[tuple[Document, str, list[int]]]:
        """Yield each tagged passage, with its file and the line of each word."""
        for source in sources:
            for passage in passages.passages(source, self.model.tokenizer):
                found, tagged = self._tag(passage)
                yield tagged, passage.piece.source, passages.lines_of(passage, found).tolist()

    def _tasks(self, sources: Sequence[Source]) -> Iterator[Task]:
        for number, source in enumerate(sources):
            try:
                for passage in passages.passages(source, self.model.tokenizer, self.nbest or 1):
                    yield Task(number, passage)
            except InputError as error:
                yield Task(number, error)

    def _work(self, task: Task) -> Result:
        number, passage = task
        if isinstance(passage, InputError):
            return Result(number, passage)
        try:
            found, tagged = self._tag(passage)
            opening = " ".join(tagged.words[:_OPENING_WORDS]) if passage.gap is None else ""
            output = self.outputs[passage.source.layout]
            return Result(number, output.write(passage, found, tagged), opening)
        except InputError as error:
            return Result(number, error)

    def _tag(self, passage: Passage) -> tuple[Cut, Document]:
        output = self.outputs[passage.source.layout]
        # TSV escapes nothing, so there a vertical file's words must stay as they are written.
        found = passages.cut(passage, self.model.tokenizer, output.format == "tsv")
        columns = output.columns_for(passage.source)
        tagged = self.model.tag_batch(
            found.document,
            tagset=self.tagset,
            beam=self.beam,
            probabilities=self.probabilities,
            nbest=self.nbest,
            columns=[name for name in MORPHOLOGY if name in columns],
        )
        return found, tagged
