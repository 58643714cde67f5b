"""Four clouds, of which opposite corners share a class."""

import numpy as np
from sklearn.datasets import make_blobs

TITLE, TASK = "XOR", "classification"
SIZE, NOISE, MAX_NOISE = 200, 0.4, 1.2


def generate(size: int, noise: float, seed: int) -> tuple[np.ndarray, np.ndarray]:
    centres = [(-1, -1), (-1, 1), (1, 1), (1, -1)]
    X, corner = make_blobs(size, centers=centres, cluster_std=noise, random_state=seed)
    return X, corner % 2
