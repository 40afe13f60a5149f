import itertools
import tracemalloc

import numpy as np
import pytest

import tagger
from tagger.document import Document

TINY = [
    [("dogs", "N"), ("bark", "V")],
    [("dogs", "N"), ("chase", "V"), ("cats", "N")],
    [("bark", "N")],
]


def transitions(model, *history):
    scores = model.scorer.transitions
    return np.exp([scores.score(*history, state) for state in range(scores.size + 1)])


def emissions(model, words):
    return np.exp(model.trellis(Document(words, [0, len(words)])).arrays().scores).reshape(
        len(words), -1
    )


@pytest.mark.parametrize("alpha", [1, 0.5])
def test_laplace_is_the_textbook_model(alpha):
    options = {} if alpha == 1 else {"alpha": alpha}
    model = tagger.train(TINY, smoothing="laplace", unknown="uniform", **options)
    a = alpha
    # N occurs 4 times and V twice. After a tag come N, V or the end; there are 4 words.
    n, v, start = (transitions(model, state) for state in range(3))
    assert n == pytest.approx(np.array([0 + a, 2 + a, 2 + a]) / (4 + 3 * a))
    assert v == pytest.approx(np.array([1 + a, 0 + a, 1 + a]) / (2 + 3 * a))
    assert start[:2] == pytest.approx(np.array([3 + a, 0 + a]) / (3 + 2 * a))
    counts = np.array([[2, 0], [1, 1], [0, 0]])
    expected = (counts + a) / (np.array([4, 2]) + 4 * a)
    assert emissions(model, ["dogs", "bark", "unseen"]) == pytest.approx(expected)


def test_laplace_of_order_2_counts_trigrams():
    model = tagger.train(TINY, smoothing="laplace", unknown="uniform", order=2)
    assert transitions(model, 0, 1) == pytest.approx(
        np.array([2, 1, 2]) / 5
    )  # N V, then N or the end
    assert transitions(model, 1, 1) == pytest.approx([1 / 3] * 3)  # V V was never seen


def test_backoff_rows_are_distributions(models):
    size = len(models["hmm"].labels)
    for a, b in itertools.product(range(size + 1), range(size)):
        row = transitions(models["hmm"], a, b)
        assert row.sum() == pytest.approx(1)
        assert (row > 0).all()


def test_order_2_sees_two_tags_back():
    corpus = [[("a", "A"), ("m", "M"), ("x", "P")], [("b", "B"), ("m", "M"), ("x", "Q")]] * 9
    words = [["a", "m", "x"], ["b", "m", "x"]]
    assert [tags[-1] for tags in tagger.train(corpus).predict(words)] == ["P", "Q"]
    assert [tags[-1] for tags in tagger.train(corpus, order=1).predict(words)] == ["P", "P"]


@pytest.mark.parametrize("method", ["hmm", "crf"])
@pytest.mark.parametrize(
    ("letters", "endings"),
    [
        ("bdfgklmnpr", ("ing", "ness")),
        ("бвгджзклмн", ("ать", "ость")),
        ("कखगघचछजझटठ", ("ना", "पन")),
    ],
)
def test_unknown_words_are_judged_by_their_endings_in_any_script(method, letters, endings):
    stems = [a + b + a for a in letters for b in letters]
    corpus = [
        [(stem + ending, tag)] for stem in stems for ending, tag in zip(endings, "VN", strict=True)
    ]
    model = tagger.train(corpus, method=method)
    unseen = [[letters[:5] + ending] for ending in endings]
    assert not model.knows(unseen[0][0])
    assert model.predict(unseen) == [["V"], ["N"]]


def test_counts_of_parts_add_up_to_the_same_model(sample_corpus):
    parts = [tagger.Counts(sample_corpus[start::3]) for start in (2, 0, 1)]
    assert (
        tagger.train(sum(parts)).to_bytes()
        == tagger.train(list(sample_corpus), columns=()).to_bytes()
    )


def test_the_penn_sample(need_corpus):
    train, dev = need_corpus("treebank:train"), need_corpus("treebank:dev")
    model = tagger.train(train)
    result = tagger.evaluate(model, dev)
    assert result.accuracy > 0.963
    assert result.unknown_accuracy > 0.87
    [tokens] = model.tag_text("He said (twice) “no” to 1/2 of the 'new' plan.")
    tags = [token.tag for token in tokens if not token.text[0].isalpha()]
    assert tags == ["-LRB-", "-RRB-", "``", "''", "CD", "``", "''", "."]
    [tokens] = model.tag_text("It rose [sharply] to €5.")
    assert [tokens[at].tag for at in (2, 4, 6, 7)] == ["-LRB-", "-RRB-", "$", "CD"]


def test_a_words_other_case_is_strong_evidence(need_corpus):
    model = tagger.train(need_corpus("treebank:train"))
    for text, tag in {
        '" Are you going all the way ?': "VBP",
        "Bring a warm coat .": "VB",
        "Were they late ?": "VBD",
        "Unless it rains , we sail .": "IN",
        "THEY SAID SO .": "PRP",
    }.items():
        assert next(found for word, found in model.tag(text.split()) if word != '"') == tag


def test_memory_follows_the_tag_pairs_that_were_seen():
    """All triples of these tags would take 8 GB, and a row for each seen pair 240 MB."""
    tags = np.random.default_rng(0).integers(1000, size=(3000, 10))
    corpus = [[(f"w{tag}", f"T{tag}") for tag in row] for row in tags]
    tracemalloc.start()
    model = tagger.train(corpus, unknown="uniform")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 100 << 20
    assert model.tag([word for word, _ in corpus[0]]) == corpus[0]
