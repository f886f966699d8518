"""Measuring methods on labelled texts."""
