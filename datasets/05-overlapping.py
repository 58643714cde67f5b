"""Two clouds that no line separates."""

import numpy as np
from sklearn.datasets import make_blobs

TITLE, TASK = "Overlapping blobs", "classification"
SIZE, NOISE, MAX_NOISE = 200, 1.0, 2.5


def generate(size: int, noise: float, seed: int) -> tuple[np.ndarray, np.ndarray]:
    centres = [(-1, -0.6), (1, 0.6)]
    X, y = make_blobs(size, centers=centres, cluster_std=noise, random_state=seed)
    return X, y
