PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint benchmark

.venv/ready: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[dev]'
	touch $@

demo: .venv/ready
	$(BIN)/mlir-lsp check examples/stencil.mlir
	$(BIN)/mlir-lsp opt examples/stencil.mlir --lower-to cf
	$(BIN)/mlir-lsp run examples/stencil.mlir

test: .venv/ready
	$(BIN)/python -m pytest --numprocesses auto -rs

lint: .venv/ready
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmark: .venv/ready
	$(BIN)/python benchmarks/editing.py
	$(BIN)/python benchmarks/features.py
