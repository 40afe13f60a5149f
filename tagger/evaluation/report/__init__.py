"""A report to send to a colleague: a web page, a heat map and tables for a spreadsheet."""

from collections.abc import Mapping
from pathlib import Path

from tagger.errors import InputError
from tagger.evaluation.report.heat_map import draw_heat_map
from tagger.evaluation.report.page import Subject, main_result, render_page
from tagger.evaluation.report.spreadsheets import confusion_csv, tags_csv
from tagger.files import PathLike, write_atomically


def write_report(
    result: Subject,
    folder: PathLike,
    *,
    title: str = "Part-of-speech tagging",
    facts: Mapping[str, str] | None = None,
) -> Path:
    """Write report.html, confusion.png, confusion.csv and tags.csv, and return the page's path.

    `result` is what `evaluate`, `compare` or `crossval` returned.
    `facts` are shown under the title, as in {"Corpus": "treebank", "Split": "test"}.
    """
    target = Path(folder)
    if target.exists() and not target.is_dir():
        raise InputError(f"{target} is a file. Name a folder for the report.")
    tags = main_result(result).without_missed()
    contents = {
        "report.html": render_page(result, title, facts or {}).encode(errors="backslashreplace"),
        "confusion.png": draw_heat_map(tags),
        "confusion.csv": confusion_csv(tags),
        "tags.csv": tags_csv(tags),
    }
    for name, content in contents.items():
        with write_atomically(target / name) as stream:
            stream.write(content)
    return target / "report.html"
