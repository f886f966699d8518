"""The `newsieve` command. Modules here import model and network code only inside the commands that need it."""
