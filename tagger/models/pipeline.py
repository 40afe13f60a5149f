"""A model's parts, and the order in which they fill the columns of a Document."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from tagger import lattice
from tagger.columns import Column, column_of
from tagger.document import EMPTY, Document, Positions
from tagger.errors import InputError
from tagger.labels import Labels, Limits
from tagger.lattice import Trellis
from tagger.lazy import cached_property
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
    """What digits, punctuation, emoji or addresses get, if the treebank had none."""
    format: int = container.FORMAT
    """The format of the file that the model was read from."""
    _unseen: UnseenInput = field(init=False)
    _scorer_feats: Callable[[Document, Limits | None, Any], Column] | None = field(init=False)
    """This is the scorer's method `feats`, if it chooses FEATS along with the tags."""

    def __post_init__(self) -> None:
        unseen = UnseenInput(self.tokenizer.orthography, self.missing_kinds, self.scorer.knows)
        object.__setattr__(self, "_unseen", unseen)
        object.__setattr__(self, "_scorer_feats", getattr(self.scorer, "feats", None))

    @cached_property
    def labels(self) -> Labels:
        return self.scorer.labels

    @property
    def tagsets(self) -> tuple[str, ...]:
        """Which of "xpos" and "upos" the model predicts. The first is the default."""
        return self.labels.tagsets

    @cached_property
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
        scored, limits = self.for_scorer(document, limits)
        trellis = self.scorer.trellis(scored, limits)
        return lattice.limited(trellis, limits) if limits else trellis

    def for_scorer(
        self, document: Document, limits: Limits | None
    ) -> tuple[Document, Limits | None]:
        """Spell the words as the scorer looks them up, and add the model's own limits on tags."""
        written, offsets = document.forms, document.offsets
        spans = None if document.starts is None else (document.starts, document.ends)
        forms = directed(written, offsets, spans, self.scorer.knows)
        if self.lexicon.states or self.missing_kinds:
            limits = self._unseen.limits(written, self.lexicon.limits(forms, limits))
        forms = self._respelt(forms, offsets)
        if forms is not written:
            document = document.replace(words=forms, written=written)
        return document, limits

    def _respelt(self, forms: Column, offsets: Positions) -> Column:
        """Return the words in the treebank's spelling, and in their usual case."""
        forms, conventions = self._unseen.respelt(forms), self.tokenizer.conventions
        if not conventions.recases:
            return forms
        usual: Column = recased(forms, offsets, self.scorer.knows, conventions.dotless_i)
        return usual

    def _decode(
        self,
        tagset: str | None,
        beam: int | None,
        probabilities: bool,
        nbest: int | None,
        document: Document,
        limits: Limits | None,
    ) -> Document:
        """Fill in the tags, with their probabilities and the best taggings if those are wanted."""
        tagset = tagset or self.labels.tagsets[0]
        tags, transitions = self.labels.column(tagset), self.scorer.transitions
        trellis = self.trellis(document, limits)
        path = lattice.viterbi(transitions, trellis, beam).states
        columns = self.labels.coded(path, document.forms.table)
        if self._scorer_feats:
            feats = self._scorer_feats(*self.for_scorer(document, limits), path)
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
        """Return the columns to fill after the tags, in order. Lemmas need FEATS first."""
        needed = ["feats", "lemma"] if "lemma" in wanted else ["feats"] * ("feats" in wanted)
        return [name for name in needed if name in self.columns]

    def _with_column(self, name: str, tagged: Document, known: Column | None = None) -> Document:
        """Fill in "feats" or "lemma". Known values come first, then the lexicon's, then our own."""
        if (listed := self.lexicon.column(name, tagged)) is not None:
            known = given.filled(known, listed)
        part = self.features if name == "feats" else self.lemmatizer
        if part:
            forms = self._respelt(tagged.forms, tagged.offsets)
            seen = tagged if forms is tagged.forms else tagged.replace(words=forms)
            predicted = part.predict(seen if known is None else seen.with_columns({name: known}))
            corrected = self._unseen.feats if name == "feats" else self._unseen.lemmas
            predicted = corrected(tagged.forms, predicted)
        else:  # Either the scorer has filled this column, or only the lexicon has values for it.
            blank = [EMPTY] * len(tagged.forms)
            predicted = column_of(tagged.coded.get(name, blank), tagged.forms.table)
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
