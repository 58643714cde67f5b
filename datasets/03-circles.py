"""One ring inside another."""

import numpy as np
from sklearn.datasets import make_circles

TITLE, TASK = "Circles", "classification"
SIZE, NOISE, MAX_NOISE = 200, 0.1, 0.4


def generate(size: int, noise: float, seed: int) -> tuple[np.ndarray, np.ndarray]:
    X, y = make_circles(size, noise=noise, factor=0.45, random_state=seed)
    return X, y
