"""The shipped jobs, and the public data sets as they are published."""

import h5py
import numpy as np
import pytest
from conftest import ROOT, SPLICE

SETS = {
    'file = "splice/statlog_binary.csv"': {"ei": 767, "ie": 765, "n": 1654},
    'file = "splice/splice.data", columns = { label = 1, id = 2, sequence = 3 }': {
        "EI": 767,
        "IE": 768,
        "N": 1655,
    },
    'classes = { hot = "yeast/hotspots.fasta", cold = "yeast/coldspots.fasta" }': {"hot": 490, "cold": 591},
    'file = "yeast/Dataset_final.txt", label = "last_word"': [478, 572],
    'classes = { yes = "promoters/promoter.txt", no = "promoters/non_promoter.txt" }': [3382, 3382],
    'classes = { strong = "promoters/strong.txt", weak = "promoters/weak.txt" }': {
        "strong": 1591,
        "weak": 1791,
    },
    'file = "sp1/train.csv"': (2, 2000),
    'classes = { a = ["6ma/train_pos.txt", "6ma/test_pos.txt"],'
    ' b = ["6ma/train_neg.txt", "6ma/test_neg.txt"] }': [107_600] * 2,
    'file = "core_promoters/train.csv", test.file = "core_promoters/test.csv"': (2, 47_356 + 5920),
    'file = "ctcf/CTCF.train.fasta", label = "header", test.file = "ctcf/CTCF.test.fasta"': (2, 4000),
    'file = "enhancers/train.tsv", test.file = "enhancers/test.tsv"': (3, 2968 + 400),
    'file = "rfam/train.fasta", label = "last_word", test.file = "rfam/test.fasta"': (13, 6320 + 2600),
    'file = "gene_families/dog_data.txt"': (7, 820),
    'file = "rna_editing/FASTA.txt", label_file = "rna_editing/Label.txt"': (2, 244),
}


def splice_job(work, *options):
    """One repeat of 10-fold."""
    job = (ROOT / "jobs/splice-gwo.toml").read_text()
    evaluation = 'evaluation={ folds = 10, group = "none" }'
    work.run(job, "--data-dir", ROOT / "jobs", "--set", evaluation, *options)


def test_wolves_reach_the_papers_level_with_naive_bayes(work):
    splice_job(work, "--only", "*nb")
    accuracy = work.means("accuracy")
    assert accuracy["gwo-nb"] >= 0.933 > accuracy["nb"]


def test_even_a_short_search_helps_every_classifier(work):
    splice_job(work, "--set", "selectors.wolves.iterations=12", "--set", "selectors.wolves.wolves=8")
    accuracy = work.means("accuracy")
    assert [name for name in ("svm", "tree", "knn") if accuracy[f"gwo-{name}"] <= accuracy[name]] == []


def test_shuffled_labels_score_at_chance(work):
    records = [line.split("\t") for line in SPLICE.read_text().splitlines()[1:]]
    correlations = []
    for seed in range(5):
        labels = np.random.default_rng(seed).permutation([label for _, label, _ in records])
        work.write(
            "shuffled.csv",
            "label,sequence\n"
            + "".join(f"{label},{record[2]}\n" for label, record in zip(labels, records, strict=True)),
        )
        changes = [
            f"data.file={work.folder}/shuffled.csv",
            "evaluation.folds=3",
            "selectors.wolves.iterations=8",
        ]
        splice_job(work, "--only", "gwo-*", *(word for change in changes for word in ("--set", change)))
        correlations.append(list(work.means("mcc").values()))
    assert np.abs(correlations).mean(axis=0).max() < 2 / np.sqrt(len(records))


def test_the_sp1_job_runs(work, public_data):
    work.run(
        (ROOT / "jobs/sp1-voting.toml").read_text(),
        "--data-dir",
        public_data,
        "--set",
        "evaluation.repeats=2",
    )
    accuracy = work.means("accuracy")
    assert len(accuracy) == 22
    assert min(accuracy[name] for name in accuracy if name not in ("nb", "tree", "mlp")) > 0.8


@pytest.mark.parametrize("data", SETS)
def test_a_public_set_is_read_whole(work, public_data, data):
    features = "table" if "binary" in data else "kmer"
    job = f'data = {{ {data} }}\nevaluation.scheme = "holdout"\n'
    job += f'pipeline = {{ name = "p", features = "{features}", classifier = "lda" }}'
    work.run(job, "--data-dir", public_data / "data")
    with h5py.File(work.store) as store:
        sizes = dict(zip(store["classes/name"].asstr()[:], np.bincount(store["records/label"]), strict=True))
    shapes = {dict: sizes, list: sorted(sizes.values()), tuple: (len(sizes), sum(sizes.values()))}
    assert shapes[type(SETS[data])] == SETS[data]
    assert work.means("mcc")["p"] > 0.1
