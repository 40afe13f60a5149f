"""A tokenizer that goes on learning from a second corpus, without the first."""

from collections import Counter
from dataclasses import replace

import tagger
from tagger.sentences import documents_of
from tagger.text import Tokenizer

TEXT = "Zoé voit la fin des clés au marché ; Paul mange des pommes de 2 000 clés de M. René."


def test_one_correction_is_learned_and_nothing_is_forgotten(french, taught, cut):
    corrections = ["Zoé voit un porte-à-faux dudit=de+ledit pain~.", "Il a une tél. ici~."]
    continued = Tokenizer.load(taught(corrections, start=french).saved())
    assert cut(continued.split(TEXT)) == cut(french.split(TEXT))
    assert cut(continued.split("Dudit pain, tél. 3")) == "De ledit pain , tél. 3"


def test_rules_alone_can_gain_multiword_tokens(taught, cut):
    start = taught(["Ein Hund bellt~.", "Sie kam~."])
    assert not start.is_learned
    assert cut(taught(["Er geht zum=zu+dem Arzt~."], start=start).split("zum Zug")) == "zu dem Zug"


def test_a_new_word_of_ideographs_is_learned(chinese, taught):
    assert "火车" not in chinese.split("老师买火车。").words
    continued = taught(["我~看~火车~。~", "学生~喜欢~火车~。~"], start=chinese)
    assert continued.split("老师买火车。").words == ["老师", "买", "火车", "。"]


def test_english_keeps_its_rules_and_learns_a_word(corpus_of, cut):
    corpus = corpus_of(["My well-to-do aunt wo~n't see Dcn. Li~."])
    continued = tagger.train(corpus, init=tagger.load(), tagset="upos").tokenizer
    assert not continued.is_learned
    expected = "A well-to-do , well - known Dcn. Okafor"
    assert cut(continued.split("A well-to-do, well-known Dcn. Okafor")) == expected


def test_a_real_treebank_continues_as_well_as_it_trains_afresh(treebank, need_data, sample_model):
    sequoia = need_data("fr_sequoia")
    first, first_dev = (tagger.read_corpus(sequoia, split=split) for split in ("train", "dev"))
    second = list(tagger.read_corpus(need_data("ud-dev") / "fr_gsd.conllu.gz"))

    def learned(learn, sentences):
        documents = list(documents_of(sentences))
        return learn(Counter(word for each in documents for word in each.words), documents)

    def scores(tokenizer, sentences):
        model = replace(sample_model, tokenizer=tokenizer)
        raw = tagger.evaluate(model, sentences, tagset="upos", raw=True).raw
        return 100 * raw.words.f1, 100 * raw.sentences.f1

    start = treebank("fr_sequoia")
    continued = learned(start.continued, second[:300])
    afresh = learned(Tokenizer.train, [*first, *second[:300]])
    for ours, theirs in zip(
        scores(continued, second[300:]), scores(afresh, second[300:]), strict=True
    ):
        assert ours > theirs - 0.3
    for ours, theirs in zip(scores(continued, first_dev), scores(start, first_dev), strict=True):
        assert ours > theirs - 0.5
