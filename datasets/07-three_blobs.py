"""Three clouds, one for each class."""

import numpy as np
from sklearn.datasets import make_blobs

TITLE, TASK = "Three blobs", "classification"
SIZE, NOISE, MAX_NOISE = 180, 0.75, 2.0


def generate(size: int, noise: float, seed: int) -> tuple[np.ndarray, np.ndarray]:
    centres = [(-1.7, -1), (1.7, -1), (0, 1.9)]
    X, y = make_blobs(size, centers=centres, cluster_std=noise, random_state=seed)
    return X, y
