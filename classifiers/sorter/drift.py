"""Watching for a change in how well the sorter predicts its reader."""

from collections.abc import Iterable
from typing import Any

_REMEMBERED = 200


class Drift:
    """river's ADWIN over the stream member's `record`: its chance of being right on each example, unseen."""

    def __init__(self, record: Iterable[float], fired: bool = False) -> None:
        self.fired = fired
        self._earlier = list(record)[-_REMEMBERED:]
        self._detector: Any = None

    def update(self, rightness: float) -> None:
        if self._detector is None:  # a sorter that is never taught does not import river
            from river.drift import ADWIN

            self._detector = ADWIN(delta=0.05, clock=1)
            for earlier in self._earlier:
                self._detector.update(earlier)
            self._earlier = []
        self._detector.update(rightness)
        self.fired |= self._detector.drift_detected
