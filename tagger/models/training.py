"""`train`: the one way to make a model. Each part learns what the corpus holds for it."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace
from itertools import chain
from typing import Any

from tagger.document import Document
from tagger.errors import InputError, OptionError
from tagger.files import PathLike
from tagger.hmm.counts import Counts
from tagger.models import gaps, missing_kinds
from tagger.models.calibration import HeldOut
from tagger.models.loading import load
from tagger.models.methods import METHODS, Scorer
from tagger.models.model import Tagger
from tagger.models.saving import with_dictionary
from tagger.morphology import FeaturePredictor, Lemmatizer
from tagger.sentences import PLAIN_TAGS
from tagger.storage.container import FORMAT
from tagger.text import Tokenizer
from tagger.training_data import Sentences, Sources, TrainingData, as_scored
from tagger.words.dictionary import Dictionary
from tagger.words.spelling import normalize

EXTRAS = ("text", "feats", "lemma")
"""What a model learns besides tags, where the corpus has it."""
_CONTINUED = "This model continues from one that had these notes: "


def train(
    sentences: Sentences | Counts,
    *more: Sentences | Counts,
    method: str | None = None,
    tagset: str | None = None,
    columns: Collection[str] | None = None,
    dictionary: Dictionary | None = None,
    init: Tagger | PathLike | None = None,
    dev: Sentences | None = None,
    report: Callable[[int, float], None] | None = None,
    **options: Any,
) -> Tagger:
    """Do the work of `tagger.train`, which says what the arguments mean."""
    extras = EXTRAS if columns is None else [columns] if isinstance(columns, str) else columns
    if strays := sorted(set(extras).difference(EXTRAS)):
        raise InputError(f"columns has {strays[0]!r}. Choose from {', '.join(EXTRAS)}.")
    method = method or ("hmm" if init is None else "crf")
    options = {name: value for name, value in options.items() if value is not None}
    _check_options(method, [*options, *(() if init is None else ["init"])])
    start = init if init is None or isinstance(init, Tagger) else load(init)
    held_out = None if dev is None else HeldOut(dev, tagset)

    material = _Material([sentences, *more])
    material.dictionary = (start.dictionary if start else Dictionary()) + (
        dictionary or Dictionary()
    )
    if material.counts is not None:
        if method != "hmm":
            raise InputError(
                f"a {method.upper()} cannot be trained from counts. Give the sentences."
            )
        options["counts"] = material.counts
    if start:
        material.adapt(start.scorer, tagset)
        options["init"], tagset = start.scorer, None
    else:
        material.kept = gaps.self_filled(material.kept, tagset)
        material.kept += list(missing_kinds.examples(material.kept))

    model = None
    unwanted = set(EXTRAS).difference(extras)
    dev_documents = [as_scored(document) for document in held_out.documents] if held_out else []
    data = TrainingData(material.documents(unwanted), tagset, dev_documents, material.dictionary)
    scorers = METHODS[method].scorer().train(data, **options)
    for number, scorer in enumerate(scorers, 1):
        model = replace(model, scorer=scorer) if model else _model(method, scorer, material, start)
        if held_out and report:
            report(number, held_out.accuracy(model))
    assert model is not None
    if start and columns is None:  # a small corpus would make worse parts than it has
        extras = [name for name in ("feats", "lemma") if name not in start.columns]
    model = _with_extras(model, material, extras)
    return held_out.calibrated(model) if held_out else model


class _Material:
    """The corpora. Plain tags stream past, and documents that hold more are kept."""

    def __init__(self, corpora: Iterable[Sentences | Counts]) -> None:
        self.sources = Sources()
        self.words: Counter[str] = Counter()
        self.counts: Counts | None = None
        self.dictionary = Dictionary()
        self.kept: list[Document] = []
        self._streams: list[Iterable[Document]] = []
        for corpus in corpora:
            if isinstance(corpus, Counts):
                self.counts = (self.counts or Counts()) + corpus
                self.sources += corpus.sources
                for (word, _), count in corpus.emissions.items():
                    self.words[word] += count
                continue
            documents = self.sources.read(corpus)
            if (first := next(documents, None)) and PLAIN_TAGS in first.columns:
                self._streams.append(self._streamed(chain([first], documents)))
            elif first:
                self.kept += [first, *documents]

    def _streamed(self, documents: Iterable[Document]) -> Iterator[Document]:
        for piece in documents:
            [document] = gaps.self_filled([piece], None)
            if PLAIN_TAGS not in document.columns:
                self.kept.append(document)
            yield document

    def documents(self, unwanted: Collection[str]) -> Iterator[Document]:
        """Yield all the corpora as a scorer learns from them, without the `unwanted` columns."""
        has_others = bool(self._streams) or not all(one.is_model_labelled for one in self.kept)
        for document in map(as_scored, chain(self.kept.copy(), *self._streams)):
            if not (document.is_model_labelled and has_others):
                self.words.update(document.words)
            columns = {name: each for name, each in document.coded.items() if name not in unwanted}
            yield document.replace(columns=columns)

    def word_counts(self) -> Counter[str]:
        """Count the words so far by normalized spelling. See `_trusted` for those left out."""
        counts: Counter[str] = Counter()
        for word, count in self.words.items():
            counts[normalize(word)] += count
        return counts

    def adapt(self, scorer: Scorer, tagset: str | None) -> None:
        self.kept = gaps.in_terms_of(scorer, [*self.kept, *chain(*self._streams)], tagset)


def _check_options(method: str, given: list[str]) -> None:
    if method not in METHODS:
        raise InputError(f"method is {method!r}. Choose {' or '.join(map(repr, METHODS))}.")
    for name in given:
        if name not in METHODS[method].scorer().OPTIONS:
            owners = [other for other in METHODS if name in METHODS[other].scorer().OPTIONS]
            raise OptionError(
                f"{name} is an option of the method {owners[0]}, not of {method}. "
                "Leave it out, or change the method."
                if owners
                else f"there is no training option {name!r}. Check the spelling."
            )


def _model(method: str, scorer: Scorer, material: _Material, start: Tagger | None) -> Tagger:
    """The scorer, with the tokenizer's rules or else with the other parts of `start`."""
    corpora = material.sources.described()
    info = {"method": method, "options": scorer.saved().fields.get("options", {})}
    if start is None:
        temperature = scorer.temperature(sum(corpus["tokens"] for corpus in corpora))
        words = material.word_counts()
        return Tagger(
            info | {"corpora": corpora},
            Tokenizer.train(words),
            scorer,
            temperature=round(temperature, 2),
            dictionary=material.dictionary,
            missing_kinds=missing_kinds.learn(words, scorer.labels, material.kept),
        )
    info["corpora"] = [*start.info["corpora"], *corpora]
    if notes := start.info.get("notes"):
        info["notes"] = _CONTINUED + notes.removeprefix(_CONTINUED)
    kinds = missing_kinds.continued(start.missing_kinds, material.word_counts())
    changes = {"dictionary": material.dictionary, "missing_kinds": kinds, "format": FORMAT}
    return replace(start, info=info, scorer=scorer, **changes)


