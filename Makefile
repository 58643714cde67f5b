PYTHON ?= python3
BIN = .venv/bin
UV = $(BIN)/python -m uv --quiet

.PHONY: run test test-oldest test-browsers lint bench

run: .venv/app
	$(BIN)/python -m svm_playground

test: .venv/test
	$(BIN)/python -m svm_playground.server.precompile
	$(BIN)/python -m pytest -n 2 --dist worksteal $(ARGS)

# Every dependency at its lower bound. Two versions of numba would overwrite each other's cache.
test-oldest: .venv/oldest/ready
	NUMBA_CACHE_DIR=.venv/oldest/numba .venv/oldest/bin/python -m pytest -q -p no:cacheprovider \
		tests/tables tests/svm/test_estimators.py::test_scikit_learn_checks \
		tests/svm/test_optimum.py::test_the_true_optimum_lies_within_the_duality_gap \
		tests/svm/test_optimum.py::test_same_objective_and_values_as_libsvm

# Needs Debian's firefox-esr, webkit2gtk-driver and xvfb, and geckodriver on the PATH.
test-browsers: .venv/test .venv/browsers
	xvfb-run -a $(BIN)/python -m pytest tests/browser/other_browsers.py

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

.venv/oldest/ready: .venv/test
	$(UV) venv --clear --python $(BIN)/python $(@D)
	$(UV) pip install --python $(@D) --resolution lowest-direct -r requirements.txt
	$(UV) pip install --python $(@D) clarabel hypothesis openpyxl pytest
	touch $@

.venv/test .venv/lint .venv/bench .venv/browsers: .venv/%: .venv/app pyproject.toml
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	touch $@
