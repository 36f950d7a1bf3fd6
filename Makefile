PYTHON ?= python3
BIN := .venv/bin
READY := .venv/ready
INSTALL := $(BIN)/python -m pip install --quiet --no-build-isolation --constraint requirements.txt

.PHONY: quick lab book full redraw publish test test-install refresh benchmark

quick: $(READY)
	$(BIN)/replicate

lab: $(READY)-lab
	$(BIN)/jupyter lab --notebook-dir . --FileContentsManager.preferred_dir notebooks

# Builds the site in _site from the stored full runs. A broken link fails the build.
book: $(READY)-book
	$(BIN)/python book/build.py

# CatBoost has no build for Python 3.15 yet.
full: $(READY)-boosting
	$(BIN)/replicate --full
	$(MAKE) publish

# Makes the committed runs' tables, figures and notebooks again, from their stored results.
redraw: $(READY)
	$(BIN)/replicate --from-results figures/full --out figures/full
	$(MAKE) publish

# Rewrites the scoreboard, and all else that is generated from figures/full.
publish: $(READY)
	$(BIN)/python scripts/publish.py

# pytest runs nbval on every notebook: see tests/test_notebooks.py.
test: $(READY)-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest --numprocesses logical --maxprocesses 4 --dist loadgroup

# Installs a wheel outside the checkout, and uses it there with no network.
test-install: $(READY)
	$(BIN)/python scripts/check_install.py wheel

# Rewrites the notebooks' stored outputs and the reference scores.
refresh: $(READY)
	$(BIN)/python scripts/refresh_notebooks.py

# Times the estimators beside their peers.
benchmark: $(READY)-benchmark
	$(BIN)/python benchmarks/speed.py
	$(BIN)/python benchmarks/reading.py

$(READY): requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 14) or sys.exit("Python 3.14 or newer is needed. Name one: make PYTHON=python3.14")'
	$(PYTHON) -m venv .venv
	$(INSTALL) hatchling
	$(INSTALL) --editable .
	touch $@

# Each target installs only the extra of pyproject.toml that it needs.
$(READY)-%: $(READY)
	$(INSTALL) --editable '.[$*]'
	touch $@
