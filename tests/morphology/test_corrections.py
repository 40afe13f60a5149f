"""Gaps, FEATS that are given, and continuing from an earlier model."""

import random
from pathlib import Path

import pytest

import tagger
from tagger.morphology import FeaturePredictor, Lemmatizer

RELEASED = Path(__file__).parents[1] / "storage" / "released" / "format-2" / "crf-full.tagger"
CORRECTED = "She/PRON/PRP/she hath/VERB/VBZ/have kine/NOUN/NNS/cow"


def agreement(found, wanted):
    return sum(map(str.__eq__, found, wanted)) / len(wanted)


def reloaded(part):
    return part.load(part.saved())


@pytest.mark.parametrize("name", ["feats", "lemma"])
def test_half_the_cells_of_a_column_may_be_gaps(invented, document, bare, name):
    whole, draw = document(invented), random.Random(0)
    cells = [draw.choice([value, "_"]) for value in whole.columns[name]]
    part = (FeaturePredictor if name == "feats" else Lemmatizer).train(
        [whole.with_columns({name: cells})]
    )
    found = part.predict(bare(whole) if name == "feats" else whole)
    pairs = list(zip(found, whole.columns[name], strict=True))
    if name == "lemma":
        pairs = [pair for pair in pairs if pair[1] != "_"]
    assert agreement(*zip(*pairs, strict=True)) > 0.99


def test_a_rare_feature_does_not_make_gaps_of_the_other_words(document, bare):
    sentences = ["to/ADP/_ not/PART/Polarity=Neg so/PART/_ so/PART/_"] * 50 + ["to/ADP/Typo=Yes"]
    corpus = document(sentences, ["upos", "feats"])
    found = FeaturePredictor.train([corpus]).predict(bare(corpus))
    assert found[:4] == ["_", "Polarity=Neg", "_", "_"]


@pytest.mark.parametrize("number", ["Sing", "Plur"])
@pytest.mark.parametrize("case", ["Case=Dat|", "", "Case=Unheard|"])
def test_given_features_guide_their_neighbours(document, number, case):
    draw = random.Random(0)
    nouns = {
        "".join(draw.choices("abdeiklmnu", k=6)): draw.choice(["Sing", "Plur"]) for _ in range(300)
    }
    rows = [f"big/ADJ/Number={n} {noun}/NOUN/Case=Dat|Number={n}" for noun, n in nouns.items()] * 3
    predictor = FeaturePredictor.train([document(rows, ["upos", "feats"])])
    asked = document([f"big/ADJ/_ tako/NOUN/{case}Number={number}"], ["upos", "feats"])
    assert predictor.predict(asked)[0] == f"Number={number}"


def test_corrected_features_stick_and_the_rest_are_kept(predictor, invented, document, bare):
    fix = document(
        ["po/ADP/_ bakori/NOUN/Animacy=Hum|Case=Voc|Number=Sing ha/INTJ/Polite=Form"],
        ["upos", "feats"],
    )
    before = predictor.saved().arrays["weights"].copy()
    continued = reloaded(predictor.continued([fix]))
    assert continued.predict(bare(fix)) == fix.columns["feats"]
    known = document([sentence for sentence in invented if "bakori" not in sentence])
    assert continued.predict(bare(known)) == predictor.predict(bare(known))
    assert (predictor.saved().arrays["weights"] == before).all()


def test_a_small_corpus_in_another_convention_does_not_overturn_the_model(invented, document, bare):
    other = document([each.replace("/ADJ/", "/ADJ/Degree=Pos|") for each in invented * 2])
    for copies, wanted in (10, "Number=Plur"), (0.5, "Degree=Pos|Number=Plur"):
        first = document((invented * 10)[: int(300 * copies)])
        continued = FeaturePredictor.train([first], epochs=3).continued([other])
        asked = document(["Bakes/VERB po/ADP hefy/ADJ fegori/NOUN"], ["upos"])
        assert continued.predict(asked)[2] == wanted


