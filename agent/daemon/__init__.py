"""The long-running process: a worker and, unless it is only that, the web server."""