def _with_extras(model: Tagger, material: _Material, extras: Collection[str]) -> Tagger:
    """Train these parts, where the corpus allows. They see only the columns that are predicted."""
    names = (*model.columns, *extras)
    documents = [
        document.replace(columns={n: document.columns[n] for n in names if n in document.columns})
        for document in material.kept
    ]
    if "text" in extras and any(document.text for document in documents):
        model = replace(
            model,
            tokenizer=with_dictionary(Tokenizer.train, model.dictionary)(
                material.word_counts(), _trusted(documents, lambda one: bool(one.text))
            ),
        )
    if "feats" in extras:
        model = replace(
            model,
            features=with_dictionary(FeaturePredictor.train, model.dictionary)(documents)
            or model.features,
        )
    if "lemma" in extras:
        model = replace(
            model,
            lemmatizer=with_dictionary(Lemmatizer.train, model.dictionary)(
                _trusted(documents, lambda one: "lemma" in one.coded)
            )
            or model.lemmatizer,
        )
    return model


def _trusted(documents: list[Document], can_teach: Callable[[Document], bool]) -> list[Document]:
    """Leave out model-labelled documents, unless no others can teach a part.

    Their tokens and lemmas come from parts like ours, so they would only repeat our mistakes.
    """
    others = [document for document in documents if not document.is_model_labelled]
    return others if any(map(can_teach, others)) else documents