def test_corrected_lemmas_stick_and_the_rest_are_kept(lemmatizer, invented, document):
    known = document(invented)
    verb = f"{known.words[0]}/VERB/{known.columns['feats'][0]}"
    fix = document([f"{verb}/go kine/NOUN/Case=Dat|Number=Plur/cow"])
    continued = reloaded(lemmatizer.continued([fix]))
    assert continued.predict(fix) == ["go", "cow"]
    assert continued.predict(document(["kine/NOUN/Case=Gen|Number=Plur/_"])) == ["cow"]
    changed = zip(known.words, continued.predict(known), lemmatizer.predict(known), strict=True)
    assert {word for word, new, old in changed if new != old} == {known.words[0]}
    assert continued.predict(document(["fegori/NOUN/Case=Dat|Number=Plur/_"])) == ["fego"]


def test_a_correction_without_features_replaces_a_lemma_that_had_them(
    lemmatizer, invented, document
):
    known = document(invented[:1])
    continued = lemmatizer.continued([document([f"{known.words[0]}/VERB/_/go"])])
    assert continued.predict(known)[0] == "go"


def test_a_continued_lemmatizer_learns_new_edits(lemmatizer, document):
    fix = document([f"{stem}ing/VERB/Polarity=Pos/{stem}en" for stem in ("walk", "sing", "help")])
    asked = document(["jumping/VERB/Polarity=Pos/_"])
    assert lemmatizer.continued([fix] * 2).predict(asked) == ["jumpen"]


def test_a_correction_outranks_the_lexicon_and_mends_a_homograph(document):
    corpus = ["it/PRON/_/it 's/AUX/_/be late/ADJ/_/late"] * 9
    corpus += ["it/PRON/_/it 's/AUX/_/have been/AUX/_/be"] * 4
    lemmatizer = Lemmatizer.train([document(corpus)], [("data", "NOUN", "datum")])
    fix = document(["data/NOUN/Number=Sing/data 's/AUX/_/have got/ADJ/_/get"])
    continued = reloaded(lemmatizer.continued([fix]))
    assert continued.predict(fix) == ["data", "have", "get"]
    assert continued.predict(document(["data/NOUN/Number=Plur/_"])) == ["data"]
    assert continued.predict(document(corpus)) == document(corpus).columns["lemma"]


def test_a_corpus_with_nothing_to_teach_changes_nothing(predictor, lemmatizer, document):
    for part in predictor, lemmatizer:
        assert part.continued([]) is part
        assert part.continued([document(["a/NOUN/_/_"])]) is part


@pytest.mark.parametrize("columns", [None, ["lemma"]])
def test_the_bundled_model_learns_a_lemma_and_forgets_none(tmp_path, columns):
    rows = [word.split("/") for word in CORRECTED.split()]
    lines = [
        f"{n}\t{w}\t{lemma}\t{u}\t{x}" + "\t_" * 5 for n, (w, u, x, lemma) in enumerate(rows, 1)
    ]
    (tmp_path / "fix.conllu").write_text("\n".join(lines) + "\n\n", encoding="utf-8")
    corpus = tagger.read_corpus(tmp_path / "fix.conllu")
    model = tagger.train(corpus, init=tagger.load(), columns=columns)
    [tokens] = model.tag_text("The children fed the kine.")
    assert [token.lemma for token in tokens] == ["the", "child", "feed", "the", "cow", "."]
    assert tokens[1].feats == "Number=Plur"


def test_a_released_model_continues(document):
    model = tagger.load(RELEASED)
    columns = [*model.tagsets, "feats", "lemma"]
    tags = "/".join(model.labels.rows()[0])
    fix = document([f"kine/{tags}/Number=Ptan/cow"], columns)
    assert model.lemmatizer.continued([fix], None).predict(fix) == ["cow"]
    bare = fix.replace(columns=fix.tagsets)
    assert model.features.continued([fix], None).predict(bare) == ["Number=Ptan"]


def test_one_correction_changes_the_features_of_a_word_that_the_model_knows_well(document, bare):
    columns = ["upos", "xpos", "feats"]
    fix = document(["people/NOUN/NNS/Number=Coll left/VERB/VBD/_"], columns)
    continued = tagger.load().features.continued([fix], None)
    asked = document(["for/ADP/IN/_ people/NOUN/NNS/_ and/CCONJ/CC/_ dogs/NOUN/NNS/_"], columns)
    assert continued.predict(bare(asked))[1::2] == ["Number=Coll", "Number=Plur"]
