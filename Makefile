# Each target sets up .venv first. Only Python 3.11 or later is needed.
PYTHON ?= $(shell for python in python3 python3.14 python3.13 python3.12 python3.11; do \
	$$python -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && echo $$python && break; done)
BIN := .venv/bin
# `make demo HEADINGS=en` shows the brief with English headings.
HEADINGS ?= zh
# `make eval EVAL="news --show"` scores one key and lists its picks.
EVAL ?=
# `make fit FIT=placement` fits one model's weights and keeps the others.
FIT ?=
# Runs e1brief, and shows what it said only if it fails.
quietly = $(BIN)/e1brief $(1) >out/demo/log 2>&1 || { cat out/demo/log; exit 1; }
# pip compiles the libraries on one core, which takes a third of its time, so compileall does that on all.
# As with pip, a file that does not compile is no error.
define install
$(BIN)/python -m pip install --quiet --disable-pip-version-check --no-compile --constraint constraints.txt --editable '$(1)'
-$(BIN)/python -m compileall -qq -j 0 .venv/lib
endef

.PHONY: demo test test-slow lint fit eval bench constraints

demo: .venv/installed
	@rm -rf out/demo
	@$(BIN)/e1brief init --example --language $(HEADINGS) out/demo/workspace >/dev/null
	@$(call quietly,replay out/demo/workspace --date 2026-09-15 --to 2026-09-17 --out out/demo)
	@$(call quietly,edit out/demo/workspace --date 2026-09-15 --topic inference --file ops/example/model-written-edit.json)
	@$(call quietly,replay out/demo/workspace --date 2026-09-15 --topic inference --out out/demo/edited)
	@# The title, the summary's list of increments, and the first increment.
	@awk '/^## /{ part++ } /^### /{ if (!entry++) print "" } NR < 3 || part == 1 && /^  - / || entry == 1 && NF' out/demo/2026-09-17-inference-e1prep.md
	@echo
	@echo "The content is invented. The whole brief: out/demo/2026-09-17-inference-e1prep.html (and .md)"
	@echo "A day after a model-written edit:         out/demo/edited/2026-09-15-inference-e1prep.html"
	@echo "To review and file in a browser:          $(BIN)/e1brief web out/demo/workspace"

test: .venv/installed-dev
	$(BIN)/pytest -n 2 --dist worksteal -m "not slow"

# The tests with real servers, a browser or the whole corpus.
test-slow: .venv/installed-dev
	$(BIN)/pytest -n 2 --dist worksteal -m slow

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

fit: .venv/installed-dev
	$(BIN)/python -m benchmarks.fitting $(FIT)

eval: .venv/installed-dev
	$(BIN)/python -m benchmarks.evaluate $(EVAL)

bench: .venv/installed-dev
	$(BIN)/python -m benchmarks.speed
	$(BIN)/python -m benchmarks.extremes
	$(BIN)/python -m benchmarks.always_on
	$(BIN)/python -m benchmarks.idle
	$(BIN)/python -m benchmarks.changes
	$(BIN)/python -m benchmarks.web
	$(BIN)/python -m benchmarks.year

# Pins what is installed now. Upgrade inside .venv and run the tests first.
constraints: .venv/installed-dev
	$(BIN)/python -m pip freeze --exclude-editable > constraints.txt

$(BIN)/python:
	@test -n "$(PYTHON)" || { echo "e1brief needs Python 3.11 or later: install it, or set PYTHON" >&2; exit 2; }
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/python
	$(call install,.)
	@touch $@

.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/python
	$(call install,.[dev])
	@touch $@ .venv/installed
