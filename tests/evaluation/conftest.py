"""Results that are hard to show."""

import pytest

import tagger


@pytest.fixture(scope="session")
def awkward_result():
    """Words and tags that a browser, a spreadsheet or a plot would take for instructions."""
    words = [
        "</script><script>window.ran=1</script>",
        "<img src=x onerror=window.ran=1>",
        "{{7*7}}",
    ]
    tags = ["=1+1", "$", "PRP$", "$\\frac$", "<b>", "-LRB-", "@名詞"]
    pairs = [(f"{words[index % 3]}{index}", tag) for index, tag in enumerate(tags)]
    model = tagger.train([pairs] * 30, unknown="uniform")
    shifted = [(word, tags[index - 1]) for index, (word, _) in enumerate(pairs)]
    return tagger.evaluate(model, [pairs, shifted], probabilities=True)


@pytest.fixture(scope="session")
def many_tags_result():
    """300 tags, each mistaken for its neighbour a few times."""
    tags = [f"T{index:03}" for index in range(300)]
    model = tagger.train([[(f"w{tag}", tag)] for tag in tags] * 30, order=1, unknown="uniform")
    right = [[(f"w{tag}", tag)] for tag in tags]
    wrong = [[(f"w{tags[index - 1]}", tag)] * (1 + index % 7) for index, tag in enumerate(tags)]
    return tagger.evaluate(model, right + wrong)
