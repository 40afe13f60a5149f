import io
import json
import random
import tarfile

import pytest

import tagger
from experiments.bundled import augmenting, labelling
from experiments.bundled.headlines import headlines
from experiments.bundled.sentences import Folder, Word, as_documents, sentences_of
from experiments.bundled.texts import TEXTS, Source, Text
from tagger.morphology import Lemmatizer

# Each text's files, as its repository lays them out, and the passages that they should give.
REPOSITORIES = {
    "reddit": (
        {
            "data/original/train.tsv": '"Wow" is right.\t3\tab\n[NAME] wins\t1\tcd\n',
            "data/ekman/train.tsv": "A copy.\t0\tab\n",
        },
        ['"Wow" is right.'],
    ),
    "wikisplit": (
        {"tune.tsv": "She sang '' Rain '' and left .\tShe sang . <::::> She left .\n"},
        ['She sang " Rain " and left .'],
    ),
    "biomedical": (
        {
            "articles/txt/1.txt": "Mice\nThey grew.",
            "articles/txt/1.copyright": "Under the Creative Commons Attribution License.",
            "articles/txt/2.txt": "Rats shrank.",
            "articles/txt/2.copyright": "Creative Commons Attribution Non-Commercial License",
            "articles/txt/3.txt": "No terms are given.",
        },
        ["Mice", "They grew."],
    ),
    "gap": (
        {"gap-test.tsv": "ID\tText\tPronoun\r\ntest-1\tAda wrote ``Notes''.\tshe\r\n"},
        ['Ada wrote "Notes".'],
    ),
    "dialogue": (
        {
            "train/dialogues_001.json": json.dumps([{"turns": [{"utterance": "Book it."}]}]),
            "train/schema.json": "[{}]",
        },
        ["Book it."],
    ),
    "maths": (
        {"grade_school_math/data/train.jsonl": '{"question": "How many?", "answer": "2"}\n'},
        ["How many?"],
    ),
    "tldr": (
        {
            "pages/common/ls.md": "# ls\n\n> List files.\n> More information: <https://a.b>.\n\n"
            "- List [a]ll in `dir`:\n\n`ls -a`\n",
            "pages.fr/common/ls.md": "> Liste les fichiers.\n",
        },
        ["List files.", "List all in dir"],
    ),
}


def labelled(text):
    """Words such as "cats/NOUN/NNS"."""
    return [Word(*word.split("/")) for word in text.split()]


def spelt(sentences):
    return [" ".join(f"{word.text}/{word.xpos}" for word in words) for words in sentences]


@pytest.mark.parametrize("name", [name for name in TEXTS if name != "open-texts"])
def test_each_repository_gives_its_passages(name, tmp_path, monkeypatch):
    monkeypatch.setenv("TAGGER_DATA", str(tmp_path))
    monkeypatch.delattr("experiments.bundled.repositories.download")
    [source], (files, expected) = TEXTS[name].sources, REPOSITORIES[name]
    top = f"{source.passages.name.split('/')[1]}-{source.passages.commit}"
    (tmp_path / "texts").mkdir()
    with tarfile.open(tmp_path / "texts" / f"{top}.tar.gz", "w:gz") as archive:
        for path, text in files.items():
            member = tarfile.TarInfo(f"{top}/{path}")
            member.size = len(text.encode())
            archive.addfile(member, io.BytesIO(text.encode()))
    assert list(source.passages()) == expected
    assert source.passages.commit in source.credit() and source.licence in source.credit()


def test_a_folder_keeps_its_texts_as_labels_are_added(tmp_path):
    folder = Folder(tmp_path / "new")
    first = [[Word("and/or", "CCONJ", "CC"), Word("née", "VERB", "VBN", "Tense=Past")]]
    second = [labelled("a/DET/DT"), labelled("and/CCONJ/CC")]
    assert not folder.has("first")
    folder.write("first", first)
    folder.write("second", second)
    assert (folder.read("first"), folder.read("second")) == (first, second)
    assert list(sentences_of(as_documents(first + second))) == first + second


def test_an_untidy_folder_is_read_and_a_damaged_one_is_named(tmp_path):
    folder = Folder(tmp_path)
    folder.write("text", [labelled("a/DET/DT")])
    (tmp_path / "labels.txt").write_text("\ufeffDET DT _\r\n\r\n", encoding="utf-8")
    assert folder.read("text") == [labelled("a/DET/DT")]
    (tmp_path / "labels.txt").write_text("DET DT\n")
    with pytest.raises(tagger.InputError, match=r"labels\.txt:1: expected"):
        folder.read("text")
    (tmp_path / "labels.txt").unlink()
    with pytest.raises(tagger.InputError, match=r"text\.txt\.xz has 'a/0'"):
        folder.read("text")
    (tmp_path / "text.txt.xz").write_bytes(b"\xfd7zXZ")
    with pytest.raises(tagger.InputError, match=r"text\.txt\.xz is damaged"):
        folder.read("text")


