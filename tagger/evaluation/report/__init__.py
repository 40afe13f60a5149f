"""A report to send to a colleague: a web page, a heat map and tables for a spreadsheet."""

from collections.abc import Mapping
from pathlib import Path

from tagger.errors import InputError
from tagger.evaluation.comparison import Comparison
from tagger.evaluation.report.heat_map import draw_heat_map
from tagger.evaluation.report.page import render_page
from tagger.evaluation.report.spreadsheets import confusion_csv, tags_csv
from tagger.evaluation.result import Evaluation
from tagger.files import PathLike, write_atomically


def write_report(
    result: Evaluation | Comparison,
    folder: PathLike,
    *,
    title: str = "Part-of-speech tagging",
    facts: Mapping[str, str] | None = None,
) -> Path:
    """Write report.html, confusion.png, confusion.csv and tags.csv, and return the page's path.

    `facts` are shown under the title, as in {"Corpus": "treebank", "Split": "test"}.
    """
    target = Path(folder)
    if target.exists() and not target.is_dir():
        raise InputError(f"{target} is a file. Name a folder for the report.")
    comparison = None
    if isinstance(result, Comparison):
        comparison, result = result, result.result
    page = render_page(result, comparison, title, facts or {})
    contents = {
        "report.html": page.encode(errors="backslashreplace"),
        "confusion.png": draw_heat_map(result),
        "confusion.csv": confusion_csv(result),
        "tags.csv": tags_csv(result),
    }
    for name, content in contents.items():
        with write_atomically(target / name) as stream:
            stream.write(content)
    return target / "report.html"
