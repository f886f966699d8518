"""One reader's model: it files articles into their categories, and learns from their corrections."""

from classifiers.sorter.recipe import Recipe
from classifiers.sorter.sorter import Sorter
from classifiers.sorter.types import Category, Decisions, Example, Explanation, examples_from

__all__ = ["Category", "Decisions", "Example", "Explanation", "Recipe", "Sorter", "examples_from"]
