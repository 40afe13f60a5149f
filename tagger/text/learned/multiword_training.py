"""The parts that split multiword tokens, and how a treebank trains them.

affixes.py shows a token's affixes, core and stem. A split's *pattern* is its two affixes, with the
core's last two letters if there is a suffix. A *fold* is a part of the treebank (corpus.py).
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain, permutations, product
from typing import NamedTuple, Self

import numpy as np

from tagger.document import Document
from tagger.hashing import KeyTable
from tagger.storage.part import Part, joined
from tagger.text.flags import BEGINS_SENTENCE
from tagger.text.learned.affixes import Affix, find_affixes
from tagger.text.learned.classifier import Classifier, load_classifier, load_scores
from tagger.text.learned.corpus import multiwords_of, token_bounds, token_spans
from tagger.text.learned.counts import Keys, TokenCounts, level
from tagger.text.learned.fitting import ClassifierExamples, Softmax, fit
from tagger.text.learned.letters import keys_of
from tagger.text.learned.multiwords import SPLIT, AffixTable, find_multiwords, split_key
from tagger.text.learned.templates import DICTIONARY_TEMPLATES, MULTIWORD_TEMPLATES
from tagger.text.rules import Segmentation
from tagger.words.dictionary import Dictionary

# These were chosen on dev splits.
FEWEST_SURE = 4  # A pattern is sure if it is right for this many different tokens,
SURE_SHARE = 0.9  # and for this share of those that have it.
FAIR_TRIAL = 10  # An affix that fits this many new tokens, all wrongly, is tried on no more.
MOST_PAIRED = 12  # Only this many clitics, the commonest, are combined into new pairs.
PRIORS = (2.0, 1.0, 0.5, -3.0, 3.0)
"""The log odds of a token's usual split, of a stem that the treebank has, of a sure pattern or a
stem that the dictionary has, and of any other split. Last is the length from which an affix is
unlikely to follow a known word by chance."""


class Multiwords(NamedTuple):
    """The affixes, and the classifier that chooses among the splits that they allow."""

    prefixes: AffixTable
    suffixes: AffixTable
    classifier: Classifier
    sure: KeyTable
    """The `pattern` attributes that are believed even without a known stem."""
    priors: Sequence[float]
    dictionary: Dictionary | None = None

    def with_dictionary(self, dictionary: Dictionary) -> Self:
        """Return these parts, which consult this dictionary if they have templates for one."""
        is_used = DICTIONARY_TEMPLATES[0] in self.classifier.template_texts
        return self._replace(dictionary=dictionary if is_used else None)

    @classmethod
    def untrained(cls, has_dictionary: bool) -> Self:
        """Return parts that split nothing. Affix 0 is the empty one."""
        templates = MULTIWORD_TEMPLATES + DICTIONARY_TEMPLATES * has_dictionary
        classifier = Classifier("multiword", SPLIT, templates, (), np.zeros((0, 1)))
        empty = AffixTable([Affix(support=255)])
        return cls(empty, empty, classifier, KeyTable(), PRIORS)

    def saved(self) -> Part:
        """Return the plain data that `load` takes."""
        tables = {"prefixes": self.prefixes, "suffixes": self.suffixes}
        fields = {name: [*map(Affix.saved, table.affixes)] for name, table in tables.items()}
        sure = self.sure.keys().astype(np.uint32)
        arrays = {"sure_patterns": sure, "multiword_leans": np.array(self.priors)}
        return joined(Part(fields, arrays), self.classifier.saved())

    @classmethod
    def load(cls, part: Part) -> Self:
        """Check and rebuild what `saved` returned."""
        return cls(
            AffixTable([*map(Affix.load, part.fields["prefixes"])]),
            AffixTable([*map(Affix.load, part.fields["suffixes"])]),
            load_classifier(part, "multiword", SPLIT, 1),
            KeyTable(part.array("sure_patterns", np.uint32, None)),
            load_scores(part, "multiword_leans", np.float64, len(PRIORS)).tolist(),
        )


class MultiwordTrainer:
    """Finds the affixes of the folds' multiword tokens, and then trains the classifier."""

    def __init__(self, start: Multiwords, folds: Sequence[Document]) -> None:
        self._start, self._folds = start, folds
        self._sides = _Affixes(start.prefixes), _Affixes(start.suffixes)
        multiwords = list(map(multiwords_of, folds))
        affixed = find_affixes(chain.from_iterable(multiwords))
        self._truths = []  # For each fold, this has the numbers of each token's two affixes.
        self.split_keys: list[Keys] = []
        """For each fold, the key under which the split of each multiword token is counted."""
        for number, (fold, found) in enumerate(zip(folds, multiwords, strict=True)):
            pairs = [
                (self._sides[0].add(prefix, core, number), self._sides[1].add(suffix, core, number))
                for prefix, core, suffix in map(affixed.__getitem__, found)
            ]
            forms = keys_of([form for form, _ in found]).tolist()
            keys = [split_key(form, *pair) for form, pair in zip(forms, pairs, strict=True)]
            self.split_keys.append(np.array(keys, np.uint64))
            is_split = np.diff(token_bounds(fold)) > 1
            self._truths.append(np.zeros((len(is_split), 2), np.int64))
            self._truths[-1][is_split] = np.reshape(pairs, (-1, 2))
        self._sides[1].combine_clitics()

    def trained(self, counts: Sequence[TokenCounts]) -> Multiwords:
        """Train the parts. For each fold that gives examples, `counts` is from the other folds."""
        model = self._start._replace(sure=self._sure_patterns())
        folds = []
        for number, others in enumerate(counts):
            examples = self._examples(self._with_affixes(model, without=number), number, others)
            rows, is_right = examples.rows, examples.targets[:, 0]
            is_new = rows["whole"] + rows["split"] == 0
            for side, name in zip(self._sides, ("prefix", "suffix"), strict=True):
                side.trials.update(rows[name][is_new].tolist())
                side.proven.update(rows[name][is_new & is_right].tolist())
            # A token whose true split is not on offer says nothing about those that are.
            is_whole = ~self._truths[number][rows["token"]].any(axis=1)
            folds.append(examples.take(is_whole | np.isin(rows["token"], rows["token"][is_right])))
        return self._with_affixes(model)._replace(classifier=fit(model.classifier, Softmax, folds))

    def _with_affixes(self, model: Multiwords, without: int | None = None) -> Multiwords:
        prefixes, suffixes = (side.table(without) for side in self._sides)
        return model._replace(prefixes=prefixes, suffixes=suffixes)

    def _examples(self, model: Multiwords, number: int, counts: TokenCounts) -> ClassifierExamples:
        """Return the splits that a model considers for the tokens of one fold."""
        fold, recorder = self._folds[number], model.classifier.recorder()
        flags = np.isin(token_bounds(fold)[:-1], fold.offsets) * np.uint8(BEGINS_SENTENCE)
        tokens = Segmentation(token_spans(fold), flags)
        find_multiwords(fold.text or "", tokens, model._replace(classifier=recorder), counts)
        examples = ClassifierExamples.recorded_by(recorder)
        prefixes, suffixes = self._truths[number][examples.rows["token"]].T
        is_right = (examples.rows["prefix"] == prefixes) & (examples.rows["suffix"] == suffixes)
        return examples._replace(targets=is_right[:, None])

    def _sure_patterns(self) -> KeyTable:
        """Return the patterns that are right for nearly all the different tokens that have them."""
        model = self._with_affixes(self._start._replace(dictionary=None))
        nothing = TokenCounts.empty()
        folds = [self._examples(model, number, nothing) for number in range(len(self._folds))]
        keys = [fold.rows["pattern"].astype(np.uint64) << 32 | fold.rows["key"] for fold in folds]
        pairs, firsts = np.unique(np.hstack(keys), return_index=True)
        is_right = np.vstack([fold.targets for fold in folds])[firsts, 0]
        patterns, numbers, counts = np.unique(pairs >> 32, return_inverse=True, return_counts=True)
        right = np.bincount(numbers[is_right], minlength=len(patterns))
        sure = patterns[right >= np.maximum(FEWEST_SURE, SURE_SHARE * counts)]
        return KeyTable(np.union1d(self._start.sure.keys(), sure))


