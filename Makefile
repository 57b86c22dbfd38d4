PYTHON ?= python3
REPORT ?= report.html
VOTES ?= 10000 1000000 10000000
WORKERS ?= 2
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check
SQL := macros models tests
# Scripts import the library, and the simulator that lives with the tests.
SCRIPT := PYTHONPATH=.:integration_tests/support $(BIN)/python

.PHONY: demo demo-form benchmark-kinds benchmark-report report test test-kinds test-report test-exports test-rates test-operations test-compat test-spark test-postgres test-scheduling test-snowflake lint format seeds generate docs benchmark benchmark-history benchmark-deliveries benchmark-shapes benchmark-postgres benchmark-spark benchmark-quality

demo: .venv/runtime.stamp
	$(BIN)/dbt build

demo-form: .venv/runtime.stamp
	$(BIN)/dbt build --vars '{aq_annotations: aq_demo_form, aq_slices: [language, vendor], aq_questions: {stars: {kind: rating}, issues: {kind: multi_select}, send: {kind: choice}}}'

report: .venv/report.stamp
	$(BIN)/python report --output "$(REPORT)"$(if $(PROJECT), --project "$(PROJECT)")$(if $(SLICE), --slice "$(SLICE)")

# A dbt run keeps one core busy. A file's tests share builds, so they stay on one worker.
test: lint
	$(BIN)/pytest --numprocesses $(WORKERS) --dist loadfile

test-kinds: .venv/dev.stamp
	$(BIN)/pytest --numprocesses $(WORKERS) --dist loadfile integration_tests/kinds

test-report: .venv/dev.stamp
	$(BIN)/pytest --numprocesses $(WORKERS) --dist loadfile integration_tests/report

test-exports: .venv/dev.stamp
	$(BIN)/pytest --numprocesses $(WORKERS) integration_tests/exports

test-rates: .venv/dev.stamp
	$(BIN)/pytest --numprocesses $(WORKERS) --dist loadfile integration_tests/rates -k '$(RATES_TESTS)'

test-operations: .venv/dev.stamp
	$(BIN)/pytest --numprocesses $(WORKERS) --dist loadfile integration_tests/operations

# The suite starts a PostgreSQL server, for which it needs the driver.
test-compat: .venv/compat.stamp .venv/postgres.stamp
	AQ_TEST_DBT="$(CURDIR)/.venv/compat/bin/dbt" $(BIN)/pytest --numprocesses $(WORKERS) integration_tests/operations/test_consumer.py integration_tests/compat

test-spark: .venv/spark.stamp
	$(BIN)/mypy --implicit-reexport spark_plugin/dbt/adapters/aqspark
	$(BIN)/pytest integration_tests/spark -k '$(SPARK_TESTS)'

test-postgres: .venv/postgres.stamp
	$(BIN)/mypy --implicit-reexport postgres_plugin/dbt_aq_postgres.py
	$(BIN)/pytest --numprocesses $(WORKERS) --dist loadfile integration_tests/postgres

test-scheduling: .venv/postgres.stamp
	$(BIN)/pytest --numprocesses $(WORKERS) --dist loadfile integration_tests/scheduling

test-snowflake: .venv/snowflake.stamp .venv/dev.stamp
	$(BIN)/pytest integration_tests/snowflake

lint: .venv/dev.stamp
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/sqlfmt --check $(SQL)

format: .venv/dev.stamp
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .
	$(BIN)/sqlfmt $(SQL)
	$(SCRIPT) scripts/generate.py

seeds: .venv/runtime.stamp
	$(SCRIPT) scripts/make_demo.py

# `docs` is its earlier name.
generate docs: .venv/runtime.stamp
	$(SCRIPT) scripts/generate.py

BENCHMARK := $(SCRIPT) benchmarks

benchmark: .venv/dev.stamp
	$(BENCHMARK)/speed.py releases 10000
	$(BENCHMARK)/speed.py peer $(VOTES)
	$(BENCHMARK)/speed.py json 1000000

benchmark-shapes: .venv/dev.stamp
	$(BENCHMARK)/speed.py shapes 1000000 10000000
	$(BENCHMARK)/speed.py alone 50000000

benchmark-kinds: .venv/dev.stamp
	$(BENCHMARK)/speed.py kinds 1000000
	$(BENCHMARK)/speed.py media 1000000
	$(BENCHMARK)/speed.py systems 1000000

benchmark-report: .venv/dev.stamp
	$(BENCHMARK)/speed.py report 1000000

benchmark-history: .venv/dev.stamp
	$(BENCHMARK)/speed.py history 100000

benchmark-deliveries: .venv/dev.stamp
	$(BENCHMARK)/speed.py deliveries 1000000

benchmark-postgres: .venv/postgres.stamp
	$(BENCHMARK)/speed.py postgres 1000000

benchmark-spark: .venv/spark.stamp
	$(BENCHMARK)/spark_speed.py 1000000:2 10000000:2 10000000:1

benchmark-quality: .venv/dev.stamp
	$(BENCHMARK)/interval_coverage.py
	$(BENCHMARK)/monitoring_rates.py
	$(BENCHMARK)/decision_quality.py
	$(BENCHMARK)/fairness.py
	$(BENCHMARK)/headline_quality.py
	$(BENCHMARK)/form_quality.py
	$(BENCHMARK)/sampling_quality.py
	$(BENCHMARK)/evaluation_quality.py
	$(BENCHMARK)/delivery_quality.py
	$(BENCHMARK)/contest_quality.py

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/runtime.stamp: requirements.txt | $(BIN)/pip
	$(PIP) -r requirements.txt
	@touch $@

# crowd-kit asks for transformers, which the parts that the tests use do not need.
.venv/dev.stamp: requirements-dev.txt .venv/report.stamp
	$(PIP) -r requirements-dev.txt
	$(PIP) --no-deps crowd-kit==1.4.2
	@touch $@

.venv/report.stamp: requirements-report.txt .venv/runtime.stamp
	$(PIP) -r requirements-report.txt
	@touch $@

.venv/compat.stamp: integration_tests/compat/requirements.txt | $(BIN)/pip
	$(BIN)/python -m venv .venv/compat
	.venv/compat/bin/python -m pip install --quiet --disable-pip-version-check -r $<
	@touch $@

.venv/spark.stamp: requirements-spark.txt $(shell find spark_plugin -type f) .venv/dev.stamp
	$(PIP) -r requirements-spark.txt ./spark_plugin
	@touch $@

.venv/postgres.stamp: requirements-postgres.txt $(wildcard postgres_plugin/*.*) .venv/dev.stamp
	$(PIP) -r requirements-postgres.txt ./postgres_plugin
	@touch $@

.venv/snowflake.stamp: integration_tests/snowflake/requirements.txt | $(BIN)/pip
	$(BIN)/python -m venv .venv/snowflake
	.venv/snowflake/bin/python -m pip install --quiet --disable-pip-version-check -r $<
	@touch $@
