"""TSV and VRT: a token on each line, and markup on lines of its own."""

import re
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from tagger.document import Document, Tagging
from tagger.formats import markup
from tagger.formats.inputs.passages import Source
from tagger.formats.inputs.records import Records, distinct
from tagger.formats.markup import CLOSING, OPENING, SENTENCE
from tagger.formats.outputs import writing
from tagger.formats.outputs._rows import Chosen, Escape, Escaped, Field, Pairs, Repeated, render
from tagger.formats.outputs.writing import Setting, Stream

TEXT_END = "</text>\n"
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})
_IN_TSV = writing.escape("", str)
_IN_VRT = writing.escape("&<>", lambda text: text.translate(_ENTITIES))
_IN_ATTRIBUTES = writing.escape('&<>"', lambda text: text.translate(_ENTITIES | {34: "&quot;"}))


def write_tsv(tagged: Document, setting: Setting) -> bytes:
    """The columns; then probability and alternatives; then tag and score of each n-best path.

    Nothing is quoted: no field holds a tab or a line break, so `cut` and `split` are enough.
    """
    row = _row(tagged, setting.columns, _IN_TSV)
    lengths, nbest = np.diff(tagged.offsets), tagged.nbest or []
    for rank in range(max(map(len, nbest), default=0)):
        # A sentence with fewer taggings has fewer columns, whatever shares its batch.
        taggings = [
            best[rank] if rank < len(best) else Tagging([""] * length, np.nan)
            for best, length in zip(nbest, lengths.tolist(), strict=True)
        ]
        scores = [f"\t{one.log_prob:z.4f}" if any(one.tags) else "" for one in taggings]
        tabs = [score[:1] for score in scores]
        row += [Repeated(tabs), [tag for one in taggings for tag in one.tags], Repeated(scores)]
    return _write(tagged, row, "", "\n")


def write_vrt(tagged: Document, setting: Setting) -> bytes:
    """The same columns with `&`, `<` and `>` escaped, and `<s>` round each sentence."""
    row = _row(tagged, setting.columns, _IN_VRT)
    if setting.records is None or setting.first_sentences is None:
        return _write(tagged, row, "<s>\n", "</s>\n")
    before, after = writing.at_ends(
        setting.first_sentences, _text_tags(setting.records), TEXT_END, ""
    )
    has_words = np.diff(tagged.offsets) > 0
    opening, closing = (Chosen(["", tag], has_words) for tag in ("<s>\n", "</s>\n"))
    return render(tagged.offsets, [*row, "\n"], [before, opening], after=[closing, after])


class VrtStream(Stream):
    """It puts each named file that has no markup of its own in a `<text>` element."""

    def add(self, source: Source, parts: Iterable[bytes]) -> Iterator[bytes]:
        is_framed = source.document_name and source.format in ("text", "lines", "tokens", "conllu")
        if is_framed:
            yield f'<text id="{_IN_ATTRIBUTES.rewrite(source.document_name)}">\n'.encode()
        yield from parts
        if is_framed:
            yield TEXT_END.encode()


def _row(tagged: Document, columns: Sequence[str], escape: Escape) -> list[Field]:
    row = writing.separated(tagged, columns, "\t", escape)
    if tagged.alternatives is not None:
        others = Pairs(tagged.alternatives, escape, opening="", middle=":", between=" ", empty="_")
        row += ["\t", np.array(tagged.probabilities), "\t", others]
    return row


def _write(tagged: Document, row: list[Field], opening: str, closing: str) -> bytes:
    """Write the sentences between `opening` and `closing`, and the markup where it belongs."""
    marks = [mark for mark in tagged.marks if mark.kind in markup.KINDS]
    if not marks:
        return render(tagged.offsets, [*row, "\n"], [opening], after=[closing])

    # What stands before each word, and after the last, in three parts. At the edge of a sentence
    # they are in the sentence before, between the two, and in the one after.
    size = len(tagged.forms) + 1
    before, between, after = [""] * size, [""] * size, [""] * size
    is_framed = np.ones(size, bool)  # whether a sentence from here lacks an <s> of its own
    for word, kind, text in marks:
        if kind == CLOSING:
            before[word] += f"{between[word]}{after[word]}{text}\n"
            between[word] = after[word] = ""
        elif kind == OPENING or after[word]:
            after[word] += text + "\n"
        else:
            between[word] += text + "\n"
            if kind == SENTENCE:
                is_framed[word] = False
    firsts, stops = tagged.offsets[:-1], tagged.offsets[1:]
    ours = is_framed[firsts]
    for first, stop in zip(firsts[ours].tolist(), stops[ours].tolist(), strict=True):
        between[first] += opening
        before[stop] += closing
    last = before.pop() + between.pop() + after.pop()
    return render(tagged.offsets, [before, between, after, *row, "\n"]) + last.encode()


def _text_tags(records: Records) -> list[str]:
    """A tag for each record, with its other fields as attributes."""
    fields: list[Field] = ["<text"]
    attributes = distinct(re.sub(r"\W|^(?=\d|$)", "_", name) for name in records.other_names)
    for attribute, column in zip(attributes, records.columns(), strict=True):
        fields += [f' {attribute}="', Escaped(column, _IN_ATTRIBUTES), '"']
    return writing.strings([*fields, ">\n"], len(records.texts))
