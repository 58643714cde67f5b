"""Two interleaved half circles."""

import numpy as np
from sklearn.datasets import make_moons

TITLE, TASK = "Two moons", "classification"
SIZE, NOISE, MAX_NOISE = 200, 0.15, 0.6


def generate(size: int, noise: float, seed: int) -> tuple[np.ndarray, np.ndarray]:
    X, y = make_moons(size, noise=noise, random_state=seed)
    return X, y
