"""Choosing the format and the columns of the output, and handing a passage to its writer."""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from tagger.document import TAGSETS, Document
from tagger.errors import InputError, OptionError
from tagger.formats.cells import Dialect
from tagger.formats.inputs import INPUTS, OFFICE_FILES
from tagger.formats.inputs.conllu import as_running_text
from tagger.formats.inputs.passages import Passage, Source, Tokenized
from tagger.formats.outputs import OUTPUTS, imported, writing
from tagger.formats.outputs.writing import Doubts, Setting, Stream
from tagger.formats.streams import suffix_of

_BINARY_FILES = (
    *OFFICE_FILES,
    *(".parquet", ".feather", ".arrow", ".orc", ".avro", ".h5", ".hdf5", ".npy", ".npz", ".pkl"),
    *(".pickle", ".rds", ".rdata", ".sav", ".dta", ".db", ".sqlite", ".sqlite3", ".spacy"),
    *(".zip", ".bz2", ".xz", ".zst", ".7z", ".tar", ".tgz"),
)
_OTHER_TEXT_FILES = (".json", ".xml", ".html", ".htm", ".yaml", ".yml")


class Output(NamedTuple):
    """The options that say what to write."""

    offered: Sequence[str]
    """The columns that the model gives."""
    asked: Sequence[str] = ()
    """The value of `--columns`."""
    tagset: str | None = None
    dialect: Dialect = Dialect()
    is_doubtful: Doubts | None = None
    """With `--review`, this finds the words to mark."""

    def check(self) -> None:
        """Refuse a column that the model lacks."""
        known = ("form", "tag", *self.offered)
        if lacking := [name for name in self.asked if name not in known]:
            raise InputError(
                f"this model gives no {lacking[0]}. Its columns are {','.join(known)}."
            )

    def columns(self, source: Source, present: Collection[str] = ()) -> Sequence[str]:
        """Return the columns to write. `present` are those that the input's tokens have.

        In a file of tokens that keeps its format, these are the columns that change.
        """
        if self.asked:
            return self.asked
        known = ("form", "tag", *self.offered)
        if self.is_doubtful:
            return [name for name in OUTPUTS["conllu"].columns if name in known]
        if source.format == source.output_format == "conllu":
            # With --tagset, the other column may hold the user's own tags.
            left = [name for name in TAGSETS if self.tagset not in (None, name)]
            return [name for name in self.offered if name not in left]
        if present and source.format == source.output_format in ("csv", "jsonl"):
            return [name for name in present if name in known]
        usual = OUTPUTS[source.output_format].columns
        return [name for name in usual if name in known or (source.keep and name in present)]

    def write(self, passage: Passage, tokenized: Tokenized, tagged: Document) -> Any:
        """Return what the format's stream needs of a passage, which for most formats is bytes."""
        source = passage.source
        entry = OUTPUTS[source.output_format]
        columns = self.columns(source, tokenized.document.coded)
        setting = Setting(columns, passage, tokenized, self.dialect, is_doubtful=self.is_doubtful)
        if source.output_format == "csv" and self._is_whole(tagged, columns):
            setting = setting._replace(has_misc=True)
            if tokenized.conllu:
                tagged = as_running_text(passage, tokenized, tagged)
        if source.format == "xml":
            tagged = writing.without_spaces_at_hyphens(tagged)
        if entry.joins_words:
            tagged, multiwords = writing.by_token(tagged, columns, passage.piece.text)
            setting = setting._replace(multiwords=multiwords)
        if source.format in entry.keeps_places and tokenized.first_sentences is not None:
            tagged, firsts = writing.with_empty_sentences(tagged, tokenized.first_sentences)
            setting = setting._replace(tokenized=tokenized._replace(first_sentences=firsts))
        return imported(entry.writer)(tagged, setting)

    def _is_whole(self, tagged: Document, columns: Sequence[str]) -> bool:
        """Whether the output is for correcting, or has all that a model could learn from."""
        written = {writing.column_name(tagged, name) for name in columns}
        has_more_than_tags = not written.isdisjoint(("lemma", "feats"))
        return bool(self.is_doubtful) or (has_more_than_tags and written >= {"form", *self.offered})

    def stream(self, sources: Sequence[Source], name: str = "") -> Stream:
        """Begin an output file for these inputs. It has a name if it is one of several."""
        stream: type[Stream] = imported(OUTPUTS[sources[0].output_format].stream)
        return stream(sources, self.columns(sources[0]), name)


def choose_formats(
    asked: str | None, inputs: Collection[str], output: str | None, has_nbest: bool
) -> dict[str, str]:
    """Return the output format for each input format. `output` is the file that all share."""
    formats = {name: asked or INPUTS[name].output for name in inputs}
    if named := output and format_named_by(output, asked):
        # Our TSV has no place for a record's other fields, so they go in a table with tabs.
        is_table = named == "tsv" and all(INPUTS[name].has_records for name in inputs)
        formats = dict.fromkeys(formats, "csv" if is_table else named)
    elif output is not None and len(set(formats.values())) > 1:
        formats = dict.fromkeys(formats, "slash")
    for given, name in formats.items():
        if has_nbest and not OUTPUTS[name].has_nbest:
            raise OptionError(
                f"{name} has no room for --nbest. Use --format tsv or --format jsonl."
            )
        if (needed := OUTPUTS[name].needs_input) not in (None, given):
            raise OptionError(f"--format {name} needs --input {needed}. Choose another --format.")
    return formats


def format_named_by(output: str, asked: str | None) -> str | None:
    """Return the format that the name of `-o` chooses. Refuse a name that would mislead."""
    suffix = suffix_of(Path(output))
    named = next((name for name, entry in OUTPUTS.items() if suffix in entry.suffixes), None)
    if suffix in _BINARY_FILES or (suffix in _OTHER_TEXT_FILES and not (asked or named)):
        ours = ", ".join(entry.suffixes[0] for entry in OUTPUTS.values())
        raise OptionError(
            f"{output}: {suffix} files cannot be written. Use one of {ours}, with or without .gz. "
            "Spreadsheets and data frames open .csv."
        )
    return None if asked or suffix == ".txt" else named  # Every format is plain text.
