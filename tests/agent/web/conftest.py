from tests.support.apps import desk
from tests.support.reader import stranger, url, visitor

__all__ = ["desk", "stranger", "url", "visitor"]
