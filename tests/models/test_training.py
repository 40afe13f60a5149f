import pytest

import tagger
from tagger.document import MAX_TAGS

METHODS = [{}, {"order": 1}, {"smoothing": "laplace"}, {"unknown": "uniform"}, {"method": "crf"}]


@pytest.mark.parametrize("options", METHODS, ids=str)
@pytest.mark.parametrize(
    "corpus",
    [
        [[("one", "X")]],
        [[("the", "D"), ("cat", "N")]],
        [[("a", "X"), ("b", "X")], [], [("c", "X")]],
        [[("the", "D"), ("cat", "N"), ("sat", "V")]] * 60,
    ],
)
def test_the_smallest_corpora_train(options, corpus):
    model = tagger.train(iter(corpus), **options)
    words = [word for word, _ in corpus[0]]
    assert model.tag(words) == corpus[0]
    assert model.tag(["unseen"])[0][1] in model.tags()


@pytest.mark.parametrize("method", ["hmm", "crf"])
def test_the_same_data_gives_the_same_file(method, sample_corpus):
    first, second = (tagger.train(sample_corpus, method=method).to_bytes() for _ in range(2))
    assert first == second


def test_both_tag_sets_are_learnt_and_only_seen_pairs_are_given(model, sample_corpus, sentences):
    seen = {
        pair
        for sentence in sample_corpus
        for pair in zip(sentence.tagsets["xpos"], sentence.tagsets["upos"], strict=True)
    }
    scrambled = [words[::-1] for words in sentences]
    for xpos, upos in zip(model.predict(scrambled), model.predict(scrambled, "upos"), strict=True):
        assert set(zip(xpos, upos, strict=True)) <= seen


def test_a_plain_tag_that_is_empty_is_a_gap():
    corpus = [[("a", "DT"), ("cat", "NN"), ("runs", "VBZ")]] * 3 + [[("a", "DT"), ("dog", "_")]]
    model = tagger.train(corpus)
    assert model.tags() == ("DT", "NN", "VBZ")
    assert model.tag(["dog"]) == [("dog", "NN")]


def test_a_tag_set_can_be_picked(sample_corpus):
    model = tagger.train(sample_corpus, tagset="upos")
    assert model.tagsets == ("upos",)
    assert "NOUN" in model.tags()
    with pytest.raises(tagger.InputError, match="no 'xpos' tags, only upos"):
        model.predict([["a"]], tagset="xpos")


def test_corpora_that_share_one_tag_set_train_on_it(sample_corpus):
    model = tagger.train(sample_corpus, [[("Hi", "UH")]])
    assert model.tagsets == ("xpos",)
    assert [corpus["name"] for corpus in model.info["corpora"]] == [
        "sample.conllu",
        "given sentences",
    ]


@pytest.mark.parametrize(
    ("corpus", "options", "message"),
    [
        ([], {}, "no tagged words"),
        ([[]], {"method": "crf"}, "no tagged words"),
        ("treebank", {}, "read_corpus"),
        ([[("a", "X")], ["an", "ox"]], {}, "sentence 2: expected a list of"),
        ([("a", "X")], {}, "sentence 1"),
        ([[("a", "X"), "is"]], {}, "sentence 1"),
        ([[{"word": "a", "tag": "X"}]], {}, "sentence 1"),
        ([[("a", "X\n")]], {}, "line break"),
        ([[("a", "X")]], {"dev": [[("a", "Y")]]}, r"other tags \(Y\) than the training data \(X\)"),
        ([[("a", "Z:-")]], {"init": "bundled"}, "such as Z:-, but the model"),
        ([[("a", None)]], {}, "sentence 1"),
        ([[("a", "")]], {}, "empty tag"),
        ([[("a", "_")]], {}, "no tagged words"),
        ([[("X", f"w{n}")] for n in range(MAX_TAGS + 1)], {}, "comes before its tag"),
        ([[("a", "DT")]], {"tagset": "upos"}, "not every sentence has upos"),
        ([[("a", "X")]], {"method": "svm"}, "'hmm' or 'crf'"),
        ([[("a", "X")]], {"tagset": "UPOS"}, "Choose from xpos, upos"),
        ([[("a", "X")]], {"columns": "lemmas"}, "columns has 'lemmas'"),
        ([[("a", "X")]], {"order": 3}, "order is 3"),
        ([[("a", "X")]], {"alpha": float("nan")}, "alpha is nan"),
        ([[("a", "X")]], {"epochs": 3}, "epochs is an option of the method crf"),
        ([[("a", "X")]], {"method": "crf", "alpha": 2}, "alpha is an option of the method hmm"),
        ([[("a", "X")]], {"method": "crf", "epochs": 0}, "epochs is 0"),
        (tagger.Counts([[("a", "X")]]), {"method": "crf"}, "from counts"),
    ],
)
def test_bad_input_is_refused_with_advice(corpus, options, message):
    with pytest.raises(tagger.InputError, match=message):
        tagger.train(corpus, **options)


@pytest.mark.parametrize("method", ["hmm", "crf"])
def test_gaps_in_a_tag_column_are_filled_and_not_learnt(method, tmp_path):
    def sentence(*rows):
        lines = [f"{n}\t{row}\t_\t_\t_\t_\t_\n" for n, row in enumerate(rows, 1)]
        return "".join(line.replace(" ", "\t") for line in lines) + "\n"

    full = sentence("Ferries _ NOUN NNS", "sail _ VERB VBP", "with _ ADP IN", "crew _ NOUN NN")
    partial = sentence("Boats _ NOUN _", "wait _ VERB _", "in _ ADP _", "crew _ NOUN _")
    (tmp_path / "gaps.conllu").write_text(full * 3 + partial * 2)
    model = tagger.train(tagger.read_corpus(tmp_path / "gaps.conllu"), method=method)
    assert model.tags() == ("IN", "NN", "NNS", "VBP")
    assert model.predict([["Boats", "wait", "in", "crew"]]) == [["NNS", "VBP", "IN", "NN"]]
