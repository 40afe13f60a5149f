"""How the weights that choose FEATS are trained, afresh or from those of an earlier model."""

from collections.abc import Callable

import numpy as np

from tagger.columns import Column, Table, column_of
from tagger.morphology.feats.context import Context
from tagger.morphology.feats.gold import Codes, GoldFeats
from tagger.morphology.feats.inventory import Inventory
from tagger.morphology.feats.learning import BundleTrainer
from tagger.morphology.feats.scoring import BundleScorer
from tagger.morphology.inputs import plain, swapped
from tagger.progress import progress

# These were chosen on dev splits.
RATE = 0.05
DAMPING = 0.1
NEGLIGIBLE = 0.02  # Smaller gradients are skipped, which saves most of the time.
DROPOUT = 0.1
MASKED_SHARE = 0.25  # This share of words is read as if new, so that context is learned too.
# The share of fine tags that training swaps is this over the square root of the words per tag.
TAG_NOISE = 4.0
MOST_EPOCHS, FEWEST_EPOCHS = 12, 2
MOST_UPDATES = 1_000_000  # A large corpus gets only enough epochs to see this many words.
FEWEST_UPDATES = 40_000  # A tiny one gets up to four times MOST_EPOCHS, to see this many.
BYTES_PER_WORD, FEWEST_BYTES = 32, 1 << 16
LARGE_CORPUS = 150_000  # words
SENTENCES_PER_RATE = 50  # The learning rate falls after each such batch.
RATE_EXPONENT = 0.8  # The rate is scaled by the new words' share of all words, to this power.
FURTHER_EPOCHS = 6  # A model that continues gets this many, and then some rounds of corrections.
CORRECTION_ROUNDS, CORRECTION_RATE = 30, 0.2


def context_for(gold: GoldFeats) -> Context:
    """With more to learn from, a word's own scores are surer, so less context need be read."""
    return Context() if len(gold.forms) < LARGE_CORPUS else Context(beam=5.0, lead=3.25, sure=0.97)


def epochs_for(words: int) -> int:
    epochs = min(max(MOST_UPDATES // words, FEWEST_EPOCHS), MOST_EPOCHS)
    return max(epochs, min(FEWEST_UPDATES // words, 4 * MOST_EPOCHS))


def weight_count(gold: GoldFeats, inventory: Inventory, max_bytes: int) -> int:
    slots = min(BYTES_PER_WORD * len(gold.forms), max_bytes - inventory.width)
    return max(slots, FEWEST_BYTES) + inventory.width


def fit(
    gold: GoldFeats, states: Codes, scorer: BundleScorer, epochs: int | None, words_seen: int = 0
) -> None:
    """Train the scorer's weights in place towards each word's state, at a rate that falls to 0.

    The more words the weights have already seen, the lower the rate, so that they forget little.
    """
    size, weights = len(gold.forms), scorer.weights
    epochs = epochs_for(size) if epochs is None else epochs
    rate = RATE * (size / (size + words_seen)) ** RATE_EXPONENT
    weights.start_training(DAMPING, NEGLIGIBLE, DROPOUT)
    spellings = list(map(plain, gold.table.strings))
    trainer, random = BundleTrainer(scorer), np.random.default_rng(0)
    spans = np.column_stack([gold.offsets[:-1], gold.offsets[1:]])
    # A fine tag often spells out the features. Shown only right ones, the model would copy the
    # tagger's every error. The fewer examples each tag has, the more errors the tagger will make.
    noise = min(TAG_NOISE * np.sqrt((len(np.unique(gold.fine)) - 1) / (size + words_seen)), 0.5)
    endings = column_of([text[-2:] for text in spellings], Table()).codes.astype(np.int64)
    groups = endings[gold.forms] << 32 | gold.tags
    for epoch in progress(range(epochs), "FEATS", " epochs"):
        noisy = gold._replace(fine=gold.fine[swapped(groups, noise, random)])
        masked = (random.random(size, np.float32) < MASKED_SHARE).view(np.uint8)
        shuffled = random.permutation(spans)
        for first in range(0, len(spans), SENTENCES_PER_RATE):
            weights.optimizer.rate = rate * (1 - (epoch + first / len(spans)) / epochs)
            batch = shuffled[first : first + SENTENCES_PER_RATE].tolist()
            trainer.learn(noisy, spellings, states, batch, masked)


def correct(
    gold: GoldFeats, inventory: Inventory, scorer: BundleScorer, predict: Callable[[], Column]
) -> None:
    """Train the features of each word that `predict` still gets wrong, until it is right.

    A word that has several bundles in the corpus is left alone, since only context can decide it.
    """
    states, strings = gold.states(inventory, gold.bundles), gold.table.strings
    words = np.unique([gold.forms, gold.tags, gold.fine], axis=1, return_inverse=True)[1].ravel()
    known = states >= 0
    pairs = np.unique([words[known], states[known]], axis=1)
    is_wanted = known & (np.bincount(pairs[0], minlength=len(words))[words] == 1)
    scorer.weights.start_training(DAMPING, NEGLIGIBLE, dropout=0)
    scorer.weights.optimizer.rate, trainer = CORRECTION_RATE, BundleTrainer(scorer)
    for _ in range(CORRECTION_ROUNDS):
        found = gold.states(inventory, predict().codes)
        if not (wrong := np.flatnonzero(is_wanted & (found != states)).tolist()):
            break
        for at in wrong:
            word, tag, fine = (strings[codes[at]] for codes in (gold.forms, gold.tags, gold.fine))
            trainer.correct(plain(word), tag, fine, states[at], found[at])
