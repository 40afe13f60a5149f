# Needs only Python 3.11 or later, make and a C compiler. `make help` lists the targets.

PYTHON ?= python3
VENV    = .venv
TRAIN   = treebank:train
TEST    = treebank:test
MODEL   = out/model.tagger
REPORT  = out/report
FILE    = corpora/samples/sample.txt
# More options, as in: make train OPTIONS="--method crf", or make evaluate OPTIONS=--json
OPTIONS =

BIN     := $(VENV)/bin
RUN     := $(BIN)/python -m
KERNELS := $(shell grep -rlx --include='*.py' 'import cython' tagger) $(shell find tagger -name "*.pxd")
APPLICATIONS := pinyin speech genes convolutional route unsupervised

# The Penn sample is fetched only for a corpus that is part of it.
corpus = $(if $(filter treebank treebank:%,$(1)),treebank)
# Scoring gets OPTIONS, unless training is among the goals or they have an option of its own.
FOR_TRAINING := $(strip $(filter all train,$(or $(MAKECMDGOALS),all)) \
	$(filter --method% --order% --smoothing% --alpha% --unknown% --epochs% --seed% --dev% --init%,$(OPTIONS)))
TRAIN_OPTIONS := $(if $(FOR_TRAINING),$(OPTIONS))
SCORE_OPTIONS := $(if $(FOR_TRAINING),,$(OPTIONS))
# Only `make` and `make train` write a MODEL that is named on the command line.
ifeq ($(origin MODEL),file)
TRAINED := $(if $(filter command,$(origin TRAIN))$(TRAIN_OPTIONS),train,$(MODEL))
else
CHOSEN := -m "$(MODEL)"
endif

.NOTPARALLEL:
.PHONY: all help setup treebank data train evaluate report tag test test-all test-bounds lint \
	experiments bench bundled clean

all: treebank ## Set up, compare the methods on the Penn sample, train, report, and tag a sample
	@$(RUN) experiments.baselines
	@$(MAKE) --no-print-directory train report >/dev/null
	@echo; echo "$(FILE), tagged by $(MODEL):"
	@$(RUN) tagger tag "$(FILE)" -m "$(MODEL)"

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  %-12s %s\n", $$1, $$2 }' Makefile

setup: $(VENV)/installed ## Make the virtual environment, with the command in .venv/bin/tagger

train: setup $(call corpus,$(TRAIN)) ## Train MODEL on TRAIN, with OPTIONS
	@$(RUN) tagger train "$(TRAIN)" -o "$(MODEL)" $(TRAIN_OPTIONS)

evaluate: setup $(TRAINED) $(call corpus,$(TEST)) ## Score MODEL on TEST, with OPTIONS
	@$(RUN) tagger evaluate "$(TEST)" -m "$(MODEL)" $(SCORE_OPTIONS)

report: setup $(TRAINED) $(call corpus,$(TEST)) ## Score it, and write the report to REPORT
	@$(RUN) tagger evaluate "$(TEST)" -m "$(MODEL)" --report "$(REPORT)" $(SCORE_OPTIONS)

tag: setup ## Tag FILE with the bundled model, or with MODEL if given
	@$(RUN) tagger tag "$(FILE)" $(CHOSEN) $(OPTIONS)

data: setup ## Get the treebanks, texts and genomes that the experiments use
	@$(RUN) corpora --all

test: $(VENV)/extra-test ## Run the tests that need neither Java nor a browser
	$(RUN) pytest -m "not spark and not browser"

test-all: $(VENV)/extra-test-all ## Run all tests; needs Java 17 and Chromium
	$(RUN) pytest

test-bounds: $(VENV)/extra-test $(VENV)/extra-lint ## Run the kernels' tests with bounds checks on
	rm -rf build/bounds && mkdir -p build/bounds
	cp -R tagger corpora experiments tests setup.py pyproject.toml README.md LICENSE build/bounds
	find build/bounds -name '*.so' -delete
	cd build/bounds && TAGGER_BOUNDS_CHECKS=1 $(abspath $(BIN))/python setup.py -q build_ext --inplace
	cd build/bounds && $(abspath $(BIN))/python -m pytest \
		-W error::pytest.PytestUnraisableExceptionWarning \
		tests/lattice tests/text tests/formats tests/markov tests/models

lint: $(VENV)/extra-lint ## Check the style, the types and the order of imports
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

experiments: $(VENV)/extra-experiments ## Run the accuracy studies and the HMM applications
	for name in baselines ablation learning_curve treebanks bundled.scores; do \
		$(RUN) experiments.$$name || exit; done
	for name in $(APPLICATIONS); do $(RUN) experiments.applications.$$name || exit; done

bench: $(VENV)/extra-peers ## Time every interface beside its peers; ONLY="tagging shell" picks parts
	@$(RUN) experiments.benchmarks $(ONLY)

bundled: $(VENV)/extra-teacher ## Rebuild the bundled model: hours, but it resumes
	$(RUN) experiments.bundled

clean: ## Remove what make made, except downloaded data
	rm -rf $(VENV) build dist out *.egg-info
	find tagger -name '*.so' -delete

treebank: setup
	@$(RUN) corpora treebank >&2

out/model.tagger:
	@$(MAKE) --no-print-directory train OPTIONS= >&2

$(VENV)/installed: pyproject.toml setup.py $(KERNELS)
	@echo "Installing into $(VENV), and compiling. This takes a few minutes, once." >&2
	@$(PYTHON) -m venv $(VENV)
	@$(RUN) pip install --quiet --editable . >&2
	@touch $@

# The project is installed by now, so pip reads the extra's list from it and compiles nothing.
$(VENV)/extra-%: $(VENV)/installed
	@echo "Installing the $* extra." >&2
	@$(RUN) pip install --quiet "treebank-tagger[$*]" >&2
	@touch $@
