"""The web server: the reader, the feeds and the APIs."""
