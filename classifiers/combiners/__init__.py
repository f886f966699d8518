"""Classifiers that are made of other classifiers."""
