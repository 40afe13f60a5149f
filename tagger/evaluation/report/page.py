"""The report as one web page that needs no other file."""

from collections.abc import Mapping

import jinja2
import numpy as np

from tagger.evaluation.report.examples import (
    common_words,
    error_cells,
    listed_errors,
    listed_mistakes,
)
from tagger.evaluation.scores.comparison import Comparison
from tagger.evaluation.scores.crossvalidation import CrossValidation
from tagger.evaluation.scores.result import Evaluation
from tagger.tagsets import meanings

Subject = Evaluation | Comparison | CrossValidation

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("tagger.evaluation.report", "."),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters["commas"] = "{:,}".format
_TEMPLATES.filters["percent"] = lambda share: "n/a" if share is None else f"{share:.2%}"
_TEMPLATES.filters["points"] = lambda share: f"{100 * share:+.2f}"
_TEMPLATES.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}


def render_page(subject: Subject, title: str, facts: Mapping[str, str]) -> str:
    """Return the HTML. The template escapes every string, and the script sets only text."""
    whole = main_result(subject)
    result = whole.without_missed()
    comparison = subject if isinstance(subject, Comparison) else None
    meaning = meanings(result.tags)
    return _TEMPLATES.get_template("page.html").render(
        title=title,
        facts=facts,
        whole=whole,
        result=result,
        raw=whole.raw,
        comparison=comparison,
        folds=subject if isinstance(subject, CrossValidation) else None,
        models={"Model": whole} | ({"Baseline": comparison.baseline} if comparison else {}),
        meanings=meaning,
        common_words=common_words(result),
        mistagged_words=len(np.unique(result.words[~result.right])),
        tag_numbers={tag: number for number, tag in enumerate(result.tags)},
        times_given=result.confusion.sum(0).tolist(),
        listed_errors=listed_errors,
        listed_mistakes=listed_mistakes,
        matrix={
            "tags": result.tags,
            "meanings": [meaning.get(tag, "") for tag in result.tags],
            "correct": result.confusion.diagonal().tolist(),
            "errorsPerTag": result.errors_per_tag.tolist(),
            "cells": error_cells(result),
        },
    )


def main_result(subject: Subject) -> Evaluation:
    """Return the one result that most of a report is about."""
    if isinstance(subject, Comparison):
        return subject.result
    return subject.pooled if isinstance(subject, CrossValidation) else subject
