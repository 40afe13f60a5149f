import pytest

import tagger

TEXT = 'Are the zorbs "working" in WORK?'


@pytest.fixture(scope="module", params=["hmm", "laplace", "crf", "guessing", "lexicon"])
def model(request, models, sample_corpus):
    if request.param == "guessing":
        return tagger.train(sample_corpus, smoothing="laplace", order=2, columns=())
    if request.param == "lexicon":
        return models["hmm"].with_lexicon({"zorbs": ["CC", "NNS"], "in": ["CC", "IN"]})
    return models[request.param]


def test_the_winning_path_is_the_decoders(model):
    steps, _ = tagger.explain(model, TEXT)
    assert [(step.word, step.known) for step in steps[1:3]] == [("the", True), ("zorbs", False)]
    [tokens] = model.tag_text(TEXT)
    assert [step.chosen.tags["xpos"] for step in steps] == [token.tag for token in tokens]
    path = [step.likeliest(1)[0] for step in steps]
    assert [step.chosen.source for step in steps] == [None, *path[:-1]]
    for step in steps:
        assert sum(candidate.probability for candidate in step.candidates) == pytest.approx(1)


def test_the_terms_add_up_to_the_decoders_score(model):
    explanation = tagger.explain(model, TEXT)
    for step in explanation.steps:
        for one in step.candidates:
            assert sum(term.score for term in one.terms) == pytest.approx(one.score, abs=1e-5)
            assert one.earlier + one.transition + one.score == pytest.approx(one.best)

    transitions, rows = model.scorer.transitions, model.labels.rows()
    winners = [step.chosen for step in explanation.steps]
    boundary, order = [transitions.size], transitions.order
    states = boundary * order + [rows.index(tuple(one.tags.values())) for one in winners] + boundary
    steps = [transitions.score(*states[at : at + order + 1]) for at in range(len(winners) + 1)]
    assert [*(one.transition for one in winners), explanation.last_transition] == pytest.approx(
        steps
    )
    terms = sum(term.score for one in winners for term in one.terms)
    assert sum(steps) + terms == pytest.approx(explanation.score, abs=1e-4)


@pytest.mark.parametrize("method", ["hmm", "crf"])
def test_an_unknown_word_shows_the_ending_that_counted(method):
    stems = [a + b for a in "bdfgklm" for b in ("ab", "od", "ul")]
    corpus = [[(stem + end, tag)] for stem in stems for end, tag in (("ing", "V"), ("ness", "N"))]
    model = tagger.train(corpus, method=method).with_lexicon({"zorbing": ["N", "V"]})
    [step] = tagger.explain(model, ["zorbing"]).steps
    assert step.chosen.label() == "V"
    assert dict(step.chosen.terms)["-ing"] > 0
