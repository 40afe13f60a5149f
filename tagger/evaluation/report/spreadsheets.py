"""The report's tables as CSV that a spreadsheet opens safely."""

import csv
import io
from collections.abc import Iterable, Sequence

from tagger.evaluation.scores.result import Evaluation, TagScore
from tagger.formats.cells import as_text
from tagger.tagsets import meanings


def confusion_csv(result: Evaluation) -> bytes:
    """Return the whole confusion matrix. Rows are gold."""
    tags = [as_text(tag) for tag in result.tags]
    rows = ([tag, *counts.tolist()] for tag, counts in zip(tags, result.confusion, strict=True))
    return _csv(["gold \\ predicted", *tags], rows)


def tags_csv(result: Evaluation) -> bytes:
    """Return precision, recall and F1 for each tag."""
    meaning = meanings(result.tags)
    rows = ([as_text(tag), *score, meaning.get(tag)] for tag, score in result.per_tag.items())
    return _csv(["tag", *TagScore._fields, "meaning"], rows)


def _csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(header)
    writer.writerows(rows)
    # Without the byte-order mark, Excel reads UTF-8 as a legacy encoding.
    return text.getvalue().encode("utf-8-sig", "backslashreplace")
