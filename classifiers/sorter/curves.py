"""The few curves that scores pass through."""

import numpy as np


def ramp(values: np.ndarray | float, low: np.ndarray | float, high: np.ndarray | float) -> np.ndarray:
    """Zero at `low`, one at `high`, a straight line between them and flat beyond."""
    return np.clip((values - low) / (high - low), 0, 1).astype(np.float32)


def chance(odds: np.ndarray) -> np.ndarray:
    """Probabilities from log-odds."""
    return 0.5 + 0.5 * np.tanh(odds / 2)


def log_odds(chances: np.ndarray, limit: float) -> np.ndarray:
    """Log-odds from probabilities, within plus or minus `limit`."""
    return np.clip(np.log((chances + 1e-30) / (np.maximum(1 - chances, 0) + 1e-30)), -limit, limit).astype(np.float32)
