"""Text that a treebank never showed: other spellings, digits, punctuation, and other scripts."""

import copy
import functools
import random
import re
import unicodedata

import pytest

import tagger
from experiments import catalogue
from tagger.languages.scripts import script_notice
from tagger.models.loading import from_bytes

MOST_LOSS = 0.005
CYRILLIC = dict(
    zip(
        ["lj", "nj", "dž", *"abvgdđežzijklmnoprstćufhcčš"],
        "љњџабвгдђежзијклмнопрстћуфхцчш",
        strict=True,
    )
)


def cyrillic(text):
    if re.search("[qwxyQWXY]", text):  # A foreign name stays in its own letters.
        return " ".join(w if re.search("(?i)[qwxy]", w) else cyrillic(w) for w in text.split(" "))
    for latin, letter in CYRILLIC.items():
        for capital in (latin.upper(), latin.title()):
            text = text.replace(capital, letter.upper())
        text = text.replace(latin, letter)
    return text


def marked(letters, marks):
    """Puts one of the marks after each of these letters."""
    return lambda text: re.sub(letters, lambda m: m[0] + marks[ord(m[0]) % len(marks)], text)


def replacing(**pairs):
    return lambda text: text.translate(str.maketrans(pairs))


def greek_elision(text):
    elided = r"(?<=\w[^\W\dαεηοωυ])\u0313(?![\w\u0300-\u036f])|(?<=\b[δτγσμθκ])\u0313"
    return unicodedata.normalize("NFC", re.sub(elided, "’", unicodedata.normalize("NFD", text)))


@pytest.fixture(scope="module")
def trained(need_data):
    """`trained("sr_set", "crf")` is a model that has been saved, and the sentences to score."""

    @functools.cache
    def train(name, method="crf"):
        need_data("ud-dev" if name in catalogue.DEV_FILES.members else name)
        sentences, test = catalogue.split(name)
        return from_bytes(tagger.train(sentences, method=method).to_bytes()), test

    return train


def analyses(model, sentences, respell=str):
    tagged = model.tag_texts([respell(sentence.text) for sentence in sentences], tagset="upos")
    return [
        [
            (word.upos, word.feats, word.lemma)
            for one in text
            for token in one
            for word in token.words
        ]
        for text in tagged
    ]


def share_changed(before, after, column):
    """Of the words. All those of a sentence that is cut otherwise count as changed."""
    changed = 0
    for old, new in zip(before, after, strict=True):
        pairs = zip(old, new, strict=False)
        changed += (
            sum(a[column] != b[column] for a, b in pairs) if len(old) == len(new) else len(old)
        )
    return changed / sum(map(len, before))


@pytest.mark.parametrize(
    ("name", "respell"),
    [
        ("fa_perdt", replacing(ی="ي", ک="ك")),
        ("ur_udtb", replacing(ی="ي", ک="ك", ہ="ه")),
        ("ro_rrt", replacing(ș="ş", ț="ţ", Ș="Ş", Ț="Ţ")),
        ("grc_perseus", greek_elision),
        ("he_htb", marked("[א-ת]", "\u05b0\u05b4\u05b7\u05b8\u05bc")),
        ("ar_pud", marked("[ب-غف-ن]", "\u064e\u064f\u0650\u0652")),
        ("de_gsd", replacing(ß="ss")),
        ("bg_btb", marked("о", "\u0301")),
        ("hu_szeged", replacing(ő="õ", ű="û")),
        ("la_ittb", replacing(u="v", a="ā")),
    ],
)
def test_another_spelling_gets_the_results_of_the_treebanks(trained, name, respell):
    model, test = trained(name)
    assert any(respell(sentence.text) != sentence.text for sentence in test)
    before, after = analyses(model, test), analyses(model, test, respell)
    # Only a dictionary can tell whether the lemma of a new German word has ß.
    columns = range(2 if name == "de_gsd" else 3)
    assert max(share_changed(before, after, column) for column in columns) <= MOST_LOSS


@pytest.mark.parametrize("method", ["hmm", "crf"])
def test_serbian_in_cyrillic_gets_the_same_tags_and_lemmas_in_its_script(trained, method):
    model, test = trained("sr_set", method)
    before = [[(*word[:2], cyrillic(word[2])) for word in one] for one in analyses(model, test)]
    after = analyses(model, test, cyrillic)
    assert max(share_changed(before, after, column) for column in range(3)) <= MOST_LOSS
    [tokens] = model.tag_text("Људи су дошли.")
    assert [token.text for token in tokens] == ["Људи", "су", "дошли", "."]
    assert tokens[1].lemma == "бити" and model.knows("су")


@pytest.mark.parametrize("method", ["hmm", "crf"])
def test_a_correction_in_cyrillic_holds_in_both_alphabets(trained, method, tmp_path):
    rows = ["Љута љут ADJ", "зима зима NOUN", "је јесам AUX", "блоговала блоговати VERB"]
    lines = [
        "{}\t{}\t{}\t{}\t_\t_\t_\t_\t_\t_".format(n, *row.split()) for n, row in enumerate(rows, 1)
    ]
    path = tmp_path / "corrected.conllu"
    path.write_text("\n".join(["# text = Љута зима је блоговала", *lines, "\n"]), encoding="utf-8")
    model = tagger.train(tagger.read_corpus(path), init=trained("sr_set", method)[0])
    for respell in (cyrillic, str):
        [tokens] = model.tag_text(respell("Ljuta zima je blogovala"))
        assert [token.lemma for token in tokens] == respell("ljut zima jesam blogovati").split()
        assert [token.upos for token in tokens] == ["ADJ", "NOUN", "AUX", "VERB"]


