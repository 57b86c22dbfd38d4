PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check
SQL := macros models tests

.PHONY: demo test lint format seeds benchmark

demo: .venv/runtime.stamp
	$(BIN)/dbt build

# A dbt run keeps one core busy. A file's tests share builds, so they stay on one worker.
test: lint
	$(BIN)/pytest --numprocesses 2 --dist loadfile

lint: .venv/dev.stamp
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/sqlfmt --check $(SQL)

format: .venv/dev.stamp
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .
	$(BIN)/sqlfmt $(SQL)

seeds: .venv/runtime.stamp
	$(BIN)/python integration_tests/make_demo.py

# The scripts import the simulator, which lives with the tests.
benchmark: export PYTHONPATH := integration_tests
benchmark: .venv/runtime.stamp
	$(BIN)/python benchmarks/speed.py
	$(BIN)/python benchmarks/interval_coverage.py

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/runtime.stamp: requirements.txt | $(BIN)/pip
	$(PIP) -r requirements.txt
	@touch $@

# crowd-kit asks for transformers, which the parts that the tests use do not need.
.venv/dev.stamp: requirements-dev.txt .venv/runtime.stamp
	$(PIP) -r requirements-dev.txt
	$(PIP) --no-deps crowd-kit==1.4.2
	@touch $@
