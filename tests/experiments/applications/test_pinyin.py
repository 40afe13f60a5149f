import pytest

from experiments.applications import pinyin
from tagger import InputError


@pytest.fixture(scope="module")
def counts():
    """Only the commoner words, because reading them all takes ten seconds."""
    dictionary = {word: count for word, count in pinyin.read_dictionary().items() if count >= 500}
    return pinyin.count_words(dictionary, [])


@pytest.fixture(scope="module")
def method(counts):
    return pinyin.InputMethod(counts)


@pytest.mark.parametrize("typed", ["nihao", "ni hao", " Nǐ hǎo! ", "ni3hao3", "ＮＩＨＡＯ"])
def test_hello_comes_first(method, typed):
    candidates = method.candidates(method.split(typed), 5)
    assert candidates[0] == "你好"
    assert len(set(candidates)) == 5


@pytest.mark.parametrize(
    ("typed", "syllables"),
    [
        ("xian", "xian"),
        ("xi'an", "xi an"),
        ("keneng", "ke neng"),
        ("tiananmen", "tian an men"),
        ("nǚer", "nv er"),
        ("lue lüe lu:e", "lve lve lve"),
    ],
)
def test_syllables(method, typed, syllables):
    assert method.split(typed) == tuple(syllables.split())


@pytest.mark.parametrize(("typed", "message"), [("niqqhao", "'qq' in"), ("?", "no syllables")])
def test_bad_syllables_are_named(method, typed, message):
    with pytest.raises(InputError, match=message):
        method.split(typed)


def test_a_character_with_no_count_can_be_typed(method):
    assert "嗲" in method.candidates(("dia",), 5)


def test_words_beat_the_baseline(counts, method):
    clauses = ["我们今天在学校学习历史", "这个城市的经济发展很快", "他是一位著名的科学家"]
    ours = pinyin.accuracy(lambda syllables: method.candidates(syllables)[0], clauses)
    assert ours >= pinyin.accuracy(pinyin.add_one_baseline(counts), clauses) > 0.6
    assert ours > 0.9


def test_command(run, monkeypatch, tmp_path):
    monkeypatch.setattr(pinyin, "CHARACTERS", "你好号")
    monkeypatch.setattr(pinyin, "read_dictionary", lambda: {"你": 5, "好": 3, "号": 4, "你好": 9})
    monkeypatch.setattr(pinyin, "read_split", lambda split: [])
    assert run(pinyin, "ni", "hao", "--count", 2) == "1. 你好\n2. 你号\n"
    (tmp_path / "own.txt").write_text("你好，hello 好。", "utf-8")
    assert "word lattice 66.7%" in " ".join(run(pinyin, "--test", "own.txt").split())
