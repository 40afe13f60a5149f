from experiments.applications import unsupervised


def test_a_step_raises_likelihood_and_keeps_a_usable_tagger(need_corpus):
    sentences, test = list(need_corpus("treebank:train")), list(need_corpus("treebank:dev"))
    hidden = [[word for word, _ in sentence] for sentence in sentences[100:1000]]
    before, after = unsupervised.stages(sentences[:100], hidden, test, [0, 1])
    assert after.log_likelihood > before.log_likelihood
    assert min(before.accuracy, after.accuracy) > 0.8


def test_own_corpus(run, samples):
    corpus = samples / "sample.conllu"
    summary, _, *rows = run(unsupervised, corpus, corpus, "--labelled", 10).splitlines()
    assert summary == "10 labelled and 30 unlabelled sentences"
    likelihoods = [float(row.split()[1]) for row in rows]
    assert len(rows) == len(unsupervised.STEPS)
    assert likelihoods[-1] > likelihoods[0]
