"""Joins the store to the classifiers: encode, route, learn and retrain."""
