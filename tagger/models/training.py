"""`train`: the one way to make a model. Each part learns what the corpus holds for it."""

from collections.abc import Callable, Collection
from dataclasses import replace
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
from tagger.models.saving import Analyser
from tagger.models.training_corpora import TrainingCorpora
from tagger.morphology import FeaturePredictor, Lemmatizer
from tagger.sentences import PLAIN_TAGS
from tagger.storage.container import FORMAT
from tagger.text import Tokenizer
from tagger.text.multiwords import with_multiwords
from tagger.training_data import Sentences, TrainingData, as_scored
from tagger.words.dictionary import Dictionary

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
    more_templates: tuple[str, ...] = (),
    **options: Any,
) -> Tagger:
    """Do the work of `tagger.train`. It and `TrainingData` say what the arguments mean."""
    extras = EXTRAS if columns is None else [columns] if isinstance(columns, str) else columns
    if strays := sorted(set(extras).difference(EXTRAS)):
        raise InputError(f"columns has {strays[0]!r}. Choose from {', '.join(EXTRAS)}.")
    start = init if init is None or isinstance(init, Tagger) else load(init)
    method = method or (start.method if start else "hmm")
    if start and method != start.method:
        raise OptionError(
            f"the model to continue from was trained with the method {start.method}, not {method}. "
            "Leave out the method, or train from scratch."
        )
    options = {name: value for name, value in options.items() if value is not None}
    _check_options(method, [*options, *(["init"] if start else [])])
    held_out = None if dev is None else HeldOut(dev, tagset)
    dictionary = (start.dictionary if start else Dictionary()) + (dictionary or Dictionary())

    corpora = TrainingCorpora([sentences, *more])
    if corpora.counts is not None:
        if method != "hmm":
            raise InputError(f"the method {method} cannot learn from counts. Give the sentences.")
        options["counts"] = corpora.counts
    if start:
        # A table without lemmas has `au ADP+DET` as one word, which the model knows how to cut.
        whole = [
            one if one.text else with_multiwords(one, start.tokenizer, keep=True)
            for one in corpora.keep_all()
        ]
        whole = list(map(start.tokenizer.orthography.converted, whole))
        corpora.kept = gaps.in_terms_of(start.scorer, whole, tagset)
        options["init"], tagset = start.scorer, None
    else:
        corpora.kept = gaps.self_filled(corpora.kept, tagset, dictionary)
        corpora.kept += list(missing_kinds.examples(corpora.kept))

    model = None
    documents = corpora.for_scorer(unwanted=set(EXTRAS).difference(extras))
    dev_documents = [as_scored(document) for document in held_out.documents] if held_out else []
    data = TrainingData(documents, tagset, dev_documents, dictionary, more_templates)
    for number, scorer in enumerate(METHODS[method].scorer().train(data, **options), 1):
        model = model or _first_model(method, scorer, corpora, dictionary, start)
        model = replace(model, scorer=scorer)
        if held_out and report:
            report(number, held_out.accuracy(model))
    assert model is not None
    model = _with_extras(model, corpora, extras, start is not None)
    return held_out.calibrated(model) if held_out else model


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


def _first_model(
    method: str,
    scorer: Scorer,
    corpora: TrainingCorpora,
    dictionary: Dictionary,
    start: Tagger | None,
) -> Tagger:
    """Join a scorer with the other parts of `start`, or else with a tokenizer that uses rules."""
    sources, words = corpora.sources.described(), corpora.word_counts()
    info = {"method": method, "options": scorer.saved().fields.get("options", {})}
    if start is None:
        return Tagger(
            info | {"corpora": sources},
            Tokenizer.train(words),
            scorer,
            temperature=round(scorer.temperature(sum(each["tokens"] for each in sources)), 2),
            dictionary=dictionary,
            missing_kinds=missing_kinds.learn(words, scorer.labels, _named(corpora.kept, scorer)),
        )
    info["corpora"] = [*start.info["corpora"], *sources]
    if notes := start.info.get("notes"):
        info["notes"] = _CONTINUED + notes.removeprefix(_CONTINUED)
    kinds = missing_kinds.continued(start.missing_kinds, words)
    return replace(start, info=info, dictionary=dictionary, missing_kinds=kinds, format=FORMAT)


def _named(documents: list[Document], scorer: Scorer) -> list[Document]:
    """Keep only the tag sets that a scorer predicts, and give plain tags the name of theirs."""
    names = (*scorer.labels.tagsets, "feats", "lemma")
    results = []
    for document in documents:
        columns = dict(document.coded)
        if PLAIN_TAGS in columns:
            columns[names[0]] = columns[PLAIN_TAGS]
        results.append(document.replace(columns={n: columns[n] for n in names if n in columns}))
    return results


def _with_extras(
    model: Tagger, corpora: TrainingCorpora, extras: Collection[str], continues: bool
) -> Tagger:
    """Train the parts that `extras` names, where the corpus allows."""
    documents, dictionary = _named(corpora.kept, model.scorer), model.dictionary
    if "text" in extras and (continues or any(document.text for document in documents)):
        taught = _trusted(documents, lambda one: bool(one.text))
        learn = model.tokenizer.continued if continues else Tokenizer.train
        model = replace(model, tokenizer=learn(corpora.word_counts(), taught, dictionary))
    if "feats" in extras and not getattr(model.scorer, "feats", None):
        model = replace(
            model, features=_trained(FeaturePredictor, model.features, documents, dictionary)
        )
    if "feats" not in model.columns:  # Lemmas must not rely on a column that tagging will lack.
        documents = [
            document.replace(columns={n: c for n, c in document.coded.items() if n != "feats"})
            for document in documents
        ]
    if "lemma" in extras:
        taught = _trusted(documents, lambda one: "lemma" in one.coded)
        model = replace(
            model, lemmatizer=_trained(Lemmatizer, model.lemmatizer, taught, dictionary)
        )
    return model


def _trained(
    kind: type[FeaturePredictor | Lemmatizer],
    earlier: Analyser | None,
    documents: list[Document],
    dictionary: Dictionary,
) -> Analyser | None:
    """Continue a model's part if it has one, and otherwise train one."""
    if earlier:
        return earlier.continued(documents, dictionary)
    return kind.train(documents, dictionary=dictionary)


def _trusted(documents: list[Document], can_teach: Callable[[Document], bool]) -> list[Document]:
    """Leave out model-labelled documents, unless no others can teach a part.

    Their tokens and lemmas come from parts like ours, so they would only repeat our mistakes.
    """
    others = [document for document in documents if not document.is_model_labelled]
    return others if any(map(can_teach, others)) else documents