@pytest.mark.parametrize("method", ["hmm", "crf"])
@pytest.mark.parametrize("name", ["cs_cac", "la_proiel", "grc_perseus"])
def test_digits_and_marks_get_the_tags_that_ud_gives_them(trained, name, method):
    model, test = trained(name, method)
    choose = random.Random(0)
    tokens = {"NUM": ["2020", "35", "3,5", "1.000"], "PUNCT": [*'.,?!;:()"«»„“–', "..."]}
    for tag, examples in tokens.items():
        found = []
        for sentence in test:
            words, at = [word for word, _ in sentence], choose.randint(0, len(sentence))
            words.insert(at, choose.choice(examples))
            token = model.annotate([words])[0][at]
            found.append((token.upos, token.lemma) == (tag, words[at]))
        assert sum(found) > 0.95 * len(found), tag


@pytest.mark.parametrize("method", ["hmm", "crf"])
def test_emoji_are_symbols_and_addresses_are_names(trained, method):
    addresses = ["jan@example.cz", "@jan_n", "#dovolená", "https://example.cz/domy", "www.a.cz"]
    emoji = ["😀", "👍🏽", "❤️"]
    [tokens] = trained("cs_cac", method)[0].annotate([["Napiš", "na", *addresses, *emoji, "."]])
    assert [token.upos for token in tokens[2:-1]] == ["PROPN"] * 5 + ["SYM"] * 3
    assert [token.lemma for token in tokens[2:-1]] == addresses + emoji


def test_czech_digits_are_like_the_treebanks_stand_in_for_them(trained):
    [tokens] = trained("cs_cac")[0].tag_text("V roce 2020 přišlo 35 lidí.")
    found = tokens[2].upos, tokens[2].xpos[:2], tokens[2].feats, tokens[2].lemma
    assert found == ("NUM", "C=", "NumForm=Digit|NumType=Card", "2020")


def test_latin_marks_are_punctuation_unless_the_user_says_otherwise(trained):
    model = trained("la_proiel")[0]
    [tokens] = model.tag_text("Gallia est divisa, ut dicunt.")
    marks = [(token.text, token.tag, token.feats) for token in tokens if token.upos == "PUNCT"]
    assert marks == [(",", "PUNCT", "_"), (".", "PUNCT", "_")]
    assert model.with_lexicon({"7": "ADJ"}, "upos").tag(["7"], tagset="upos") == [("7", "ADJ")]


@pytest.mark.parametrize("method", ["hmm", "crf"])
def test_an_empty_xpos_that_is_a_convention_stays_empty(trained, method):
    model = trained("tr_boun", method)[0]
    [tokens] = model.tag_text("Ali dün kitap aldı.")
    assert model.tagsets == ("upos", "xpos")
    assert [(token.tag, token.xpos) for token in tokens[2:3]] == [("NOUN", "_")]
    assert model.tag(["kitap"]) == [("kitap", "NOUN")]


@pytest.mark.parametrize("columns", [("xpos",), ("xpos", "upos")])
def test_evaluation_scores_an_empty_xpos_that_is_a_convention(trained, columns):
    model, test = trained("tr_boun")
    test = copy.deepcopy(test)
    for sentence in test:
        sentence.tagsets = {name: sentence.tagsets[name] for name in columns}
    result = tagger.evaluate(model, test, tagset="xpos")
    assert result.tokens == sum(map(len, test)) and "_" in result.tags


def test_the_convention_outlasts_more_training(trained):
    model, test = trained("tr_boun")
    continued = tagger.train(test, init=model)
    assert continued.tagsets == ("upos", "xpos")
    assert continued.tag(["bir", "kitap"], tagset="xpos")[1] == ("kitap", "_")


def test_a_number_that_is_taught_another_tag_keeps_it(trained):
    taught = [[("V", "ADP"), ("2020", "ADJ"), ("roce", "NOUN")]] * 20
    model = tagger.train(taught, init=trained("cs_cac")[0])
    assert model.predict([["V", "2020", "roce", "35"]], "upos") == [["ADP", "ADJ", "NOUN", "NUM"]]


def test_gaps_at_random_are_no_convention(need_data):
    need_data("ud-dev")
    sentences, choose = catalogue.split("sv_talbanken", short=True)[0], random.Random(0)
    for sentence in sentences:
        xpos = [choose.choice([tag, "_"]) for tag in sentence.tagsets["xpos"]]
        sentence.tagsets = {**sentence.tagsets, "xpos": xpos}
    model = tagger.train(sentences, columns=())
    assert model.tagsets == ("xpos", "upos") and "_" not in model.tags()


def test_a_script_that_the_model_never_learned_is_noticed(trained, sample_model):
    serbian = trained("sr_set", "hmm")[0]
    assert "Greek script" in script_notice(serbian, "Το τρένο φεύγει το πρωί.")
    assert "Cyrillic script" in script_notice(sample_model, "Воз полази ујутру.")
    for text in ("Воз полази ујутру.", "Voz polazi ujutru.", "α + β = γ + δ", "12 345", ""):
        assert script_notice(serbian, text) is None


def test_a_released_model_notices_it_too(request):
    model = tagger.load(request.config.rootpath / "tests/storage/released/format-2/crf.tagger")
    assert "Cyrillic script" in script_notice(model, "Воз полази ујутру.")
    assert script_notice(model, "Quixotic zephyrs blow.") is None
