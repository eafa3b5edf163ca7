PYTHON ?= python3
BIN := .venv/bin
export PATH := $(CURDIR)/$(BIN):$(PATH):$(CURDIR)/.rigs/bin
# Tests start the command thousands of times, and without bytecode each start compiles it.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test lint generate bench

demo: .venv/installed
	examples/demo.sh

# Two more workers than processors, since those with a control plane mostly wait.
test: .venv/installed-dev
	$(BIN)/pytest --numprocesses $$(($$(nproc) + 2))

lint: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python -m reconciler.kinds --check
	$(BIN)/python docs/generate.py --check

generate: .venv/installed
	$(BIN)/python -m reconciler.kinds
	$(BIN)/python docs/generate.py

bench: .venv/installed-dev
	$(BIN)/python -m benchmarks

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@
