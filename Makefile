# The version that has wheels of every dependency, if it is installed.
PYTHON ?= $(or $(shell command -v python$(shell cat .python-version)),python3)
BIN := .venv/bin

.PHONY: figures test lint docs lab app benchmarks notebooks

figures: .venv/installed
	$(BIN)/rnaqc reproduce

test: .venv/installed
	$(BIN)/pytest --numprocesses=auto --maxprocesses=4 --dist=loadfile

lint: .venv/installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

# The source directory is the repository's root; docs/conf.py says why.
docs: .venv/installed
	$(BIN)/sphinx-build --fail-on-warning --fresh-env --quiet --conf-dir docs \
		--doctree-dir build/doctrees . build/docs
	@echo "Open build/docs/index.html"

lab app: .venv/installed
	$(BIN)/rnaqc $@

benchmarks: .venv/installed
	$(BIN)/python -m benchmarks

notebooks: .venv/installed
	$(BIN)/python -m scripts.refresh_notebooks

# uv installs in a fraction of pip's time, but writes no bytecode unless asked.
.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet uv
	$(BIN)/uv pip install --quiet --python $(BIN)/python --compile-bytecode --editable ".[dev]"
	touch $@
