"""A model's parts, and the order in which they fill the columns of a Document."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any

from tagger import lattice
from tagger.columns import Column, column_of
from tagger.document import EMPTY, Document
from tagger.errors import InputError
from tagger.labels import Labels, Limits
from tagger.lattice import Trellis
from tagger.models import given, lists, restrictions, saving
from tagger.models.asides import around_asides
from tagger.models.lexicon import NO_LEXICON, UserLexicon
from tagger.models.methods import Scorer
from tagger.models.missing_kinds import MissingKinds
from tagger.models.ranking import best_taggings
from tagger.models.restrictions import Restrictions
from tagger.models.unseen import UnseenInput
from tagger.storage import container
from tagger.text import Tokenizer
from tagger.words.capitals import recased
from tagger.words.dictionary import Dictionary
from tagger.words.quotes import directed

if TYPE_CHECKING:
    pass


EachAllowed = Iterable[Restrictions | None] | None


@dataclass(frozen=True, eq=False, repr=False)
class Pipeline:
    """The parts of a model. `Tagger` adds the calls that take and return plain Python values."""

    info: dict[str, Any]
    """The method, its options, and the corpora with their sizes and licences."""
    tokenizer: Tokenizer
    scorer: Scorer
    features: saving.Analyser | None = None
    lemmatizer: saving.Analyser | None = None
    temperature: float = 1.0
    """Scores are divided by this before they become probabilities."""
    lexicon: UserLexicon = NO_LEXICON
    dictionary: Dictionary = field(default_factory=Dictionary)
    """Forms with their lemmas, from outside the corpus. The parts that use it share it."""
    missing_kinds: MissingKinds = field(default_factory=dict)
    """What digits or punctuation get, if the treebank had none."""
    format: int = container.FORMAT
    """That of the file which the model was read from."""
    _unseen: UnseenInput = field(init=False)
    _scorer_feats: Callable[[Document, Limits | None, Any], Column] | None = field(init=False)
    """The scorer's `feats`, if it chooses FEATS along with the tags."""

    def __post_init__(self) -> None:
        unseen = UnseenInput(self.tokenizer.orthography, self.missing_kinds, self.scorer.knows)
        object.__setattr__(self, "_unseen", unseen)
        object.__setattr__(self, "_scorer_feats", getattr(self.scorer, "feats", None))

    @property
    def labels(self) -> Labels:
        return self.scorer.labels

    @property
    def tagsets(self) -> tuple[str, ...]:
        """Which of "xpos" and "upos" the model predicts. The first is the default."""
        return self.labels.tagsets

    @property
    def columns(self) -> tuple[str, ...]:
        """Its tag sets, then "feats" and "lemma" if it predicts those."""
        parts = {"feats": self.features or self._scorer_feats, "lemma": self.lemmatizer}
        given = (name for name, part in parts.items() if part or name in self.lexicon.columns)
        return (*self.tagsets, *given)

    def tag_batch(
        self,
        batch: Document,
        *,
        tagset: str | None = None,
        beam: int | None = None,
        allowed: EachAllowed = None,
        probabilities: bool = False,
        nbest: int | None = None,
        columns: Collection[str] = (),
        keep: bool = False,
    ) -> Document:
        """Return a document from the tokenizer or from `flatten` with its tag columns filled.

        `columns` may ask for "feats" and "lemma" as well. With `keep`, each value that the
        document already has stays, and the others are chosen to fit. A gap is written "_".
        """
        offsets = _checked_offsets(batch)
        known = batch.coded if keep else {}
        wanted = {columns} if isinstance(columns, str) else set(columns)
        if lacking := wanted and wanted.difference(self.columns, known):
            raise InputError(
                f"this model gives no {min(lacking)!r}, only {', '.join(self.columns)}. "
                "Train one on a corpus that fills that column."
            )
        limits = restrictions.by_position(allowed, offsets, self.labels, tagset)
        if known:
            limits = given.limits_of(batch, self.labels, limits)
        decode = partial(self._decode, tagset, beam, probabilities, nbest)
        tagged = (
            around_asides(batch, limits, decode) if len(batch.asides) else decode(batch, limits)
        )
        if known:
            tagged = given.imposed(tagged, known)
        elif self.info["method"] == "neural":  # Its output may become a corpus for a fast model.
            tagged = tagged.replace(is_model_labelled=True)
        for name in self._in_order(wanted) if wanted else ():
            tagged = self._with_column(name, tagged, known.get(name))
        return tagged

    def trellis(self, document: Document, limits: Limits | None = None) -> Trellis:
        """Return each word's candidates and their scores, which are what the decoder works on.

        This is the one place where `limits` and the lexicon are applied, whatever the scorer.
        """
        scored, limits = self._for_scorer(document, limits)
        trellis = self.scorer.trellis(scored, limits)
        return lattice.limited(trellis, limits) if limits else trellis

    def _for_scorer(
        self, document: Document, limits: Limits | None
    ) -> tuple[Document, Limits | None]:
        forms = self._directed(document)
        limits = self._unseen.limits(document.forms, self.lexicon.limits(forms, limits))
        return self.as_scored(document, forms), limits

    def as_scored(self, document: Document, forms: Column | None = None) -> Document:
        """Return a document with its words spelt as the scorer looks them up."""
        forms = self._respelt(self._directed(document) if forms is None else forms, document)
        if forms is document.forms:
            return document
        return document.replace(words=forms, written=document.forms)

    def _directed(self, document: Document) -> Column:
        spans = None if document.starts is None else (document.starts, document.ends)
        return directed(document.forms, document.offsets, spans, self.scorer.knows)

    def _respelt(self, forms: Column, document: Document) -> Column:
        """Return the words in the treebank's letters, and in their usual case."""
        forms, conventions = self._unseen.respelt(forms), self.tokenizer.conventions
        if not conventions.recases:
            return forms
        return recased(forms, document.offsets, self.scorer.knows, conventions.dotless_i)

    def _decode(
        self,
        tagset: str | None,
        beam: int | None,
        probabilities: bool,
        nbest: int | None,
        document: Document,
        limits: Limits | None,
    ) -> Document:
        tagset = tagset or self.tagsets[0]
        tags, transitions = self.labels.column(tagset), self.scorer.transitions
        trellis = self.trellis(document, limits)
        path = lattice.viterbi(transitions, trellis, beam).states
        columns = self.labels.coded(path, document.forms.table)
        if self._scorer_feats:
            feats = self._scorer_feats(*self._for_scorer(document, limits), path)
            columns["feats"] = self._unseen.feats(document.forms, feats)
        chosen = others = ranked = None
        if probabilities:
            cells = lattice.posteriors(transitions, trellis, temperature=self.temperature).cells
            chosen, others = lists.tag_probabilities(trellis, cells, path, tags)
        if nbest is not None:
            ranked = best_taggings(transitions, trellis, tags, nbest, beam, self.temperature)
        return document.replace(
            columns=columns, tagset=tagset, probabilities=chosen, alternatives=others, nbest=ranked
        )

    def _in_order(self, wanted: Collection[str]) -> list[str]:
        """Return the columns to fill after the tags, for these to be filled. Lemmas need FEATS."""
        needed = ["feats", "lemma"] if "lemma" in wanted else ["feats"] * ("feats" in wanted)
        columns = self.columns
        return [name for name in needed if name in columns]

    def _with_column(self, name: str, tagged: Document, known: Column | None = None) -> Document:
        """Fill in "feats" or "lemma". Known values come first, then the lexicon's, then our own."""
        if (listed := self.lexicon.column(name, tagged)) is not None:
            known = given.filled(known, listed)
        part = self.features if name == "feats" else self.lemmatizer
        if part:
            forms = self._respelt(tagged.forms, tagged)
            seen = tagged if forms is tagged.forms else tagged.replace(words=forms)
            predicted = part.predict(seen if known is None else seen.with_columns({name: known}))
            corrected = self._unseen.feats if name == "feats" else self._unseen.lemmas
            predicted = corrected(tagged.forms, predicted)
        else:  # Either the scorer has filled this column, or only the lexicon has values for it.
            predicted = tagged.coded.get(name) or column_of(
                [EMPTY] * len(tagged.forms), tagged.forms.table
            )
        return tagged.with_columns({name: given.filled(known, predicted)})


def _checked_offsets(batch: Document) -> list[int]:
    """Kernels check no index, so the sentences must cover the words exactly."""
    if not isinstance(batch, Document):
        raise InputError("expected a Document. Make one with tagger.models.flatten(sentences).")
    offsets: list[int] = batch.offsets.tolist()
    if offsets[:1] != [0] or offsets[-1] != len(batch.forms) or offsets != sorted(offsets):
        raise InputError(
            f"the document's offsets must rise from 0 to its {len(batch.forms)} words. "
            "After changing words, make a new one with tagger.models.flatten(sentences)."
        )
    return offsets