def test_raw_sentences_are_distinct_prose_that_is_not_barred(sample_model):
    passages = ["It rains. We stay in.", "It rains.", "Do not learn me!", "Bad \ufffd.", "no " * 61]
    text = Text((Source("Test", "any use", lambda: iter(passages)),))

    def raw(text):
        return labelling.raw_sentences(text, sample_model.tokenizer, {"donotlearnme"}, None)

    assert sorted(map(" ".join, raw(text))) == ["It rains .", "We stay in ."]
    assert len(raw(text._replace(words=5))) == 1


def test_labelling_resumes_after_the_last_whole_shard(tmp_path, monkeypatch):
    monkeypatch.setattr(labelling, "SHARD", 2)
    sentences, asked = [[letter] for letter in "abcde"], []

    def teacher(shard):
        asked.append(shard[0][0])
        if asked == ["a", "c"]:
            raise KeyboardInterrupt
        return [[Word(text, "X", "FW") for text in words] for words in shard]

    folder = Folder(tmp_path)
    with pytest.raises(KeyboardInterrupt):
        labelling.label("text", sentences, teacher, folder)
    assert not folder.has("text")
    labelling.label("text", sentences, teacher, folder)
    assert asked == ["a", "c", "c", "e"]
    assert [words[0].text for words in folder.read("text")] == list("abcde")


def test_a_headline_is_in_the_present_tense_and_has_no_articles(monkeypatch):
    sentences = [
        labelled("The/DET/DT court/NOUN/NN blocked/VERB/VBD a/DET/DT sale/NOUN/NN ./PUNCT/."),
        labelled("Trees/NOUN/NNS blocked/VERB/VBD roads/NOUN/NNS to/ADP/IN town/NOUN/NN"),
        labelled("It/PRON/PRP blocks/VERB/VBZ light/NOUN/NN"),
    ]
    [verbs] = as_documents([labelled("blocked/VERB/VBD blocks/VERB/VBZ")])
    lemmatizer = Lemmatizer.train([verbs.replace(columns=verbs.columns | {"lemma": ["block"] * 2})])
    monkeypatch.setattr("experiments.bundled.headlines.TITLE_CASE", 1)
    monkeypatch.setattr("experiments.bundled.headlines.SMALL_CAPITALS", 0)
    assert spelt(headlines(sentences, lemmatizer, random.Random(0))) == [
        "Court/NN Blocks/VBZ Sale/NN",
        "Trees/NNS Block/VBP Roads/NNS to/IN Town/NN",
    ]


def test_a_command_is_cut_from_an_infinitive():
    sentence = labelled("Try/VERB/VB to/PART/TO go/VERB/VB ,/PUNCT/, then/ADV/RB")
    assert spelt(augmenting.commands([sentence], random.Random(0))) == ["Go/VB !/."]


def test_retyping_tags_semicolons_and_dashes_as_colons_and_spares_the_original():
    sentence = labelled("Ada/PROPN/NNP ;/PUNCT/, -/PUNCT/, --/PUNCT/, ,/PUNCT/, ./PUNCT/.")
    before, generator = list(sentence), random.Random(0)
    seen = {word for _ in range(500) for word in augmenting.retyped(sentence, generator)}
    marks = {(word.text, word.xpos) for word in seen if word.upos == "PUNCT"}
    assert marks == {(";", ":"), ("--", ":"), ("-", ","), (",", ","), (".", ".")}
    assert sentence == before


def test_other_cases_come_beside_the_originals():
    sentences = [labelled("Ada/PROPN/NNP")] * 200
    found = spelt(augmenting.with_other_cases(sentences, random.Random(0)))
    assert found.count("Ada/NNP") == 200
    assert set(found) == {"Ada/NNP", "ada/NNP", "ADA/NNP"}


def test_an_auxiliary_used_as_a_noun_is_a_rare_reading():
    noun = labelled("might/NOUN/NN")
    others = [labelled("might/AUX/MD"), labelled("dog/NOUN/NN")] * 10
    assert augmenting.with_rare_readings([*others, noun]) == [noun]
