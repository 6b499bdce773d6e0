# Needs Python 3.11 to 3.14. Pick one with `make test PYTHON=python3.12`.
PYTHON ?= python3
PYTEST_FLAGS ?= -n auto --maxprocesses 4 --dist loadfile
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --disable-pip-version-check -c constraints.txt

.PHONY: test test-slow demo lint bench

test: .venv/.dev
	OMP_NUM_THREADS=1 $(BIN)/pytest $(PYTEST_FLAGS) --ignore tests/slow -m 'not lengthy'

# Lengthy checks, the browser, Ray, the notebooks and other libraries. It needs `chromium` and
# `firefox-esr` on PATH.
test-slow: .venv/.dev
	OMP_NUM_THREADS=1 $(BIN)/pytest $(PYTEST_FLAGS) --dist worksteal --ignore tests/slow -m lengthy
	OMP_NUM_THREADS=1 $(BIN)/pytest $(PYTEST_FLAGS) tests/slow

demo: .venv/.base
	$(BIN)/mobzoo demo

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/lint-imports tools/import_cycles.toml

bench: .venv/.bench
	$(BIN)/python -m benchmarks.run --out runs/bench

# pip is the last thing that `venv` makes, so a run that was cut short is done again.
$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 15))' || { \
		echo "MobZoo needs Python 3.11 to 3.14, and '$(PYTHON)' is not." \
			"Name another, as in: make $(MAKECMDGOALS) PYTHON=python3.11" >&2; exit 1; }
	$(PYTHON) -m venv .venv

.venv/.base: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) -e .
	@touch $@

.venv/.dev .venv/.bench: .venv/.%: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) -e '.[$*]'
	@touch $@ .venv/.base
