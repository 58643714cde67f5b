"""Six recordings each of 48 made-up people. A voice says who is speaking, and nothing else."""

import numpy as np
import pandas as pd

TITLE, TASK, TARGET = "Voices, six a person", "classification", "diagnosis"
NOTES = ("The data is generated, and each person's diagnosis is drawn at random.",)


def load() -> pd.DataFrame:
    people, recordings = 48, 6
    random = np.random.RandomState(2)  # whose stream NumPy never changes
    places = np.indices((8, 6)).reshape(2, -1).T + random.uniform(-0.3, 0.3, (people, 2))
    voices = random.permutation(places).repeat(recordings, axis=0)
    pitch, speed = (voices + random.normal(0, 0.11, voices.shape)).T
    diagnoses = random.permutation(np.resize(["healthy", "ill"], people))
    return pd.DataFrame(
        {
            "person": np.repeat([f"P{k + 1:02}" for k in range(people)], recordings),
            "pitch": (100 + 20 * pitch).round(1),
            "words a minute": (110 + 15 * speed).round(1),
            "diagnosis": diagnoses.repeat(recordings),
        }
    )
