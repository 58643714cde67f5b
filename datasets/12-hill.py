"""A Gaussian bump over two features."""

import numpy as np

TITLE, TASK = "Hill", "regression"
SIZE, NOISE, MAX_NOISE = 250, 0.15, 1.0


def generate(size: int, noise: float, seed: int) -> tuple[np.ndarray, np.ndarray]:
    random = np.random.RandomState(seed)
    X = random.rand(size, 2) * 6 - 3
    return X, 3 * np.exp(-(X[:, 0] ** 2 + X[:, 1] ** 2) / 3) + random.randn(size) * noise
