import pytest

import tagger


@pytest.fixture(scope="session")
def sample_words(sample_corpus):
    return [[word for word, _ in sentence] for sentence in sample_corpus]


@pytest.fixture(scope="session")
def sample_tags(sample_corpus):
    return [[tag for _, tag in sentence] for sentence in sample_corpus]


FRENCH = """\
# text = Il parle du pays.
1 Il il PRON _ Person=3 _ _ _ _
2 parle parler VERB _ Mood=Ind _ _ _ _
3-4 du _ _ _ _ _ _ _ _
3 de de ADP _ _ _ _ _ _
4 le le DET _ Definite=Def|Gender=Masc _ _ _ _
5 pays pays NOUN _ Gender=Masc _ _ _ SpaceAfter=No
6 . . PUNCT _ _ _ _ _ _

"""


@pytest.fixture(scope="session")
def french_model(tmp_path_factory):
    """It knows one sentence, which has a multiword token, FEATS and lemmas."""
    comment, rows = FRENCH.split("\n", 1)
    path = tmp_path_factory.mktemp("french") / "french.conllu"
    path.write_text((comment + "\n" + rows.replace(" ", "\t")) * 60, encoding="utf-8")
    return tagger.train(tagger.read_corpus(path))
