"""A line, and a few points far above it."""

import numpy as np

TITLE, TASK = "Line with outliers", "regression"
SIZE, NOISE, MAX_NOISE = 100, 0.25, 1.5


def generate(size: int, noise: float, seed: int) -> tuple[np.ndarray, np.ndarray]:
    random = np.random.RandomState(seed)
    X = random.rand(size, 1) * 6 - 3
    y = 0.8 * X[:, 0] + 1 + random.randn(size) * noise
    # All on one side of one end, where they would tilt a least-squares line the most.
    wild = np.argsort(X[:, 0])[: size // 3 : 4]
    y[wild] += np.random.default_rng(seed).uniform(3, 6, len(wild))
    return X, y
