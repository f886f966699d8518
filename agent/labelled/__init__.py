"""Reading the articles and examples that people bring in files. docs/evaluate.md describes the formats."""

from agent.labelled.files import read_documents
from agent.labelled.records import Record

__all__ = ["Record", "read_documents"]
