"""The report's page in headless Chromium."""

import re
import shutil

import pytest

import tagger
from tagger.sentences import Sentence

pytestmark = pytest.mark.browser

PAPER = {"width": 680, "height": 960}  # A4 within its margins
PHONE = {"width": 390, "height": 844}


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    names = ("chromium", "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    assert path, f"these tests need one of {names} on PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def show(browser, tmp_path):
    """Open a result's page offline, and check at the end that it loaded nothing else."""
    page = browser.new_page(offline=True)
    errors, requests = [], []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("request", lambda request: requests.append(request.url))

    def open_report(result):
        page.goto(tagger.write_report(result, tmp_path).as_uri())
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
        expected = sorted((score.f1 for score in result.per_tag.values()), reverse=descending)
        assert [result.per_tag[tag].f1 for tag in tags] == expected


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
