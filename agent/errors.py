"""The exception tree. Every message is written for the person who will read it, and says what to do next."""


class NewsieveError(Exception):
    """Something failed for a reason that the message explains."""


class InvalidInput(NewsieveError):
    """A name, address, setting or file cannot be used as it was given."""


class NotFound(NewsieveError):
    """No such user, feed, category or article, or it is somebody else's."""


class Conflict(NewsieveError):
    """The request clashes with what is already stored."""


class Unauthorised(NewsieveError):
    """The credentials are missing or wrong."""


class TooManyAttempts(NewsieveError):
    """Sign-in is paused after repeated failures."""


class SortingFailed(NewsieveError):
    """Articles are stored, but could not be sorted."""


class StoreError(NewsieveError):
    """Redis cannot be started, reached, read or written."""
