"""One self-contained HTML page of results and plots."""

from collections.abc import Mapping, Sequence

from jinja2 import Environment, PackageLoader

from classifiers.evaluation.curves import Curve
from classifiers.evaluation.metrics import HEADINGS
from classifiers.evaluation.plots import confusion_plot, curves_plot
from classifiers.evaluation.trial import Result


def render_report(
    results: Sequence[Result],
    names: Sequence[str],
    notes: Sequence[str],
    learning: Mapping[str, Curve],
    features: Mapping[str, Curve],
) -> str:
    """The page. `names` are the classes, and `notes` say what was tested."""
    templates = Environment(loader=PackageLoader("classifiers.evaluation", "."), autoescape=True, trim_blocks=True)
    order = list({**learning, **features})
    return templates.get_template("report.html").render(
        results=results,
        headings=HEADINGS,
        notes=notes,
        confusions={result.name: confusion_plot(result.metrics.confusion, names) for result in results},
        learning=learning,
        learning_plot=curves_plot(learning, order, "examples learnt", logarithmic=True),
        features=features,
        features_plot=curves_plot(features, order, "number of features"),
    )
