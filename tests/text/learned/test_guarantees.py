"""What holds for any text, and for any saved file."""

import json
import pickle
import random
import re
import unicodedata
from dataclasses import replace
from itertools import chain, pairwise

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import tagger
from tagger.document import Document
from tagger.storage.part import Part, TooNew
from tagger.text import MAX_SENTENCE_LENGTH, Tokenizer
from tagger.text.learned.letters import keys_of

WORDS = "Zoé voit du Au des l' eau M. 13 000 学生 大学 喜欢 ปลา ครู น้ำ học sinh sử http://a.b **"
FRAGMENTS = [*WORDS.split(), *".;,-。“”\"'\u0301\u0e49\u200d\0\r\n\t👍ﬁİ", *"     ", ". ", "\n\n"]
texts = st.lists(st.sampled_from(FRAGMENTS) | st.characters(), max_size=40).map("".join)
SAMPLE = " ".join(FRAGMENTS) + "".join(FRAGMENTS)


def visible(text):
    kinds = ("Cc", "Cf", "Zs", "Zl", "Zp")
    return "".join(letter for letter in text if unicodedata.category(letter) not in kinds)


def sentences(tokenizer, pieces):
    """Each word with its span, counted from the start of the first piece."""
    found, base = [], 0
    for piece in pieces:
        document = tokenizer.split(piece)
        starts, ends = (document.starts + base).tolist(), (document.ends + base).tolist()
        words = list(zip(document.words, starts, ends, strict=True))
        found += [words[first:limit] for first, limit in pairwise(document.offsets.tolist())]
        base += len(piece)
    return found


@given(texts)
def test_tokens_are_slices_and_nothing_visible_is_lost(learned, text):
    for document in (learned.split(text), learned.split_lines(text)):
        spans = list(zip(document.starts.tolist(), document.ends.tolist(), strict=True))
        tokens = list(dict.fromkeys(spans))
        assert visible("".join(text[start:end] for start, end in tokens)) == visible(text)
        assert all(end <= start for (_, end), (start, _) in pairwise(tokens))
        for word, (start, end) in zip(document.words, spans, strict=True):
            assert word == text[start:end] or spans.count((start, end)) > 1
        assert (np.diff(document.offsets) > 0).all()
        assert document.offsets[-1] == len(document.words)


@settings(max_examples=30)
@given(texts, texts)
def test_no_decision_looks_across_a_blank_line(learned, first, second):
    pieces = [first + "\n\n", second]
    assert sentences(learned, pieces) == sentences(learned, ["".join(pieces)])


ENDINGS = [
    "Dr.",
    "Prof.",
    "M.",
    "av.",
    "12.",
    "2",
    "du",
    "l'",
    "学",
    "ปล",
    "học",
    "“好！”",
    "<b>",
    "-",
]
records = st.builds("{}{}{}".format, texts, st.sampled_from(["", " "]), st.sampled_from(ENDINGS))
OPENINGS = ["Zoé", "000", "生", "า", "sinh", "他们喜欢。", "eau", "</b>", "."]
records |= st.builds("{}{}".format, st.sampled_from(OPENINGS), records | texts)


@pytest.fixture(scope="module")
def model(learned, french_corpus):
    return replace(tagger.train(french_corpus), tokenizer=learned)


def described(sentences):
    return [[(t.text, t.start, t.end, t.tag) for t in sentence] for sentence in sentences]


@example(["Merci au Dr.", "Très bon accueil.", "Il pleut."])
@example(["大学", "生物"])
@given(st.lists(records, min_size=2, max_size=6))
def test_many_texts_are_tagged_as_each_is_alone(model, many):
    together = model.tag_texts(many)
    assert list(map(described, together)) == [described(model.tag_text(text)) for text in many]
    for text, found in zip(many, together, strict=True):
        for token in chain.from_iterable(found):
            assert token.text == text[token.start : token.end]
            assert not re.search(r"\n\s*\n", token.text)


def test_a_heading_of_ideographs_may_end_a_paragraph(tmp_path):
    rows = "1\t{}\t_\tNOUN\t_\t_\t_\t_\t_\tSpaceAfter=No\n2\t{}\t_\tNOUN" + "\t_" * 5
    sentences = [("天气", "预报"), ("今天", "下雨")]
    path = tmp_path / "train.conllu"
    path.write_text(
        "".join(f"# newpar\n{rows.format(*words)}\tSpaceAfter=No\n\n" for words in sentences * 4),
        encoding="utf-8",
    )
    found = tagger.train(tagger.read_corpus(path)).tag_text("天气预报\n\n今天下雨")
    assert [tuple(token.text for token in sentence) for sentence in found] == sentences


