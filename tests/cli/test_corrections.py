"""The whole loop: tag, correct a little, and train again."""

import csv

import pytest
from click.testing import CliRunner

import tagger
from tagger.cli import main

EVERY_COLUMN = "form,lemma,upos,feats"


def conllu(*sentences):
    """Each sentence is words between commas, and each word is its first columns between spaces."""
    blocks = []
    for sentence in sentences:
        words = [word.split() for word in sentence.split(",")]
        rows = [[str(at), *word, *"_" * (9 - len(word))] for at, word in enumerate(words, 1)]
        blocks.append("".join("\t".join(row) + "\n" for row in rows) + "\n")
    return "".join(blocks)


def rows_of(text):
    return [line.split("\t")[1:6] for line in text.splitlines() if line[:1].isdigit()]


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*arguments, stdin=None):
        outcome = CliRunner().invoke(main, list(map(str, arguments)), input=stdin)
        assert outcome.exit_code == 0, outcome.output
        return outcome.stdout

    return run


@pytest.fixture(scope="module")
def french(need_data, tmp_path_factory):
    """A folder with a small French model, and a text that it has not seen."""
    corpus = tagger.read_corpus(need_data("fr_sequoia"), split="dev")
    folder = tmp_path_factory.mktemp("french")
    tagger.train(corpus[:300], method="crf").save(folder / "model")
    paragraphs = (" ".join(one.text for one in corpus[at : at + 3]) for at in range(300, 360, 3))
    (folder / "text.txt").write_text("\n\n".join(paragraphs), "utf-8")
    return folder


@pytest.mark.parametrize(
    ("text", "feats"),
    [
        (
            "form\tlemma\tPOS\tmorph\nthe\tthe\tDET\t_\ncats\tcat\tNOUN\tNumber=Plur\n"
            "slept\tsleep\tVERB\tTense=Past\n",
            "Tense=Past",
        ),
        ("the\tDT\tthe\ncats\tNNS\tcat\nslept\tVVD\tsleep\n", None),
    ],
    ids=["table", "treetagger"],
)
def test_a_table_teaches_lemmas_and_features(run, tmp_path, text, feats):
    (tmp_path / "table.tsv").write_text(text)
    run("train", "table.tsv", "-o", "model")
    ((*_, slept),) = tagger.load("model").tag_text("the cats slept")
    assert (slept.lemma, slept.feats) == ("sleep", feats)


@pytest.mark.parametrize("suffix", ["csv", "vrt", "jsonl"])
def test_our_own_output_teaches_lemmas_features_and_multiword_tokens(run, french, suffix):
    options = ["-m", french / "model", "--columns", EVERY_COLUMN, "-o", f"tagged.{suffix}"]
    run("tag", french / "text.txt", *options)
    run("train", f"tagged.{suffix}", "-o", "model")
    ((_, are, au, *_),) = tagger.load("model").tag_text("Ils sont au marché.")
    assert (are.lemma, "Number=Plur" in are.feats) == ("être", True)
    assert (au.text, au.upos, au.lemma) == ("au", "ADP+DET", "à+le")


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("language", ["French", "English"])
def test_our_csv_from_a_spreadsheet_trains_the_model_that_its_conllu_does(
    run, request, samples, language, separator
):
    given, columns = [samples / "sample.txt"], f"{EVERY_COLUMN},xpos"
    if language == "French":
        folder = request.getfixturevalue("french")
        given, columns = [folder / "text.txt", "-m", folder / "model"], EVERY_COLUMN
    run("tag", *given, "-o", "tagged.conllu")
    rows = csv.reader(run("tag", *given, "--format", "csv", "--columns", columns).splitlines())
    with open("saved.txt", "w", encoding="utf-8-sig", newline="") as file:  # noqa: PTH123
        csv.writer(file, delimiter=separator).writerows([*rows, [""] * 6])

    def trained_on(name):
        corpus = tagger.open_corpus(name)
        corpus.name = "corpus"
        return tagger.train(corpus, method="crf").to_bytes()

    assert trained_on("saved.txt") == trained_on("tagged.conllu")


@pytest.mark.parametrize("options", [[], ["--columns", "lemma"]])
def test_continuing_learns_a_corrected_lemma_and_forgets_no_other(run, tmp_path, options):
    (tmp_path / "adapt.conllu").write_text(
        conllu("She she PRON PRP, hath have VERB VBZ, kine cow NOUN NNS")
    )
    run("train", "adapt.conllu", "--init", "bundled", "-o", "model", *options)
    (tokens,) = tagger.load("model").tag_text("The children saw kine.")
    assert [token.lemma for token in tokens] == ["the", "child", "see", "cow", "."]


