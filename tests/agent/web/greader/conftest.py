from tests.support.apps import app, desk, http

__all__ = ["app", "desk", "http"]