class _Affixes:
    """The prefixes, or the suffixes, with the evidence that each combines with new cores."""

    def __init__(self, start: AffixTable) -> None:
        self._support = [affix.support for affix in start.affixes]
        self._numbers = {affix._replace(support=0): at for at, affix in enumerate(start.affixes)}
        self._cores: defaultdict[int, dict[str, int]] = defaultdict(dict)
        """For each affix and core, the fold that has them, or -1 if several do."""
        self.trials: Counter[int] = Counter()
        """How many new tokens each affix fitted. It is `proven` if it was right for one."""
        self.proven = set(range(len(start.affixes)))
        self._combined: set[int] = set()

    def add(self, affix: Affix, core: str, fold: int) -> int:
        """Note that a fold has an affix with this core, and return the affix's number."""
        number = self._numbers.setdefault(affix, len(self._numbers))
        if len(core) > 1 and self._cores[number].setdefault(core, fold) != fold:
            self._cores[number][core] = -1
        return number

    def combine_clitics(self) -> None:
        """Add the combinations of clitics and accents that the treebank lacks only by chance.

        Any clitic may put an accent on the core if one does, and any two may follow each other if
        two do. So `dámelo` and `verte` together allow `siéntate` and `comprártelo`.
        """
        core_counts: Counter[tuple[str, ...]] = Counter()
        accents = {""}
        for affix, number in self._numbers.items():
            is_plain = affix.words and "".join(affix.words) == affix.written and not affix.added
            if is_plain and self._cores[number]:
                core_counts[affix.words] += len(self._cores[number])
                accents.add(affix.accent)
        sequences = set(core_counts)
        singles = [words[0] for words, _ in core_counts.most_common() if len(words) == 1]
        if len(singles) < len(sequences):
            sequences.update(permutations(singles[:MOST_PAIRED], 2))
        for words, accent in sorted(product(sequences, accents)):
            affix = Affix("".join(words), words, accent=accent)
            self._combined.add(self._numbers.setdefault(affix, len(self._numbers)))

    def table(self, without: int | None) -> AffixTable:
        """Return the affixes with the support that all folds give them, or all but one."""
        affixes = []
        for affix, number in self._numbers.items():
            cores = sum(fold != without for fold in self._cores[number].values())
            cores = max(cores, int(number in self._combined))
            if without is None and self.trials[number] >= FAIR_TRIAL and number not in self.proven:
                cores = 0
            earlier = self._support[number] if number < len(self._support) else 0
            affixes.append(affix._replace(support=max(int(level(cores)), earlier)))
        return AffixTable(affixes)
