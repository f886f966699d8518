"""Making a model from a survey of the stream, and bringing one up to date."""

from dataclasses import astuple, replace

import numpy as np

from classifiers.documents import Documents
from classifiers.sorter.family import Family
from classifiers.sorter.merit import Merit, fairness, rightness
from classifiers.sorter.model import Model
from classifiers.sorter.panel import Panel
from classifiers.sorter.pool import PRIOR, SILENT, Pool
from classifiers.sorter.recipe import Recipe
from classifiers.sorter.stream import StreamMember
from classifiers.sorter.survey import Survey

_JUDGED_FROM = 10  # examples; with fewer, a member's record says nothing
_SAMPLE = 1500


def train(survey: Survey, examples: Documents, family: Family, recipe: Recipe) -> Model:
    """Fit every member, and weigh them by their held-out scores."""
    lessons, stream, panel = survey.lessons, survey.member(), Panel(recipe, family)
    panel.fit(examples, survey.space, lessons)
    merit = Merit.unknown(1 + len(panel.names), lessons.yes.shape[1])
    record = np.full((1 + len(panel.names), len(lessons)), 0.5, np.float32)
    if len(lessons) >= _JUDGED_FROM and not recipe.combiner:
        others = panel.held_out(examples, survey.space, lessons)
        held_out = np.concatenate([survey.held_out(stream)[None], others])
        fair = fairness(held_out[0], stream.odds(survey.reading)[survey.untaught])
        merit, record = Merit.of(held_out, lessons, survey.rivals, _prior(panel), fair), rightness(held_out, lessons)
        panel.dismiss((_prior(panel) + merit.weights * merit.trust.max() < SILENT)[1:])
    pool = _pool(survey, stream, panel, merit)
    return Model(
        family,
        survey.space,
        survey.names,
        stream,
        panel,
        merit,
        pool,
        survey.changes,
        lessons,
        survey.taught.points,
        record,
    )


def refreshed(model: Model, survey: Survey) -> Model:
    """The same members from the papers, beside a new stream member."""
    stream = survey.member()
    pool = _pool(survey, stream, model.panel, model.merit)
    return replace(model, space=survey.space, names=survey.names, stream=stream, pool=pool, points=survey.taught.points)


def outdated(model: Model, survey: Survey) -> bool:
    """Whether the members learnt in another space, or from examples that no longer count."""
    same_space = (model.space.of_words, len(model.space.centre)) == (survey.space.of_words, len(survey.space.centre))
    return not (same_space and np.array_equal(astuple(model.changes), astuple(survey.changes)))


def _pool(survey: Survey, stream: StreamMember, panel: Panel, merit: Merit) -> Pool:
    counts = survey.lessons.yes.sum(axis=0)
    if panel.published:
        return Pool.handing_over(counts * panel.trained[0] * panel.taught)
    rows = survey.untaught[:: len(survey.untaught) // _SAMPLE + 1] if panel.trained.any() else survey.untaught[:0]
    others = panel.odds(survey.articles.take(rows), survey.space, panel.trained)
    return Pool.of(_prior(panel), counts, np.concatenate([stream.odds(survey.reading)[None, rows], others]), merit)


def _prior(panel: Panel) -> np.ndarray:
    return np.r_[0.6, np.array([PRIOR.get(name, 0) for name in panel.names]) * panel.trained]
