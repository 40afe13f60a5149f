"""The report as one web page that needs no other file."""

from collections.abc import Mapping

import jinja2

from tagger.evaluation.comparison import Comparison
from tagger.evaluation.report.examples import common_words, error_cells
from tagger.evaluation.result import Evaluation
from tagger.tagsets import meanings

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("tagger.evaluation.report", "."),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters["commas"] = "{:,}".format
_TEMPLATES.filters["percent"] = lambda share: "n/a" if share is None else f"{share:.2%}"
_TEMPLATES.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}


def render_page(
    result: Evaluation, comparison: Comparison | None, title: str, facts: Mapping[str, str]
) -> str:
    """Return the HTML. The template escapes every string, and the script sets only text."""
    meaning = meanings(result.tags)
    return _TEMPLATES.get_template("page.html").render(
        title=title,
        facts=facts,
        result=result,
        comparison=comparison,
        meanings=meaning,
        common_words=common_words(result),
        matrix={
            "tags": result.tags,
            "meanings": [meaning.get(tag, "") for tag in result.tags],
            "correct": result.confusion.diagonal().tolist(),
            "errorsPerTag": result.errors_per_tag.tolist(),
            "cells": error_cells(result),
        },
    )
