"""A quadratic of one feature."""

import numpy as np

TITLE, TASK = "Parabola", "regression"
SIZE, NOISE, MAX_NOISE = 100, 0.5, 2.0


def generate(size: int, noise: float, seed: int) -> tuple[np.ndarray, np.ndarray]:
    random = np.random.RandomState(seed)
    X = random.rand(size, 1) * 6 - 3
    return X, 0.5 * X[:, 0] ** 2 + X[:, 0] + 2 + random.randn(size) * noise
