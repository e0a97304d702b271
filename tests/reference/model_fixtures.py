"""Writes models of the current format that hold every fitted class, and their scores, into a new folder.

A released folder is never written again: later releases must read it as it is.
"""

import csv
import io
import json
import random
import subprocess
import sys
from pathlib import Path

SEQSWEEP = Path(__file__).resolve().parents[2] / "build" / "seqsweep"

JOB = """
data.file = "records.csv"

[[pipeline]]
name = "encoders"
features = ["kmer", "gapped", "mismatch", "subsequence", "pse_knc", "pse_dnc", "pse_tnc",
  "pse_correlation", "autocovariance", "composition", "z_curve", "codon", "pse_eiip", "mmi",
  "one_hot", "profile",
  "window_shares", "running_share", { method = "pstnp", k = 1 },
  { method = "fasttext", levels = 2, dim = 4 },
  { method = "fasttext", model = "cbow", levels = 2, dim = 4 },
  { method = "table", file = "own.csv", key = "id" }]
scale = "standard"
classifier = "logistic"
strand = "both"
threshold = 0.4

[[pipeline]]
name = "classifiers"
features = { method = "kmer", k = 2 }
select = [{ method = "anova", keep = 12 }, { method = "pca", keep = 4 }]
ensemble = { method = "fold_vote", members = 2 }

[pipeline.classifier]
method = "voting"
voting = "soft"
estimators = ["svm", { method = "svm", kernel = "linear" }, "lda", "knn", "decision_tree", "majority",
  { method = "naive_bayes", distribution = "gaussian" },
  { method = "naive_bayes", distribution = "bernoulli" },
  { method = "random_forest", n_estimators = 3 }, { method = "adaboost", n_estimators = 3 },
  { method = "gradient_boosting", n_estimators = 3 }, { method = "mlp", hidden_layer_sizes = 3 },
  { method = "cnn", layers = [{ type = "conv", filters = 2, width = 2 }, "relu", "max_pool"] },
  { method = "fasttext", levels = 2, dim = 4, loss = "hs" },
  { method = "stacking", estimators = ["lda", "knn"] }]

[[pipeline]]
name = "sparse"
features = { method = "kmer", k = 7 }
classifier = "logistic"
"""


def main() -> None:
    folder = Path(sys.argv[1])
    folder.mkdir()
    draw = random.Random(0)
    rows = [
        f"r{row},{'ab'[row % 2]},{''.join(draw.choices('ACGT' + 'AC'[row % 2], k=30))}\n" for row in range(40)
    ]
    (folder / "records.csv").write_text("id,label,sequence\n" + "".join(rows))
    (folder / "own.csv").write_text(
        "id,mine\n" + "".join(f"r{row},{draw.random():.3f}\n" for row in range(40))
    )
    (folder / "job.toml").write_text(JOB)
    scores = {}
    for name, options in (("encoders", ["--table", "own.csv"]), ("classifiers", []), ("sparse", [])):
        subprocess.run(
            [SEQSWEEP, "train", "job.toml", "--pipeline", name, "-o", f"{name}.h5"], cwd=folder, check=True
        )
        text = subprocess.check_output(
            [SEQSWEEP, "predict", f"{name}.h5", "records.csv", *options], cwd=folder, text=True
        )
        scores[name] = [round(float(row["score:b"]), 6) for row in csv.DictReader(io.StringIO(text))]
    (folder / "scores.json").write_text(json.dumps(scores) + "\n")
    (folder / "job.toml").unlink()


if __name__ == "__main__":
    main()
