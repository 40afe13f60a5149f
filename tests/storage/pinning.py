"""Save small models of every kind, with their answers, when a model format is released.

    python -m tests.storage.pinning tests/storage/released/format-N

The files stand for the models that users have saved, so a folder is never made a second time.
"""

import gzip
import io
import json
import sys
import tempfile
import zipfile
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

import tagger
from tagger.models import from_bytes
from tests.neural.tiny_encoder import save_tiny_encoder
from tests.storage import invented

LEXICON = {"fish": ["NN", "VB"], "zorb": "UH", '"': "''", "Barra": ["NNP", "NN"]}
READINGS = {"zorb": {"upos": "NOUN", "lemma": "Z", "feats": "Case=G"}, "quil je": {"lemma": "Q"}}
# Each model's corpus, and its options.
MODELS = {
    "hmm": ("english", {}),
    "hmm-order-1": ("english", {"order": 1, "tagset": "xpos"}),
    "hmm-uniform": ("english", {"unknown": "uniform", "tagset": "upos"}),
    "hmm-lexicon": ("english", {"tagset": "xpos"}),
    "hmm-foreign": ("foreign", {}),
    "laplace": ("english", {"smoothing": "laplace", "unknown": "uniform", "tagset": "xpos"}),
    "laplace-guessing": ("english", {"smoothing": "laplace", "alpha": 0.1}),
    "laplace-order-2": ("english", {"smoothing": "laplace", "order": 2, "tagset": "upos"}),
    "crf": ("english", {"method": "crf"}),
    "crf-adapted": ("garbled", {"init": "crf.tagger", "epochs": 1}),
    "crf-sharp": ("english", {"method": "crf", "epochs": 60}),
    "crf-lexicon": ("english", {"method": "crf", "tagset": "xpos"}),
    "crf-foreign": ("foreign", {"method": "crf", "tagset": "xpos"}),
    "hmm-full": ("foreign", {}),
    "crf-full": ("foreign", {"method": "crf"}),
    "hmm-dictionary-full": ("foreign", {"dictionary": True}),
    "crf-dictionary-full": ("foreign", {"method": "crf", "dictionary": True}),
    "hmm-continued-full": ("unpunctuated", {"init": "hmm-dictionary-full.tagger"}),
    "crf-continued-full": ("unpunctuated", {"init": "crf-dictionary-full.tagger"}),
    "crf-unpunctuated-full": ("unpunctuated", {"method": "crf"}),
    "hmm-readings-full": ("foreign", {}),
}
AWKWARD = [
    "Zorb",
    "The zorb fish can book the the Barra .",
    '" Watch it , " she said , " and the \' light \' mills \' fish . "',
    "“ Anna ’s book ” [ 2 ] { costs } € 4.50 or £ 3 — « they » say …",
    "THE FERRY FLIES TO lisbon -LRB- 1\\/2 -RRB- ; NaN iPhone B12 x-ray 😀 字 é naïve",
    "harbourless harbourfulnesses bookishnesses booking mayor canal anti-harbour itinerantly",
    '"',
    "Је да ће ђак , 2020 zorb .",
    " ".join(invented.WORDS.values()),
]
OBSERVED = [[0, 1, 1, 0, 2], [0.1, 2.5, 3.0, -0.2]]


def answers(model, words):
    """All that the documented calls say of one sentence."""
    found = {}
    for tagset in model.tagsets:
        first, last = model.tags(tagset)[0], model.tags(tagset)[-1]
        allowed = [[first, last], *[None] * (len(words) - 1)]
        found[tagset] = {
            "tags": model.predict([words], tagset)[0],
            "beam": model.predict([words], tagset, beam=2)[0],
            "probabilities": model.probabilities(words, tagset=tagset),
            "restricted": model.probabilities(words, tagset=tagset, allowed=allowed),
            "nbest": [list(one) for one in model.nbest(words, 4, tagset=tagset)],
        }
    steps = tagger.explain(model, words).steps
    found["known"] = [step.known for step in steps]
    found["candidates"] = [[one.label() for one in step.candidates] for step in steps]
    if "lemma" in model.columns:
        found["analyses"] = [[token.lemma, token.feats] for token in model.annotate([words])[0]]
    return found


def cuts(model, text):
    """The words of each token of each sentence."""
    sentences = model.tag_text(text)
    return [[[word.form for word in token.words] for token in tokens] for tokens in sentences]


def general_answers(model):
    observed = OBSERVED[not isinstance(model.emissions, tagger.Categorical)]
    states, log_prob = model.decode(observed)
    return [np.asarray(states).tolist(), float(log_prob), float(model.log_likelihood(observed))]


