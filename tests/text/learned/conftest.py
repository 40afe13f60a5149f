import random
import re
from collections import Counter
from itertools import chain

import pytest

import tagger
from tagger.sentences import documents_of
from tagger.text import Tokenizer
from tagger.words.spelling import normalize

DEV_ONLY = ("cs_cac", "ja_gsd", "la_proiel", "ta_ttb", "tr_boun")


def as_conllu(sentence):
    """Tokens are parted by spaces, or by ~ where the text has none. An _ is a space in a word.

    `du=de+le` is a multiword token, and `le/DET` a word with its tag.
    """
    lines, number = [], 0
    for token, gap in re.findall(r"([^ ~]+)([ ~]?)", sentence):
        form, _, parts = token.replace("_", " ").partition("=")
        words = parts.split("+") if parts else [form]
        misc = "SpaceAfter=No" if gap == "~" else "_"
        if parts:
            lines.append([f"{number + 1}-{number + len(words)}", form, *"_______", misc])
        for number, word in enumerate(words, number + 1):  # noqa: B020
            form, _, tag = word.partition("/")
            lines.append([str(number), form, "_", tag or "X", *"_____", "_" if parts else misc])
    return "# text = _\n" + "".join("\t".join(line) + "\n" for line in lines) + "\n"


def tokenizer_of(sentences, start=None):
    documents = list(documents_of(sentences))
    words = [word for document in documents for word in document.words]
    learn = start.continued if start else Tokenizer.train
    return learn(Counter(map(normalize, words)), documents)


@pytest.fixture(scope="session")
def corpus_of(tmp_path_factory):
    """`corpus_of(patterns, count, slot=words)` fills each pattern's {slots} at random."""

    def corpus_of(patterns, count=None, **slots):
        generator = random.Random(0)
        chosen = generator.choices(patterns, k=count) if count else patterns
        filled = [
            re.sub(r"{(\w+)}", lambda slot: generator.choice(slots[slot[1]].split()), pattern)
            for pattern in chosen
        ]
        path = tmp_path_factory.mktemp("treebank") / "train.conllu"
        path.write_text("".join(map(as_conllu, filled)), encoding="utf-8")
        return tagger.read_corpus(path)

    return corpus_of


@pytest.fixture(scope="session")
def taught(corpus_of):
    """The tokenizer of such a corpus."""
    return lambda *arguments, start=None, **slots: tokenizer_of(
        corpus_of(*arguments, **slots), start
    )


@pytest.fixture(scope="session")
def french_corpus(corpus_of):
    return corpus_of(
        [
            "{who} {verb} des/DET {things}~.",
            "{who} {verb} la/DET {part} des=de/ADP+les/DET {things}~.",
            "{who} {verb} la/DET {part} du=de/ADP+le/DET {thing} au=à/ADP+le/DET {thing}~.",
            "{who} {verb} l'/DET~eau/NOUN de/ADP {number}_000/NUM {things} ;",
            "{who} {verb} le/DET {thing} de/ADP M./NOUN {who}~.",
        ],
        200,
        who="Marie/PROPN Paul/PROPN Zoé/PROPN René/PROPN",
        verb="mange/VERB voit/VERB achète/VERB cherche/VERB",
        things="pommes/NOUN poires/NOUN livres/NOUN clés/NOUN",
        thing="pain/NOUN marché/NOUN jardin/NOUN",
        part="moitié/NOUN fin/NOUN couleur/NOUN",
        number="2 13 450",
    )


@pytest.fixture(scope="session")
def french(french_corpus):
    return tokenizer_of(french_corpus)


@pytest.fixture(scope="session")
def chinese(taught):
    return taught(
        ["{who}~{verb}~{what}~。~", "{who}~在~{where}~{verb}~{what}~，~{who}~{verb}~{what}~。~"],
        120,
        who="我 他们 学生 老师 大学生",
        verb="喜欢 看 研究 买",
        what="历史 电影 书 生物 水果",
        where="大学 北京 家",
    )


@pytest.fixture(scope="session")
def thai(taught):
    return taught(
        ["{who}~{verb}~{what}~", "{who}~{verb}~{what} และ~{what}~"],
        150,
        who="ฉัน เขา ครู เด็ก",
        verb="กิน ซื้อ ชอบ ขาย",
        what="ข้าว น้ำ ปลา ผลไม้ ขนม",
    )


@pytest.fixture(scope="session")
def vietnamese(taught):
    return taught(
        ["{who} {verb} {what}~."],
        80,
        who="Tôi Học_sinh Gia_đình Giáo_viên",
        verb="học thích nghiên_cứu",
        what="lịch_sử sinh_học toán âm_nhạc",
    )


@pytest.fixture(scope="session", params=["french", "chinese", "thai", "vietnamese"])
def learned(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="session")
def treebank(need_data):
    """`treebank("fr_sequoia")` is the tokenizer of its train split, or else of all it has."""
    trained = {}

    def treebank(name):
        if name not in trained:
            if name in DEV_ONLY:
                files = [need_data("ud-dev") / f"{name}.conllu.gz"]
            else:
                folder = need_data(name)
                files = sorted(folder.glob("*-train.conllu")) or sorted(folder.glob("*.conllu"))
            trained[name] = tokenizer_of(chain.from_iterable(map(tagger.read_corpus, files)))
        return trained[name]

    return treebank