def test_lemmas_and_features_follow_the_tags_that_stay(run):
    given = conllu("rose _ VERB VBD", "rose _ NOUN NN", "leaves _ VERB VBZ")
    rows = rows_of(run("tag", "--input", "conllu", "--columns", "lemma,feats", stdin=given))
    assert [row[1:4] for row in rows] == [
        ["rise", "VERB", "VBD"],
        ["rose", "NOUN", "NN"],
        ["leave", "VERB", "VBZ"],
    ]
    assert "Tense=Past" in rows[0][4] and rows[1][4] == "Number=Sing"


def test_a_row_agrees_with_itself_and_has_its_gaps_filled(run):
    given = conllu("Dogs, bark bark _ _ Number=Sing, .")
    dogs, bark, _ = rows_of(run("tag", "--input", "conllu", stdin=given))
    assert dogs == ["Dogs", "dog", "NOUN", "NNS", "Number=Plur"]
    assert bark[1:4] == ["bark", "VERB", "VBP"] and "Number=Sing" not in bark[4]


@pytest.mark.parametrize("method", ["hmm", "crf"])
def test_a_partly_annotated_corpus_teaches_what_it_has(run, tmp_path, method):
    (tmp_path / "partly.conllu").write_text(conllu("Gallia Gallia PROPN, est sum AUX", "Roma"))
    run("train", "partly.conllu", "--method", method, "-o", "model")
    model = tagger.load("model")
    ((gallia, est),) = model.annotate([["Gallia", "est"]])
    assert (gallia.tag, est.tag, est.lemma) == ("PROPN", "AUX", "sum")
    assert model.tags() == ("AUX", "PROPN")


def test_a_given_token_may_be_two_words(run, french):
    tagged = run("tag", "-m", french / "model", "--input", "tokens", stdin="Il va au marché .\n")
    assert tagged.split()[2] == "au/ADP+DET" and len(tagged.split()) == 5


@pytest.mark.parametrize("method", ["hmm", "crf"])
def test_a_word_that_is_corrected_in_the_review_comes_out_corrected(run, french, tmp_path, method):
    start = french / "model"
    if method == "hmm":
        run("tag", french / "text.txt", "-m", start, "-o", "tagged.conllu")
        run("train", "tagged.conllu", "-o", start := "start")
    (tmp_path / "new.txt").write_text("Tu veux du pain.", "utf-8")
    rows = list(
        csv.DictReader(
            run("tag", "new.txt", "-m", start, "--review", 1, "--format", "csv").splitlines()
        )
    )
    rows[1] |= {"lemma": "vouloir", "upos": "VERB", "feats": ""}
    with (tmp_path / "corrected.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=";").writerows([rows[0], *(row.values() for row in rows)])
    run("train", "corrected.csv", "--init", start, "-o", "model")
    ((_, veux, du, *_),) = tagger.load("model").tag_text("Tu veux du pain.")
    assert (veux.upos, veux.lemma, du.upos) == ("VERB", "vouloir", rows[2]["upos"])


def test_continuing_on_a_table_without_lemmas_learns_no_joined_tag(run, french):
    run("tag", french / "text.txt", "-m", french / "model", "-o", "tagged.csv")
    run("train", "tagged.csv", "--init", french / "model", "-o", "model")
    assert tagger.load("model").tags() == tagger.load(french / "model").tags()


def test_continuing_on_a_second_treebank_is_as_good_as_training_on_both(need_data):
    folder = need_data("fr_sequoia")
    first, dev = (tagger.read_corpus(folder, split=split) for split in ("train", "dev"))
    second = tagger.read_corpus(need_data("ud-dev") / "fr_gsd.conllu.gz")
    start = tagger.train(first, method="crf")
    continued = tagger.train(second[:300], init=start)
    afresh = tagger.train(first, second[:300], method="crf")

    def scores(model, gold):
        raw = tagger.evaluate(model, gold, raw=True).raw
        return {name: 100 * matches.f1 for name, matches in raw.scores.items()}

    for gold, other, margin in (second[300:], afresh, 0.3), (dev, start, 0.5):
        ours, theirs = scores(continued, gold), scores(other, gold)
        assert {
            name: theirs[name] - ours[name] for name in ours if ours[name] < theirs[name] - margin
        } == {}


def test_continuing_an_hmm_on_lemmas_alone_leaves_its_tags_as_they_were(tmp_path, sample_corpus):
    (tmp_path / "lemmas.csv").write_text("form,lemma\nkine,cow\nhath,have\n")
    before = tagger.train(sample_corpus, method="hmm")
    after = tagger.train(tagger.read_corpus(tmp_path / "lemmas.csv"), init=before)
    assert after.scorer.tables.tag_counts().tolist() == before.scorer.tables.tag_counts().tolist()
    (tokens,) = after.annotate([["kine", "hath"]])
    assert [token.lemma for token in tokens] == ["cow", "have"]
