PYTHON ?= python3
BIN := .venv/bin
REAL ?= ../shared/real

.PHONY: demo test lint bench results

demo: .venv/has-package
	$(BIN)/tas-harness demo

test: .venv/has-test
	$(BIN)/pytest

lint: .venv/has-test .venv/has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check harness tests benchmarks
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/has-bench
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

.venv/has-%: .venv/has-package
	$(BIN)/pip install --quiet --editable '.[$*]'
	touch $@
