PYTHON ?= python3
BIN := .venv/bin
PYTEST := $(BIN)/pytest -q -n auto --dist loadfile

.PHONY: demo test test-slow lint benchmark

demo: .venv/installed
	$(BIN)/gradelab demo

test: .venv/installed-dev
	$(PYTEST) -m "not slow"

test-slow: .venv/installed-dev
	bash tests/pythons/install.sh
	$(PYTEST) -m slow

lint: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/lint-imports --no-cache
	$(BIN)/mypy
	MYPYPATH=autograder $(BIN)/mypy benchmarks data/generate.py solutions/*.py
	for file in solutions/*/pictures.py; do MYPYPATH=solutions $(BIN)/mypy $$file || exit 1; done

benchmark: .venv/installed-dev
	$(BIN)/python benchmarks/compare.py

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch $@
