"""`python -m agent` is the `newsieve` command."""

from agent.cli.app import main

main()
