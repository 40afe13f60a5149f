"""A fast, accurate part-of-speech tagger, and the HMM engine under it."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from tagger.errors import CorpusNotFoundError, InputError, ModelError, NoPathError, TaggerError
from tagger.version import __version__ as __version__

if TYPE_CHECKING:
    from tagger.evaluation import Evaluation as Evaluation
    from tagger.evaluation import compare as compare
    from tagger.evaluation import crossval as crossval
    from tagger.evaluation import evaluate as evaluate
    from tagger.evaluation.report import write_report as write_report
    from tagger.evaluation.suspects.ranking import suspects as suspects
    from tagger.formats.corpora.corpus import open_corpus as open_corpus
    from tagger.formats.corpora.corpus import read_corpus as read_corpus
    from tagger.formats.corpora.lexicon import read_lexicon as read_lexicon
    from tagger.hmm.counts import Counts as Counts
    from tagger.hmm.workings import emissions as emissions
    from tagger.hmm.workings import transitions as transitions
    from tagger.integrations.nltk_functions import pos_tag as pos_tag
    from tagger.integrations.nltk_functions import pos_tag_sents as pos_tag_sents
    from tagger.languages import load as load
    from tagger.languages.training import train as train
    from tagger.markov.emissions import Categorical as Categorical
    from tagger.markov.gaussian import Gaussian as Gaussian
    from tagger.markov.gaussian import GaussianMixture as GaussianMixture
    from tagger.markov.layered import shortest_path as shortest_path
    from tagger.markov.layered import shortest_paths as shortest_paths
    from tagger.markov.model import HMM as HMM
    from tagger.models import Tagger as Tagger
    from tagger.models.explanation import explain as explain
    from tagger.models.tokens import Token as Token

# Each name is imported on first use, so that `tagger --help` does not wait for NumPy.
_EXPORTS = {
    "tagger.evaluation": ("Evaluation", "compare", "crossval", "evaluate"),
    "tagger.evaluation.report": ("write_report",),
    "tagger.evaluation.suspects.ranking": ("suspects",),
    "tagger.integrations.nltk_functions": ("pos_tag", "pos_tag_sents"),
    "tagger.formats.corpora.corpus": ("open_corpus", "read_corpus"),
    "tagger.formats.corpora.lexicon": ("read_lexicon",),
    "tagger.languages": ("load",),
    "tagger.models": ("Tagger",),
    "tagger.hmm.counts": ("Counts",),
    "tagger.hmm.workings": ("emissions", "transitions"),
    "tagger.models.explanation": ("explain",),
    "tagger.languages.training": ("train",),
    "tagger.markov.emissions": ("Categorical",),
    "tagger.markov.gaussian": ("Gaussian", "GaussianMixture"),
    "tagger.markov.layered": ("shortest_path", "shortest_paths"),
    "tagger.markov.model": ("HMM",),
    "tagger.models.tokens": ("Token",),
}
_HOMES = {name: module for module, names in _EXPORTS.items() for name in names}

__all__ = ["CorpusNotFoundError", "InputError", "ModelError", "NoPathError", "TaggerError"]
__all__ += sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'tagger' has no attribute {name!r}")
    globals()[name] = getattr(import_module(_HOMES[name]), name)
    return globals()[name]


def __dir__() -> list[str]:
    return sorted({*globals(), *_HOMES})
