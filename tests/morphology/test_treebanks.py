"""Accuracy on a real treebank, given its own UPOS."""

import numpy as np

import tagger
from tagger.morphology import FeaturePredictor, Lemmatizer
from tagger.sentences import documents_of


def test_czech(need_data):
    train, dev = (
        list(documents_of(tagger.read_corpus(need_data("cs_cltt"), split=split, tagset="upos")))
        for split in ("train", "dev")
    )
    predictor, lemmatizer = FeaturePredictor.train(train), Lemmatizer.train(train)
    right = {"feats": [], "lemma": []}
    for gold in dev:
        columns = {"upos": gold.columns["upos"]}
        columns["feats"] = predictor.predict(gold.replace(columns=columns))
        columns["lemma"] = lemmatizer.predict(gold.replace(columns=columns))
        for name, flags in right.items():
            flags += map(str.__eq__, columns[name], gold.columns[name])
    assert np.mean(right["feats"]) > 0.884
    assert np.mean(right["lemma"]) > 0.982
