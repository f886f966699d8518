"""The report's plots, as SVG."""

import io
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

import matplotlib
import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator, PercentFormatter

from classifiers.evaluation.curves import Curve
from classifiers.evaluation.metrics import largest_classes
from classifiers.members.targets import shares

MOST_CLASSES = 21
_MARKERS = "osD^vP*"


def curves_plot(curves: Mapping[str, Curve], order: Sequence[str], across: str, logarithmic: bool = False) -> str:
    """A line for each method. Its place in `order` decides its look, so that plots agree."""
    with _plain_text():
        figure = Figure(figsize=(9, 4.4), layout="constrained")
        axes = figure.subplots()
        for name, curve in curves.items():
            number = order.index(name)
            look = f"C{number % 10}{_MARKERS[number % len(_MARKERS)]}-"
            axes.plot(list(curve), list(curve.values()), look, ms=5, label=name)
        if logarithmic:
            ticks = sorted({size for curve in curves.values() for size in curve})
            axes.set_xscale("log")
            axes.set_xticks(ticks, [f"{size:,}" for size in ticks])
            axes.xaxis.set_minor_locator(NullLocator())
        axes.set(xlabel=across, ylabel="accuracy")
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        axes.grid(alpha=0.3)
        figure.legend(loc="outside right upper", frameon=False)
        return _svg(figure)


def confusion_plot(confusion: np.ndarray, names: Sequence[str]) -> str:
    """Counts, shaded by their share of the true class."""
    confusion, names = largest_classes(confusion, names, MOST_CLASSES)
    labels = ["".join(filter(str.isprintable, name if len(name) <= 28 else name[:27] + "…")) for name in names]
    shade = shares(confusion) * confusion.any(axis=1, keepdims=True)
    with _plain_text():
        side = max(2.4, 0.42 * len(names))
        figure = Figure(figsize=(side, side))
        axes = figure.add_axes((0, 0, 1, 1))
        places = range(len(names))
        axes.pcolormesh(places, places, shade, cmap="Blues", vmin=0, vmax=1, shading="nearest")
        axes.invert_yaxis()
        axes.set_xticks(places, labels, rotation=45, ha="right", rotation_mode="anchor")
        axes.set_yticks(places, labels)
        axes.set(xlabel="best-scored class", ylabel="true class")
        for row, column in np.argwhere(confusion):
            colour = "white" if shade[row, column] > 0.55 else "black"
            axes.text(column, row, str(confusion[row, column]), ha="center", va="center", size=9, color=colour)
        return _svg(figure)


@contextmanager
def _plain_text() -> Iterator[None]:
    """A label is never read as TeX, and the browser draws it, with fonts for scripts that Matplotlib's lack."""
    settings = matplotlib.rc_context({"svg.fonttype": "none", "text.parse_math": False, "text.usetex": False})
    with settings, warnings.catch_warnings(action="ignore", category=UserWarning):
        yield


def _svg(figure: Figure) -> str:
    out = io.StringIO()
    figure.savefig(
        out, format="svg", bbox_inches="tight", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type"))
    )
    return out.getvalue()[out.getvalue().index("<svg") :]
