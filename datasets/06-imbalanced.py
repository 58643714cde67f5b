"""Two clouds, one with ten times the points of the other."""

import numpy as np
from sklearn.datasets import make_blobs

TITLE, TASK = "Imbalanced blobs", "classification"
SIZE, NOISE, MAX_NOISE = 220, 1.0, 2.5


def generate(size: int, noise: float, seed: int) -> tuple[np.ndarray, np.ndarray]:
    few = max(2, size // 11)
    centres = [(-0.8, -0.5), (0.8, 0.5)]
    X, y = make_blobs([size - few, few], centers=centres, cluster_std=noise, random_state=seed)
    return X, y
