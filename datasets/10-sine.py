"""About two periods of a sine."""

import numpy as np

TITLE, TASK = "Sine wave", "regression"
SIZE, NOISE, MAX_NOISE = 120, 0.2, 1.0


def generate(size: int, noise: float, seed: int) -> tuple[np.ndarray, np.ndarray]:
    random = np.random.RandomState(seed)
    X = random.rand(size, 1) * 6 - 3
    return X, np.sin(2 * X[:, 0]) + random.randn(size) * noise
