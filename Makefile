PYTHON ?= python3
BIN = .venv/bin

.PHONY: run test lint bench

run: .venv/app
	$(BIN)/python -m svm_playground

test: .venv/test
	$(BIN)/python -m svm_playground.server.precompile
	$(BIN)/python -m pytest -n 2 --dist worksteal $(ARGS)

lint: .venv/test .venv/lint
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/bench
	$(BIN)/python -m benchmarks $(ARGS)

.venv/app: requirements.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -r requirements.txt
	touch $@

.venv/test .venv/lint .venv/bench: .venv/%: .venv/app pyproject.toml
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	touch $@
