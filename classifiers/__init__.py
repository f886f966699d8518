"""Text classifiers: texts and labels in, scores out. Nothing here knows of Redis, settings or a server."""
