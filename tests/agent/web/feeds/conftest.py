from tests.support.apps import desk, http

__all__ = ["desk", "http"]