@pytest.mark.parametrize(
    ("language", "fragments"),
    [
        ("french", ["Zoé voit la fin des clés. ", "Paul voit 2 000 clés ; ", "M. René ", "du\n"]),
        ("french", ["- le pain du jardin\n", "1. Zoé voit. ", "Paul voit :\n", "Des clés\n"]),
        ("chinese", ["学生喜欢历史。", "“买书！”", "他们在大学", "看电影，", "\n我"]),
        ("thai", ["ครูชอบผลไม้ ", "และข้าว ", "เด็กซื้อน้ำ\n\u200b"]),
        ("thai", ["ปลา และ"]),
    ],
    ids=["prose", "lists", "no spaces", "no stops", "no sentences"],
)
def test_a_stream_without_blank_lines_splits_as_the_whole_does(request, language, fragments):
    tokenizer = request.getfixturevalue(language)
    count = 9 * MAX_SENTENCE_LENGTH // 2 * len(fragments) // len("".join(fragments))
    text = "".join(random.Random(0).choices(fragments, k=count))
    pieces = list(tokenizer.pieces(text[at : at + 30_011] for at in range(0, len(text), 30_011)))
    assert "".join(pieces) == text
    assert len(pieces) > 1
    assert sentences(tokenizer, pieces) == sentences(tokenizer, [text])


def test_it_is_the_same_when_saved_or_sent_to_a_worker(learned):
    fields, arrays, version = learned.saved()
    loaded = Tokenizer.load(Part(json.loads(json.dumps(fields)), arrays, version))
    expected = sentences(learned, [SAMPLE])
    assert sentences(loaded, [SAMPLE]) == expected
    assert sentences(pickle.loads(pickle.dumps(learned)), [SAMPLE]) == expected


def test_training_twice_gives_the_same_file(french_corpus, tmp_path):
    for name in "ab":
        tagger.train(french_corpus).save(tmp_path / name)
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
    assert tagger.load(tmp_path / "a").tokenizer.split("du pain").words == ["de", "le", "pain"]


forms = st.sampled_from([*WORDS.split()[:-2], *".;-'É", "\u0301", "\u200b", "a_b", "İ", "ﬁ"])
tokens = forms | st.builds("{}={}+{}".format, forms, forms, forms)
odd_sentences = st.lists(
    st.tuples(tokens, st.sampled_from(" ~")).map("".join), min_size=1, max_size=6
)


@settings(max_examples=40)
@example(["\u200b"], 1)
@example(["\u200b", "du=de+le"], 1)
@given(st.lists(odd_sentences.map("".join), min_size=1, max_size=6), st.sampled_from([1, 9]))
def test_any_corpus_can_be_learned_from(taught, corpus, repeats):
    tokenizer = Tokenizer.load(taught(corpus * repeats).saved())
    assert all(tokenizer.split(SAMPLE + re.sub("[=+]", " ", "".join(corpus))).words)


def test_a_word_without_a_place_in_the_text_is_not_learned_from():
    places = np.array([0, 2])
    document = Document(["du", " "], places, places, np.array([2, 2]), "du")
    assert not Tokenizer.train({"du": 1}, [document]).is_learned


def test_a_later_version_is_refused(french):
    with pytest.raises(TooNew):
        Tokenizer.load(french.saved()._replace(version=99))


def damaged_arrays(array, generator):
    noise = np.frombuffer(generator.randbytes(array.nbytes), array.dtype).reshape(array.shape)
    return [array[1:], array[..., :0], array[None], array.astype(np.int8), 0 * array, noise]


def damaged_values(value):
    """The value, with any one part of it replaced."""
    yield from [None, -1, 1e99, "", "key-9 size+9", "a b c d", [], [[]], {}, {"clipped": 3}]
    if isinstance(value, list) and value:
        yield value[1:]
        for position in (
            {0, len(value) // 2, len(value) - 1} if len(value) > 5 else range(len(value))
        ):
            for part in damaged_values(value[position]):
                yield [*value[:position], part, *value[position + 1 :]]


def test_a_damaged_part_is_refused_or_harmless(french):
    fields, arrays, _ = french.saved()
    learned, generator = fields["learned"], random.Random(0)
    parts = [
        Part(fields, {**arrays, name: damaged})
        for name, array in arrays.items()
        for damaged in damaged_arrays(array, generator)
    ]
    parts += [Part(fields, {n: arrays[n] for n in arrays if n != lost}) for lost in arrays]
    parts += [
        Part(fields | {"learned": learned | {name: damaged}}, arrays)
        for name, value in learned.items()
        for damaged in damaged_values(value)
    ]
    refused = 0
    for part in parts:
        try:
            tokenizer = Tokenizer.load(part)
        except (ValueError, TypeError, LookupError, AttributeError):
            refused += 1
        else:
            document = tokenizer.split(SAMPLE + " Zoé voit la fin des clés au marché aux dunes.")
            assert all(document.words)
            assert len(document.words) == len(document.starts) == document.offsets[-1]
    assert len(parts) / 2 < refused < len(parts)


def test_keys_are_those_that_saved_models_hold():
    spellings = ["L’Été 42", "l'e\u0301te\u0301\u00a0१३", "L'É\u00adTÉ ００"]
    assert keys_of(spellings).tolist() == 3 * [0x5E5D266E4B6BC5F]
