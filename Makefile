PYTHON ?= python3
BIN := .venv/bin
OLDEST_PYTHON ?= python3.10
REAL ?= ../shared/real
# A file's tests stay in one process, so that a browser starts once.
SIDE_BY_SIDE ?= --numprocesses auto --maxprocesses 8 --dist loadfile
# These test files use every dependency between them.
EVERY_LIBRARY := stored config formats readers fetch output_folder run analysis evaluator python_results numbers \
	table_controls timelines figures

.PHONY: demo test test-oldest lint bench results

demo: .venv/has-package
	$(BIN)/tas-harness demo

test: .venv/has-test
	$(BIN)/pytest $(SIDE_BY_SIDE)

test-oldest: .venv/has-oldest
	.venv/oldest/bin/pytest $(SIDE_BY_SIDE) $(foreach name,$(EVERY_LIBRARY),$(shell find tests -name test_$(name).py))

lint: .venv/has-test .venv/has-lint .venv/has-video
	$(BIN)/ruff check .
	$(BIN)/ruff format --check harness tests benchmarks
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/has-bench .venv/has-video
	$(BIN)/python -m benchmarks.speed --data $(REAL)/data

results: .venv/has-package
	$(BIN)/tas-harness run public-runs --root $(REAL)
	$(BIN)/tas-harness run results/paper.yaml --root $(REAL)
	$(BIN)/tas-harness run results/cholec80.yaml --root $(REAL)

.PRECIOUS: .venv/has-%

.venv/has-package: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	touch $@

# For CI alone: `make test` stays light, and skips the tests that need PyTorch.
.venv/has-torch: .venv/has-package
	$(BIN)/pip install --quiet torch==2.13.0
	touch $@

# The oldest Python, with each dependency at the lowest version that pyproject.toml allows.
.venv/has-oldest: pyproject.toml
	$(OLDEST_PYTHON) -m venv --clear .venv/oldest
	sed -n '/^dependencies = /,/^]/s/ *"\(.*\)>=\(.*\)",.*/\1==\2/p' pyproject.toml > .venv/oldest/lowest.txt
	.venv/oldest/bin/pip install --quiet --requirement .venv/oldest/lowest.txt --editable '.[test]'
	touch $@

.venv/has-%: .venv/has-package
	$(BIN)/pip install --quiet --editable '.[$*]'
	touch $@
