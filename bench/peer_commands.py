"""What a script does in place of each command. Each imports only what it needs: COMMAND FOLDER"""

import sys
from pathlib import Path
from typing import Any

import numpy as np


def features(folder: Path) -> tuple[Any, Any]:
    from encoding import as_codes, read_table, word_shares

    sequences, y = read_table(folder / "records.csv")
    return word_shares(as_codes(sequences), 1, 2, 3), y


def encode(folder: Path) -> None:
    import h5py

    with h5py.File(folder / "peer.h5", "w") as file:
        for name, values in zip(("values", "label"), features(folder), strict=True):
            file.create_dataset(name, data=values, compression=1)


def train(folder: Path) -> None:
    import joblib
    from sklearn.linear_model import LogisticRegression

    joblib.dump(LogisticRegression().fit(*features(folder)), folder / "peer.model")


def predict(folder: Path) -> None:
    import joblib

    scores = joblib.load(folder / "peer.model").predict_proba(features(folder)[0]).tolist()
    sys.stdout.writelines(f"{row},{int(b > a)},{a},{b}\n" for row, (a, b) in enumerate(scores))


def accuracies(folder: Path) -> list[Any]:
    import h5py

    with h5py.File(folder / "store.h5") as store:
        trial, metric, value = (store["metrics"][key][:] for key in ("trial", "metric", "value"))
    return [value[(trial == one) & (metric == b"accuracy")] for one in np.unique(trial)]


def summary(folder: Path) -> None:
    for values in accuracies(folder):
        print(values.mean(), values.std(ddof=1))


def compare(folder: Path) -> None:
    from scipy import stats

    print(stats.wilcoxon(*accuracies(folder)))


def export(folder: Path) -> None:
    import h5py

    with h5py.File(folder / "store.h5") as store:
        columns = [column[:].tolist() for column in store["predictions"].values()]
    sys.stdout.writelines(",".join(map(str, row)) + "\n" for row in zip(*columns, strict=True))


COMMANDS = {command.__name__: command for command in (encode, train, predict, summary, compare, export)}

if __name__ == "__main__":
    COMMANDS[sys.argv[1]](Path(sys.argv[2]))
