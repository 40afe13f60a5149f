"""Phone recognition on NLTK's TIMIT sample: MFCCs, three-state phones and Gaussian mixtures."""

import time
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from typing import IO, Any, NamedTuple

import click
import kaldi_native_fbank
import nltk
import numpy as np
import soundfile
from numpy.typing import NDArray
from scipy import signal, sparse, special

import corpora
import tagger
from experiments.applications.command import INPUT_FILE, Application

RATE = 16_000
HOP, WINDOW = 160, 400  # samples: Kaldi's frames are 25 ms long and 10 ms apart
PARTS = 3  # states in a phone
TEST_SPEAKERS = ["dr2-marc0", "dr4-falr0", "dr6-mbma1", "dr8-fbcg1"]
# Chosen with three of the training speakers held out.
COMPONENTS = 4
MIN_VARIANCE = 0.1
ACOUSTIC_SCALE = 0.2  # overlapping frames repeat their evidence

# The customary 39 classes for scoring TIMIT. The glottal stop, q, joins silence here.
FOLDED = {"ao": "aa", "ax": "ah", "ax-h": "ah", "axr": "er", "hv": "hh", "ix": "ih", "el": "l"}
FOLDED |= {"em": "m", "en": "n", "nx": "n", "eng": "ng", "zh": "sh", "ux": "uw"}
FOLDED |= dict.fromkeys(["pcl", "tcl", "kcl", "bcl", "dcl", "gcl", "h#", "pau", "epi", "q"], "sil")

Array = NDArray[Any]


class Utterance(NamedTuple):
    frames: Array
    """(time, feature)"""
    phones: Array
    """(time,)"""


def features(audio: Path | IO[bytes]) -> Array:
    """Thirteen MFCCs with their slopes and curvatures, standardised over the recording."""
    try:
        samples, rate = soundfile.read(audio, always_2d=True)
    except soundfile.LibsndfileError as error:
        raise tagger.InputError(f"{audio}: {error.error_string} Give WAV, FLAC or OGG.") from None
    if len(samples) < rate / 10:
        raise tagger.InputError(f"{audio} is under 0.1 s long. Give a longer recording.")
    samples = signal.resample_poly(samples.mean(axis=1), RATE, rate)
    options = kaldi_native_fbank.MfccOptions()
    options.frame_opts.dither = 0
    extractor = kaldi_native_fbank.OnlineMfcc(options)
    extractor.accept_waveform(RATE, (samples * 2**15).tolist())
    extractor.input_finished()
    cepstra = np.array([extractor.get_frame(frame) for frame in range(extractor.num_frames_ready)])
    changes = [signal.savgol_filter(cepstra, 7, 2, order, axis=0) for order in (1, 2)]
    frames = np.hstack([cepstra, *changes], dtype=np.float64)
    return np.asarray((frames - frames.mean(axis=0)) / np.maximum(frames.std(axis=0), 1e-3))


def read_timit(speakers: Sequence[str]) -> list[Utterance]:
    """Every speaker reads the two "sa" sentences, so they are left out, as is customary."""
    timit, utterances = nltk.corpus.timit, []
    for name in timit.utteranceids():
        speaker, sentence = name.split("/")
        if speaker in speakers and not sentence.startswith("sa"):
            with timit.abspath(f"{name}.wav").open() as audio:
                frames = features(audio)
            labels, starts, _ = zip(*timit.phone_times(name), strict=True)
            phones = np.array([FOLDED.get(label, label) for label in labels])
            centres = np.arange(len(frames)) * HOP + WINDOW // 2
            utterances.append(Utterance(frames, phones[np.searchsorted(starts[1:], centres)]))
    return utterances


def runs(phones: Array) -> list[tuple[str, int]]:
    """Each stretch of one phone, with its number of frames."""
    return [(str(phone), len(list(frames))) for phone, frames in groupby(phones)]


