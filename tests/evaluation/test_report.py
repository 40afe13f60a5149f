"""The report's files, without a browser."""

import csv
import io
import re

import numpy as np
import pytest
from matplotlib.image import imread

import tagger
from tagger.evaluation.report import examples, heat_map, spreadsheets
from tagger.evaluation.report.page import render_page
from tagger.evaluation.snippets import CONTEXT_WORDS
from tagger.tagsets import meanings


def rows_of(data):
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"))))


def test_the_files_hold_the_result(half_model, weak_model, sample_corpus, tmp_path):
    comparison = tagger.compare(half_model, weak_model, sample_corpus, probabilities=True)
    result, folder = comparison.result, tmp_path / "new" / "report"
    page = tagger.write_report(comparison, folder, facts={"Corpus": "our sample"}).read_text(
        "utf-8"
    )
    shares = [result.accuracy, *result.interval, result.calibration.error]
    for text in ("our sample", "plural noun", f"{comparison.fixed} fixed"):
        assert text in page
    assert all(f"{share:.2%}" in page for share in shares)
    assert not re.search(r"\b(src|href)=|url\(|@import|https?:", page)

    header, *rows = rows_of((folder / "confusion.csv").read_bytes())
    assert header[1:] == [row[0] for row in rows]
    assert [[int(cell) for cell in row[1:]] for row in rows] == result.confusion.tolist()
    nouns = next(row for row in rows_of((folder / "tags.csv").read_bytes()) if row[0] == "NN")
    assert tuple(map(float, nouns[1:5])) == result.per_tag["NN"]


def test_a_file_is_not_replaced_by_the_folder(awkward_result, tmp_path):
    (tmp_path / "notes").write_text("mine")
    with pytest.raises(tagger.InputError, match="is a file"):
        tagger.write_report(awkward_result, tmp_path / "notes")


def test_corpus_text_is_not_markup(awkward_result):
    page = render_page(awkward_result, "<u>", {"<u>": "<u>"})
    assert page.count("<script") == page.count("</script>") == 2
    assert not re.search("<img|<u>|<bdi><b>", page)


def test_tags_are_not_formulas(awkward_result):
    expected = ["$", "$\\frac$", "'-LRB-", "<b>", "'=1+1", "'@名詞", "PRP$"]
    header, *rows = rows_of(spreadsheets.confusion_csv(awkward_result))
    assert header[1:] == [row[0] for row in rows] == expected
    assert [row[0] for row in rows_of(spreadsheets.tags_csv(awkward_result))[1:]] == expected


@pytest.mark.filterwarnings("error::UserWarning")
def test_the_heat_map_colours_errors_and_not_the_diagonal(awkward_result):
    """Its tags would also stop matplotlib, if they were read as mathematics."""
    model = tagger.train([[("a", "A"), ("b", "B")]], unknown="uniform")
    perfect = tagger.evaluate(model, [[("a", "A"), ("b", "B")]])

    def coloured_share(result):
        pixels = imread(io.BytesIO(heat_map.draw_heat_map(result)))
        return np.mean(pixels[..., 0] - pixels[..., 2] > 0.1)

    assert coloured_share(perfect) < 0.02 < 0.05 < coloured_share(awkward_result)


def test_every_kind_of_error_keeps_an_example_within_the_budget(many_tags_result, monkeypatch):
    monkeypatch.setattr(examples, "BUDGET", 600)
    cells = examples.error_cells(many_tags_result)
    assert sum(cell.tokens for cell in cells) == many_tags_result.tokens - many_tags_result.correct
    assert len(cells) == 300 < sum(len(cell.examples) for cell in cells) <= 600
    for cell in cells:
        assert cell.examples[0].word == f"w{many_tags_result.tags[cell.predicted]}"


def test_an_example_is_a_window_on_its_own_sentence():
    model = tagger.train([[("a", "A"), ("b", "B")]] * 30, unknown="uniform")
    long = [("a", "A")] * 50 + [("b", "A"), ("a", "A")]
    [cell] = examples.error_cells(tagger.evaluate(model, [[("b", "B")], long, [("b", "B")]]))
    assert cell.examples == [("… " + " ".join("a" * CONTEXT_WORDS), "b", "a", True)]


def test_meanings_are_given_only_for_a_known_tag_set():
    assert meanings(["NOUN", "SYM"]) == {"NOUN": "common noun", "SYM": "symbol"}
    assert meanings(["NN", "NR", "VV", "AD", "DEC"]) == {}
