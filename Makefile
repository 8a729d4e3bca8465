PYTHON ?= python3
BIN := .venv/bin
PYTEST := $(BIN)/pytest -q -n auto --dist loadfile

.PHONY: demo test test-slow bytecode lint benchmark

demo: .venv/installed
	$(BIN)/gradelab demo

test: bytecode
	$(PYTEST) -m "not slow"

test-slow: bytecode
	bash tests/pythons/install.sh
	$(PYTEST) -m slow

# Where Python may not write it, each of the tests' hundreds of commands would compile the engine.
bytecode: .venv/installed-dev
	$(BIN)/python -m compileall -q autograder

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
