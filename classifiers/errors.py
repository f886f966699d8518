"""Errors whose message is fit to show to the person who supplied the data or chose the method."""


class ClassifierError(ValueError):
    """The data or the choice of methods cannot be used, for the reason in the message."""