def general_models():
    start, moves = [0.6, 0.4], np.array([[0.7, 0.3], [0.2, 0.8]])
    symbols = tagger.Categorical([[0.5, 0.4, 0.1], [0.1, 0.3, 0.6]])
    mixture = tagger.GaussianMixture([[0.5, 0.5]] * 2, [[[0], [1]], [[2], [3]]], np.ones((2, 2, 1)))
    return {
        "general-categorical": tagger.HMM(start, moves, symbols),
        "general-sparse": tagger.HMM(start, csr_array(moves), symbols),
        "general-gaussian": tagger.HMM(start, moves, tagger.Gaussian([[0], [3]], [[1], [2]])),
        "general-mixture": tagger.HMM(start, moves, mixture),
    }


def sharpened(model):
    """Scale a CRF's weights to the size that millions of words give them."""
    stream = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(model.to_bytes())) as old, zipfile.ZipFile(stream, "w") as new:
        for name in old.namelist():
            with new.open(name, "w") as member:
                if Path(name).name == "weights.npy":
                    weights = np.load(io.BytesIO(old.read(name)))
                    np.save(member, np.clip(weights * 1.5, -127, 127).astype(np.int8))
                else:
                    member.write(old.read(name))
    return from_bytes(stream.getvalue())


def pin_neural(folder):
    """Save a tiny encoder and a model of it, whose file names no folder of this computer."""
    sentences = [[word for word, *_ in rows] for rows in invented.foreign(1, 25)]
    encoder = save_tiny_encoder(folder / "encoder", sentences).resolve()
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "foreign.conllu")
        path.write_text(invented.full_conllu(invented.foreign(0, 400)), encoding="utf-8")
        model = tagger.train(tagger.read_corpus(path), method="neural", encoder=encoder, epochs=8)
    with (
        zipfile.ZipFile(io.BytesIO(model.to_bytes())) as old,
        zipfile.ZipFile(folder / "neural.tagger", "w", zipfile.ZIP_DEFLATED) as new,
    ):
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(bytes(encoder), b"./encoder"))
    return [[words, neural_answers(model, words)] for words in sentences]


def neural_answers(model, words):
    """Each word's probabilities, FEATS and lemma."""
    found = zip(model.probabilities(words), model.annotate([words])[0], strict=True)
    return [[probabilities, token.feats, token.lemma] for probabilities, token in found]


def pin(folder):
    folder.mkdir(parents=True)
    recorded = {}
    for name, (language, options) in MODELS.items():
        make = getattr(invented, language)
        if "init" in options:
            options = options | {"init": folder / options["init"]}
        with tempfile.TemporaryDirectory() as scratch:
            path = Path(scratch, f"{language}.conllu")
            write = invented.full_conllu if name.endswith("full") else invented.conllu
            path.write_text(write(make(0, 2500)), encoding="utf-8")
            if "dictionary" in options:
                options = options | {"dictionary": Path(scratch, "forms.tsv")}
                options["dictionary"].write_text(invented.dictionary(), encoding="utf-8")
            model = tagger.train(tagger.read_corpus(path), **options)
        if "readings" in name:
            model = model.with_lexicon(READINGS)
        if name.endswith("lexicon"):
            model = model.with_lexicon(LEXICON).with_temperature(2.5)
        if name.endswith("sharp"):
            model = sharpened(model)
        model.save(folder / f"{name}.tagger")
        sentences = [[word for word, *_ in rows] for rows in make(1, 25)]
        sentences += [[word.upper() for word in words] for words in sentences[:3]]
        if name.endswith("full"):  # new words, whose lemmas have to be ranked
            sentences += [[word[0] + word for word in words] for words in sentences[:25]]
        sentences += [line.split() for line in AWKWARD]
        recorded[name] = {
            "info": model.info,
            "sentences": [[words, answers(model, words)] for words in sentences],
        }
        if name.endswith("full"):
            text = "".join(map(invented.text_of, make(2, 60))) + "Zorb quil je, 35. Је да."
            recorded[name]["text"] = [text, cuts(model, text)]
    for name, model in general_models().items():
        model.save(folder / f"{name}.tagger")
        recorded[name] = general_answers(model)
    recorded["neural"] = pin_neural(folder / "neural")
    rounded = json.loads(json.dumps(recorded), parse_float=lambda text: round(float(text), 7))
    (folder / "answers.json.gz").write_bytes(gzip.compress(json.dumps(rounded).encode(), mtime=0))


if __name__ == "__main__":
    pin(Path(sys.argv[1]))
