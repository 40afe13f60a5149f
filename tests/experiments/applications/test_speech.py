import numpy as np
import pytest
import soundfile

from experiments.applications import speech


def test_viterbi_beats_frame_by_frame_on_an_unseen_speaker(need_data):
    need_data("timit")
    recognizer = speech.Recognizer(speech.read_timit(["dr1-mcpm0", "dr3-madc0", "dr5-mbgt0"]))
    test = speech.read_timit(["dr7-madd0"])[:4]
    scores = [recognizer.acoustic.emission_scores(utterance.frames) for utterance in test]
    accuracy, errors = speech.score(list(map(recognizer.decode, scores)), test)
    plain_accuracy, plain_errors = speech.score(
        list(map(recognizer.choose_each_frame, scores)), test
    )
    assert accuracy > plain_accuracy > 0.3
    assert errors < 0.7 < plain_errors


@pytest.mark.parametrize(("rate", "channels"), [(16_000, 1), (44_100, 2)])
def test_any_recording_gives_a_hundred_frames_a_second(tmp_path, rate, channels):
    noise = np.random.default_rng(0).uniform(-0.5, 0.5, (rate, channels))
    soundfile.write(tmp_path / "noise.wav", noise, rate)
    assert speech.features(tmp_path / "noise.wav").shape == (98, 39)


def test_unusable_recordings(run, tmp_path):
    (tmp_path / "notes.wav").write_text("not sound")
    soundfile.write(tmp_path / "click.wav", np.zeros(50), 8000)
    assert "notes.wav" in run(speech, "notes.wav", status=1)
    assert "longer recording" in run(speech, "click.wav", status=1)
