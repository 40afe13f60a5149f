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
# What pip downloads for each extra on Linux, beyond the package's own needs.
SIZE_test        := 70 MB
SIZE_test-all    := 3.6 GB
SIZE_lint        := 30 MB
SIZE_experiments := 30 MB
SIZE_peers       := 45 MB
SIZE_neural      := 3 GB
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

# AddressSanitizer must be loaded before all else, and sees only memory that comes from malloc.
SANITIZED = LD_PRELOAD="$$($(CC) -print-file-name=libasan.so) libstdc++.so.6" PYTHONMALLOC=malloc \
	ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1:malloc_context_size=0:quarantine_size_mb=16

.NOTPARALLEL:
.PHONY: all help setup treebank data train evaluate report tag test test-all test-bounds lint \
	experiments bench bundled clean

all: treebank ## Set up, compare the methods on the Penn sample, train, report, and tag a sample
	@printf '\n%s\n\n' "1. Training and scoring five taggers, from a word list to a CRF. This takes seconds."
	@$(RUN) experiments.baselines
	@printf '%s\n\n' "2. Training $(MODEL) on $(TRAIN), and writing its report on $(TEST)."
	@$(MAKE) --no-print-directory --assume-old=treebank train report >/dev/null
	@printf '\n%s\n\n' "3. Tagging $(FILE). The bundled model's tag is shown where it differs."
	@$(RUN) experiments.side_by_side "$(MODEL)" "$(TRAIN)" "$(FILE)"
	@printf '%s\n' "" "The report is $(abspath $(REPORT))/report.html. Open it in a browser." \
		"" "Next, try:" \
		"  $(BIN)/tagger explain -m $(MODEL) 'Time flies.'" \
		"      to see Viterbi choose the tags, step by step (docs/guides/tutorial.md does it by hand)" \
		"  make report OPTIONS='--method crf'" \
		"      to train the more accurate method, and see which errors go" \
		"  make tag FILE=your-text.txt" \
		"      to tag your own text with the bundled model"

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

test: $(VENV)/extra-test ## Run the tests that need no Java, browser or torch
	$(RUN) pytest -m "not spark and not browser and not torch"

test-all: $(VENV)/extra-test-all ## Run all tests; needs Java 17 and Chromium
	$(RUN) pytest

test-bounds: $(VENV)/extra-test $(VENV)/extra-lint ## Run the kernels' tests with every access checked; needs Linux and GCC
	rm -rf build/bounds && mkdir -p build/bounds
	cp -R tagger corpora experiments tests setup.py pyproject.toml README.md LICENSE build/bounds
	find build/bounds -name '*.so' -delete
	cd build/bounds && TAGGER_BOUNDS_CHECKS=1 $(abspath $(BIN))/python setup.py -q build_ext --inplace
	cd build/bounds && $(SANITIZED) $(abspath $(BIN))/python -m pytest -m "not torch" \
		-W error::pytest.PytestUnraisableExceptionWarning \
		tests/lattice tests/learn tests/words tests/text tests/formats tests/markov tests/models \
		tests/hmm tests/crf tests/morphology tests/storage tests/test_columns.py tests/test_hashing.py

lint: $(VENV)/extra-lint ## Check the style, the types and the order of imports
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

experiments: $(VENV)/extra-experiments $(VENV)/extra-peers ## Run the accuracy studies, with the peers, and the HMM applications
	for name in baselines ablation learning_curve treebanks raw_text unmarked_sentences catalogue found_text suspects bundled.scores; do \
		$(RUN) experiments.$$name || exit; done
	for name in $(APPLICATIONS); do $(RUN) experiments.applications.$$name || exit; done

bench: $(VENV)/extra-peers ## Time every interface beside its peers; ONLY="tagging shell" picks parts
	@$(RUN) experiments.benchmarks $(ONLY) $(OPTIONS)

bundled: $(VENV)/extra-neural ## Rebuild the bundled model, with OPTIONS: hours, but it resumes
	$(RUN) experiments.bundled $(OPTIONS)

clean: ## Remove what make made, except downloaded data
	rm -rf $(VENV) build dist out *.egg-info
	find tagger -name '*.so' -delete

treebank: setup
	@$(RUN) corpora treebank >&2

out/model.tagger:
	@$(MAKE) --no-print-directory train OPTIONS= >&2

$(VENV)/installed: pyproject.toml setup.py $(KERNELS)
	@echo "Setting up $(VENV). Waiting for pip to download NumPy, NLTK and the rest (about 90 MB," >&2
	@echo "once), and for the C compiler to build the hot loops. This takes a few minutes." >&2
	@$(PYTHON) -m venv $(VENV)
	@$(RUN) pip install --quiet --editable . >&2
	@touch $@

# The project is installed by now, so pip reads the extra's list from it and compiles nothing.
$(VENV)/extra-%: $(VENV)/installed
	@echo "Waiting for pip to install the $* extra: a download of about $(SIZE_$*), once." >&2
	@$(RUN) pip install --quiet "treebank-tagger[$*]" >&2
	@touch $@
