BIN := .venv/bin

.PHONY: run demo test lint install install-dev

run: install ## Start the daemon
	@echo 'newsieve: to get the command in another terminal, run: . $(CURDIR)/$(BIN)/activate' >&2
	@exec $(BIN)/newsieve run

demo: install ## Sort a sample newspaper in a temporary store
	@exec $(BIN)/newsieve demo

test: install-dev
	$(BIN)/newsieve setup
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --quiet

lint: install-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

install:
	@deploy/bootstrap.sh

install-dev:
	@deploy/bootstrap.sh dev
