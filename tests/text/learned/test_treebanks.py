"""Real treebanks: cases reported against other tools, their neighbours, and floors."""

import json
from pathlib import Path

import pytest

import tagger
from tagger.words.spelling import respell

LINES = (Path(__file__).parents[2] / "real-text-cases.jsonl").read_text(encoding="utf-8")
CASES = [case for case in map(json.loads, LINES.splitlines()) if "model" in case]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["group"])
def test_faults_reported_against_other_tools(treebank, sentences_of, case):
    tokenizer, text = treebank(case["model"]), case["text"]
    found = (
        tokenizer.split(text).words if case["kind"] == "tokens" else sentences_of(tokenizer, text)
    )
    assert found == case["expect"]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("fr_sequoia", "Il vit au 3 bd. Voltaire avec le Pr. Durand."),
        ("fr_sequoia", "Voir chap. 3, éd. Gallimard."),
        ("fr_sequoia", "Elle a un sac. |Morel en a deux."),
        ("fr_sequoia", "Il pèse 80 kg. |Morel pèse moins."),
        ("de_gsd", "Es ist ihr 100. Geburtstag."),
        ("de_gsd", "Vom 1.1. bis zum 31.12. ist es zu."),
        ("de_gsd", "Er wurde 102. |Dann starb er."),
        ("de_gsd", "Es kostet neun Euro inkl. Steuern."),
        ("de_gsd", "Wir trafen Prof. Meier. |Er war nett."),
        ("tr_imst", "Prof. Dr. Ayşe Kaya geldi."),
        ("tr_imst", "Toplantıya Doç. Dr. Kaya katıldı."),
        ("tr_boun", "Elma, armut vb. şeyler aldık."),
        ("de_gsd", "Wir flogen nach Ulm. |Berlin war zu."),
        ("de_gsd", "Er ist bei Uber. |Meier nicht."),
        ("ta_ttb", "தலைவர் கே.பி. சாமி வந்தார். |அவர் கூறினார்."),
        ("cs_cac", "Přišlo jich 35. |Proč? |Nevím! |Bylo to 1. ledna."),
        ("la_proiel", "Gallia est omnis divisa in partes tres et Belgae unam incolunt. |Quis est?"),
        (
            "la_proiel",
            "quis est? |nescio. |dixit autem Iesus, ut dicunt, et abiit. |Venit M. Cato.",
        ),
        ("zh_gsdsimp", "「真的吗？」他笑着说，然后走了。"),
        ("zh_gsdsimp", "他说：“走吧！”|我们就走了。"),
        ("zh_gsdsimp", "“你好。”|“再见。”"),
    ],
)
def test_stops_that_the_treebank_hardly_has(treebank, sentences_of, name, expected):
    sentences = [sentence.strip() for sentence in expected.split("|")]
    assert sentences_of(treebank(name), expected.replace("|", "")) == sentences


@pytest.mark.parametrize(
    "words", ["Donne -le -moi", "Parles -en", "Regarde -la", "le rendez-vous", "un porte-clés"]
)
def test_clitics_that_the_treebank_lacks(treebank, words):
    assert treebank("fr_sequoia").split(words.replace(" -", "-")).words == words.split()


@pytest.mark.parametrize(
    ("name", "splits", "words", "sentences"),
    [
        ("fr_sequoia", ("train", "dev"), 0.993, 0.88),
        ("vi_vtb", ("train", "dev"), 0.899, 0.97),
        ("zh_gsdsimp", ("dev", "test"), 0.88, 0.98),
        ("he_htb", ("dev", "test"), 0.88, 0.98),
    ],
)
def test_floors(need_data, name, splits, words, sentences):
    train, test = (tagger.read_corpus(need_data(name), split=split) for split in splits)
    model = tagger.train(train, columns=["text"], order=1, unknown="uniform")
    raw = tagger.evaluate(model, test, tagset="upos", raw=True).raw
    assert raw.words.f1 > words
    assert raw.sentences.f1 > sentences


@pytest.mark.parametrize(
    ("name", "typed", "plain"),
    [
        ("he_htb", "ד״ר כהן גר בארה״ב.", 'ד"ר כהן גר בארה"ב.'),
        ("tr_imst", "I\u0307yiyim.", "İyiyim."),
    ],
)
def test_how_a_mark_is_typed_does_not_change_the_cuts(treebank, name, typed, plain):
    words = treebank(name).split(typed).words
    assert list(map(respell, words)) == treebank(name).split(plain).words


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("fr_sequoia", "Je t'aime, quoiqu'elle m'évite.", "Je t' aime , quoiqu' elle m' évite ."),
        ("fr_sequoia", "O'Hara part d'aujourd'hui", "O'Hara part d' aujourd'hui"),
        ("fr_sequoia", "Où vas-tu, que fais-je", "Où vas -tu , que fais -je"),
        ("fr_sequoia", "Auquel et desquelles", "À lequel et de lesquelles"),
        ("de_gsd", "unterm Bett, hinters Haus", "unter dem Bett , hinter das Haus"),
        ("de_gsd", "Jede:r Lehrer:in, Schüler*innen", "Jede:r Lehrer:in , Schüler*innen"),
        ("de_gsd", "Ich hab' Hans' Rad", "Ich hab' Hans' Rad"),
        ("de_gsd", "Er sagte 'nein danke' dazu", "Er sagte ' nein danke ' dazu"),
        ("cs_cltt", "Kdybychom přišli", "Když bychom přišli"),
        ("he_htb", "ג׳ורג׳ הגיע", "ג׳ורג׳ הגיע"),
        ("he_htb", "שחרורו", "שחרור_ _של_ _הוא"),
        ("ta_ttb", "அமைப்புகளும் கூட்டணியுடன்", "அமைப்புகள் உம் கூட்டணிய் உடன்"),
        ("cs_cac", "Je 3,5 kg (2020) za 12.000, ne?", "Je 3,5 kg ( 2020 ) za 12.000 , ne ?"),
        ("la_proiel", "Gallia est divisa, ut dicunt (3).", "Gallia est divisa , ut dicunt ( 3 ) ."),
    ],
)
def test_words_that_the_treebank_lacks(treebank, name, text, words):
    assert treebank(name).split(text).words == words.split()
