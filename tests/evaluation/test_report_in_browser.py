"""The report's page in headless Chromium."""

import shutil

import pytest

import tagger

pytestmark = pytest.mark.browser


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
    assert (errors, len(requests)) == ([], 1)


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
    assert shown == set(awkward_result.vocabulary)
    assert page.locator("#matrix tbody th").all_inner_texts() == list(awkward_result.tags)
    assert page.evaluate("window.ran") is None


def test_any_of_300_tags_can_be_found(show, many_tags_result):
    page = show(many_tags_result)
    assert page.locator("#matrix tbody tr").count() == 25
    page.fill("#search", "t140")
    assert page.locator("#matrix tbody th").all_inner_texts() == ["T139", "T140", "T141"]
    page.fill("#search", "no such tag")
    assert page.inner_text("#examples") == "There are no errors to show."