class Recognizer:
    """Each phone is a left-to-right run of states, and any phone may follow any other."""

    def __init__(self, utterances: Sequence[Utterance]) -> None:
        self.phones = np.unique(np.concatenate([utterance.phones for utterance in utterances]))
        sequences, labels = zip(*map(self._label, utterances), strict=True)
        part = np.arange(len(self.phones) * PARTS) % PARTS
        allowed = np.eye(len(part), dtype=bool) | np.eye(len(part), k=1, dtype=bool)
        allowed |= np.outer(part == PARTS - 1, part == 0)
        self.acoustic = tagger.HMM.from_labelled(
            sequences,
            labels,
            allowed=allowed,
            components=COMPONENTS,
            min_variance=MIN_VARIANCE,
        )
        self.search = tagger.HMM(self.acoustic.start, sparse.csr_array(self.acoustic.transitions))
        self.log_priors = np.log(np.bincount(np.concatenate(labels)))

    def _label(self, utterance: Utterance) -> tuple[Array, Array]:
        """Share each phone's frames evenly among its states; a very short one repeats a frame."""
        frames, states, start = [], [], 0
        for phone, length in runs(utterance.phones):
            progress = np.arange(count := max(length, PARTS))
            frames.append(start + progress * length // count)
            states.append(np.searchsorted(self.phones, phone) * PARTS + progress * PARTS // count)
            start += length
        return utterance.frames[np.concatenate(frames)], np.concatenate(states)

    def decode(self, scores: Array, beam: int | None = None) -> Array:
        """The phone of each frame, on the best path."""
        states: Array = self.search.decode(ACOUSTIC_SCALE * scores, beam=beam).states
        return np.asarray(self.phones[states // PARTS])

    def choose_each_frame(self, scores: Array) -> Array:
        """The baseline: each frame's most probable phone, whatever its neighbours are."""
        joint = (scores + self.log_priors).reshape(len(scores), -1, PARTS)
        return np.asarray(self.phones[special.logsumexp(joint, axis=2).argmax(axis=1)])


def score(guesses: Sequence[Array], test: Sequence[Utterance]) -> tuple[float, float]:
    """Return frame accuracy and phone error rate."""
    truths = [utterance.phones for utterance in test]
    said, heard = (
        [[phone for phone, _ in runs(one)] for one in each] for each in (truths, guesses)
    )
    errors = sum(map(nltk.edit_distance, said, heard))
    right = np.concatenate(guesses) == np.concatenate(truths)
    return float(right.mean()), errors / sum(map(len, said))


@click.command(cls=Application)
@click.argument("recordings", nargs=-1, type=INPUT_FILE)
def main(recordings: tuple[Path, ...]) -> None:
    """Print the phones in RECORDINGS of English. Without any, score on unseen speakers."""
    own = [features(path) for path in recordings]
    corpora.fetch("timit")
    training = sorted(set(nltk.corpus.timit.speakers) - set(TEST_SPEAKERS))
    recognizer = Recognizer(read_timit(training))
    for path, frames in zip(recordings, own, strict=True):
        start = 0
        for phone, length in runs(recognizer.decode(recognizer.acoustic.emission_scores(frames))):
            click.echo(f"{path}\t{start * HOP / RATE:.2f}\t{phone}")
            start += length
    if recordings:
        return

    test = read_timit(TEST_SPEAKERS)
    scores = [recognizer.acoustic.emission_scores(utterance.frames) for utterance in test]
    click.echo(f"{len(test)} utterances by {len(TEST_SPEAKERS)} unseen speakers")
    click.echo(f"{'':16}{'frame accuracy':>16}{'phone error rate':>18}{'search, ms':>12}")
    accuracy, error = score(list(map(recognizer.choose_each_frame, scores)), test)
    click.echo(f"{'frame by frame':16}{accuracy:16.1%}{error:18.1%}")
    for beam in (None, 30, 10, 3):
        began = time.process_time()
        guesses = [recognizer.decode(one, beam) for one in scores]
        spent = (time.process_time() - began) * 1e3
        accuracy, error = score(guesses, test)
        name = f"beam of {beam}" if beam else "Viterbi"
        click.echo(f"{name:16}{accuracy:16.1%}{error:18.1%}{spent:12.1f}")


if __name__ == "__main__":
    main()
