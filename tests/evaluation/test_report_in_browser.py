"""The report's page in headless Chromium."""

import re
import shutil
import subprocess

import numpy as np
import pytest

import tagger
from tagger.evaluation.report.page import render_page
from tagger.sentences import Sentence

pytestmark = pytest.mark.browser

PAPER = {"width": 680, "height": 960}  # A4 within its margins
QUIET = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
]
PHONE = {"width": 390, "height": 844}


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    names = ("chromium", "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    assert path, f"these tests need one of {names} on PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture
def show(browser, tmp_path):
    """Open a result's page offline, and check at the end that it loaded nothing else."""
    page = browser.new_page(offline=True)
    errors, requests = [], []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("request", lambda request: requests.append(request.url))

    def open_report(result):
        (tmp_path / "report.html").write_text(render_page(result, "Report", {}), encoding="utf-8")
        page.goto((tmp_path / "report.html").as_uri())
        return page

    yield open_report
    page.close()
    assert (errors, set(requests)) == ([], {(tmp_path / "report.html").as_uri()})


def listed(page, selector):
    return page.locator(selector).all_inner_texts()


def test_a_cell_shows_its_sentences(show, weak_model, sample_corpus):
    result = tagger.evaluate(weak_model, sample_corpus)
    gold, predicted, count = result.top_confusions()[3]
    page = show(result)
    page.select_option("#size", label="all tags")
    page.get_by_label(f"{gold} tagged as {predicted}: {count}", exact=True).click()

    assert page.inner_text("#examples h4") == f"{gold} tagged as {predicted}"
    tagged = weak_model.tag_sents([word for word, _ in sentence] for sentence in sample_corpus)
    assert page.locator("#examples mark").all_inner_texts() == [
        word
        for sentence, output in zip(sample_corpus, tagged, strict=True)
        for (word, tag), (_, given) in zip(sentence, output, strict=True)
        if (tag, given) == (gold, predicted)
    ]


def test_the_tag_table_sorts_by_number(show, half_model, sample_corpus):
    result = tagger.evaluate(half_model, sample_corpus)
    page = show(result)
    for descending in (True, False):
        page.locator("#tags th", has_text="F1").click()
        tags = page.locator("#tags td:first-child").all_inner_texts()
        scores = [result.per_tag[tag].f1 for tag in tags if result.per_tag[tag].support]
        assert scores == sorted(scores, reverse=descending)


def test_markup_in_the_corpus_is_shown_and_not_run(show, awkward_result):
    page = show(awkward_result)
    shown = set()
    for cell in page.locator("#matrix button").all():
        cell.click()
        shown.add(page.inner_text("#examples mark"))
    assert shown == set(awkward_result.text.vocabulary)
    assert page.locator("#matrix tbody th").all_inner_texts() == list(awkward_result.tags)
    assert page.evaluate("window.ran") is None


def test_any_of_300_tags_can_be_found(show, many_tags_result):
    page = show(many_tags_result)
    assert page.locator("#matrix tbody tr").count() == 25
    page.fill("#search", "t140")
    assert page.locator("#matrix tbody th").all_inner_texts() == ["T139", "T140", "T141"]
    page.fill("#search", "t999")
    assert page.inner_text("#examples") == "There is no such tag: t999"


def test_a_search_opens_that_tags_errors_alone(show, weak_model, sample_corpus):
    result = tagger.evaluate(weak_model, sample_corpus)
    page = show(result)
    for tag in result.tags:
        page.fill("#search", tag.lower())
        own = [row for row in result.top_confusions(1000) if tag in row[:2]]
        assert listed(page, "#worst button") == [f"{n} {a} → {b}" for a, b, n in own[:12]]
        opened = (
            f"{own[0].gold} tagged as {own[0].predicted}" if own else "There are no errors with"
        )
        assert page.inner_text("#examples").startswith(opened)


def test_the_worst_confusions_are_ranked_and_open_their_sentences(show, weak_model, sample_corpus):
    result = tagger.evaluate(weak_model, sample_corpus)
    worst = result.top_confusions(12)
    page = show(result)
    assert listed(page, "#worst button") == [f"{n} {a} → {b}" for a, b, n in worst]
    page.locator("#worst button").nth(4).click()
    assert page.inner_text("#examples h4") == f"{worst[4].gold} tagged as {worst[4].predicted}"
    assert page.locator("#examples li").count() == worst[4].tokens


def test_arrow_keys_move_between_cells(show, awkward_result):
    page = show(awkward_result)
    page.locator("#worst button").last.focus()
    keys = ["Tab", "ArrowLeft", "ArrowUp", "ArrowRight", "ArrowDown", "ArrowDown", "ArrowLeft"]
    visited = []
    for key in keys:
        page.keyboard.press(key)
        cell = page.locator("#matrix td:focus-within")
        visited.append(cell.evaluate("cell => [cell.parentElement.rowIndex, cell.cellIndex]"))
    assert visited == [[1, 1], [1, 1], [1, 1], [1, 2], [2, 2], [3, 2], [3, 1]]

    gold, predicted, _ = awkward_result.top_confusions()[-1]
    row, column = (awkward_result.tags.index(tag) + 1 for tag in (gold, predicted))
    for key in ["ArrowDown"] * (row - 3) + ["ArrowRight"] * (column - 1):
        page.keyboard.press(key)
    assert page.inner_text("#examples h4") == f"{gold} tagged as {predicted}"


def test_a_comparison_has_a_verdict_and_sentences(show, half_model, weak_model, sample_corpus):
    comparison = tagger.compare(weak_model, half_model, sample_corpus)
    page = show(comparison)
    assert page.inner_text("#verdict h2") == "The baseline is better than the model."
    kinds = {"fixed": comparison.top_fixed(15), "introduced": comparison.top_introduced(15)}
    for name, confusions in kinds.items():
        assert listed(page, f"#{name} summary") == [f"{n} {a} → {b}" for a, b, n in confusions]
    page.locator("#introduced summary").nth(1).click()
    shown = page.locator("#introduced mark:visible")
    assert shown.count() == min(kinds["introduced"][1].tokens, 5)


def test_raw_text_keeps_cuts_apart_from_tags(show):
    title = Sentence([("the", "DT"), ("dog", "NN"), ("s", "POS"), ("bowl", "NN")])
    title.text = "the dogs bowl"
    gold = [title, [("the", "DT"), ("end", "NN")]]
    page = show(tagger.evaluate(tagger.train(gold * 5), gold, raw=True))
    cards = dict(zip(listed(page, ".card h3"), listed(page, ".card strong"), strict=True))
    assert (cards["WORD F1"], cards["SENTENCE F1"]) == ("72.73%", "0.00%")
    assert cards["WHOLE SENTENCES"] == "0.00%"
    assert listed(page, "#cuts summary") == ["1 dog | s → dogs", "1 sentence break → no break"]
    assert listed(page, "#cuts mark") == ["dog s", "bowl the"]
    assert "(missed)" not in page.inner_text("#confusions")


@pytest.fixture
def crowded_reports(half_model, weak_model, sample_corpus, many_tags_result, awkward_result):
    comparison = tagger.compare(half_model, weak_model, sample_corpus, raw=True)
    return [comparison, many_tags_result, awkward_result]


def test_a_phone_needs_no_sideways_scrolling(show, crowded_reports):
    for report in crowded_reports:
        page = show(report)
        page.set_viewport_size(PHONE)
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


def test_nothing_is_clipped_on_paper(show, crowded_reports):
    for report in crowded_reports:
        page = show(report)
        page.set_viewport_size(PAPER)
        page.emulate_media(media="screen")
        page.select_option("#size", index=min(1, page.locator("#size option").count() - 1))
        page.emulate_media(media="print")
        assert page.evaluate("document.documentElement.scrollWidth") == PAPER["width"]
        clipped = """parts => parts.filter(part => getComputedStyle(part).overflow !== "visible" &&
            (part.scrollWidth > part.clientWidth || part.scrollHeight > part.clientHeight + 1))"""
        assert page.locator("main *").evaluate_all(clipped) == []


def test_the_colours_follow_the_system_except_on_paper(show, awkward_result):
    page = show(awkward_result)

    def is_light(selector, colour):
        value = page.locator(selector).first.evaluate(f"part => getComputedStyle(part).{colour}")
        return int(re.search(r"\d+", value)[0]) > 128

    for scheme, light in (("light", True), ("dark", False)):
        page.emulate_media(color_scheme=scheme)
        parts = ("body", "section", "#matrix th", "#search", "code:not(#worst *)")
        assert [is_light(part, "backgroundColor") for part in parts] == [light] * len(parts)
        assert is_light("h1", "color") != light
    page.emulate_media(media="print")
    assert not is_light("h1", "color")


def in_view(page, selector):
    """Whether the whole of an element is in the window, once any scrolling has been done."""
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
    box, window = page.locator(selector).first.bounding_box(), page.viewport_size
    return (
        box["x"] >= 0
        and box["x"] + box["width"] <= window["width"]
        and -1 <= box["y"] <= window["height"] + 1 - box["height"]
    )


def test_features_are_ranked_by_their_totals(show, tmp_path):
    def corpus(name, bundles):
        rows = [f"1\tw\t_\tNOUN\t_\t{feats}\t_\t_\t_\t_\n\n" for feats in bundles]
        (tmp_path / name).write_text("".join(rows))
        return tagger.read_corpus(tmp_path / name)

    model = tagger.train(corpus("train.conllu", ["Case=Nom|Number=Sing"] * 30))
    cases = [f"Case={case}|Number=Sing" for case in ("Acc", "Dat", "Gen") * 2]
    page = show(
        tagger.evaluate(model, corpus("test.conllu", [*cases, *["Case=Nom|Number=Plur"] * 3]))
    )
    assert listed(page, "#feats summary")[0] == "3 Number=Plur → Number=Sing"
    rows = [row.split("\t")[:3] for row in listed(page, "#features tbody tr")]
    assert rows == [["Case", "6", "9"], ["Number", "3", "9"]]


def test_a_list_that_is_cut_short_says_so(show, many_tags_result, awkward_result):
    page = show(many_tags_result)
    assert page.inner_text("#worst-count") == "Showing the top 12 of 300 kinds of error."
    assert "Showing the top 50 of 300 words." in page.inner_text("section:has(#words)")
    assert "Showing the top" not in show(awkward_result).inner_text("main")

    tags = [f"T{index}" for index in range(20)]
    gold = [[(f"w{tag}", tag)] for tag in tags] * 30
    wrong = [[(f"w{tags[index - 1]}", tag)] for index, tag in enumerate(tags)] * 30
    page = show(tagger.compare(tagger.train(gold), tagger.train(wrong), gold))
    assert "Showing the top 15 of 20 kinds." in page.inner_text("#fixed")
    assert "Showing 5 of 30." in page.inner_text("#fixed details[open]")


def test_a_tag_with_no_tokens_has_no_recall_and_sorts_last(show):
    model = tagger.train([[("a", "A"), ("b", "B"), ("c", "C")]] * 30, unknown="uniform")
    page = show(tagger.evaluate(model, [[("a", "A"), ("b", "B"), ("c", "B")]]))
    for heading in ("Recall", "Recall", "F1", "F1"):
        page.locator("#tags th", has_text=heading).click()
        assert listed(page, "#tags tbody tr:last-child td")[:5] == ["C", "0", "0.00%", "n/a", "n/a"]


def test_a_search_finds_the_scores_and_a_tag_opens_its_errors(show, many_tags_result):
    page = show(many_tags_result)
    page.fill("#search", "t140")
    assert listed(page, "#found tbody td")[:5] == ["T140", "2", "33.33%", "50.00%", "40.00%"]
    assert listed(page, "#tags .found td:first-child") == ["T140"]
    page.locator("#tags").get_by_role("button", name="T201").click()
    assert page.input_value("#search") == "T201" and in_view(page, "#worst")
    assert listed(page, "#worst button") == ["7 T202 → T201", "6 T201 → T200"]
    page.fill("#search", "")
    assert page.is_hidden("#found")


def test_sorting_shows_the_top_of_the_table(show, many_tags_result):
    page = show(many_tags_result)
    page.locator("#tags tbody tr").last.scroll_into_view_if_needed()
    page.locator("#tags th", has_text="F1").click()
    assert in_view(page, "#tags tbody td")


def test_after_back_the_controls_agree_with_the_page(show, many_tags_result):
    page = show(many_tags_result)
    page.fill("#search", "T1")
    page.select_option("#size", index=1)
    page.goto("about:blank")
    page.go_back()
    assert page.locator("#matrix tbody tr").count() == int(page.input_value("#size"))
    assert page.is_visible("#found") == bool(page.input_value("#search"))


def test_on_a_phone_what_a_tap_opens_comes_into_view(show, crowded_reports):
    page = show(crowded_reports[1])
    page.set_viewport_size(PHONE)
    page.fill("#search", "T1")
    for button in ("#matrix button", "#worst button"):
        page.locator(button).first.click()
        assert in_view(page, "#examples")
    page.locator("#tags th").last.scroll_into_view_if_needed()
    page.locator("#tags tbody td:last-child").first.scroll_into_view_if_needed()
    assert page.evaluate("document.getElementById('tags').parentElement.scrollLeft") > 0
    assert in_view(page, "#tags tbody td")

    summary = show(crowded_reports[0]).locator("#fixed summary").last
    summary.evaluate("summary => summary.scrollIntoView({block: 'end'})")
    summary.click()
    assert in_view(page, "#fixed details[open]")


def test_on_paper_each_page_of_a_table_has_its_heading(show, many_tags_result):
    if not shutil.which("pdftotext"):
        pytest.skip("this test needs pdftotext, from Poppler")
    printed = show(many_tags_result).pdf(format="A4")
    text = subprocess.run(["pdftotext", "-", "-"], input=printed, capture_output=True, check=True)
    pages = [page for page in text.stdout.decode().split("\f") if page.count("%") > 30]
    assert len(pages) > 3 and all("Recall" in page for page in pages)


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_text_on_the_matrix_has_enough_contrast(show, scheme):
    tags = [f"T{index}" for index in range(24)]
    model = tagger.train([[(tag.lower(), tag)] for tag in tags] * 30, order=1, unknown="uniform")
    wrong = [[(tag.lower(), "T0")] * round(1.3**index) for index, tag in enumerate(tags)]
    page = show(tagger.evaluate(model, wrong))
    page.emulate_media(color_scheme=scheme)
    colours = """cells => cells.map(cell => ["color", "backgroundColor"].map(name => {
        const canvas = new OffscreenCanvas(1, 1).getContext("2d");
        canvas.fillStyle = getComputedStyle(cell)[name];
        canvas.fillRect(0, 0, 1, 1);
        return [...canvas.getImageData(0, 0, 1, 1).data].slice(0, 3);
    }))"""
    for search in ("", "T9"):
        page.fill("#search", search)
        pairs = np.array(page.locator("#matrix :is(td, th):not(:empty)").evaluate_all(colours))
        luminance = ((pairs / 255 + 0.055) / 1.055) ** 2.4 @ [0.2126, 0.7152, 0.0722] + 0.05
        assert (luminance.max(1) / luminance.min(1)).min() >= 4.5
