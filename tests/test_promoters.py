"""fastText and the convolutional network, through the program."""

import shutil
import subprocess

import numpy as np
import pytest
from conftest import ROOT, SPLICE, blobs, others

SPLICE_JOB = f'data.file = "{SPLICE}"\nevaluation = {{ scheme = "holdout", group = "none" }}\n'


def pipeline(name, **keys):
    return f'[[pipeline]]\nname = "{name}"\n' + "".join(f"{key} = {value}\n" for key, value in keys.items())


@pytest.mark.skipif(not shutil.which("fasttext"), reason="the fasttext program is missing")
@pytest.mark.parametrize(("loss", "level"), [("softmax", 3), ("hs", 4), ("ns", 2)])
def test_the_classifier_keeps_up_with_fasttext(work, public_data, loss, level):
    folder = public_data / "data/promoters"
    positives = [
        line for line in (folder / "promoter.txt").read_text().split("\n") if line[:1] in list("ACGT")
    ]
    negatives = (folder / "non_promoter.txt").read_text().split()
    records = [("yes", bases.strip()) for bases in positives] + [("no", bases) for bases in negatives]
    work.write("data.csv", "label,sequence\n" + "".join(f"{label},{bases}\n" for label, bases in records))
    job = 'data.file = "data.csv"\nevaluation = { folds = 2, group = "none" }\n'
    classifier = f'{{ method = "fasttext", levels = {level}, loss = "{loss}", epoch = 40, dim = 16 }}'
    work.run(job + pipeline("p", classifier=classifier))

    test_rows, predicted, _ = work.folds()["p", 0, 0]
    training = np.random.default_rng(0).permutation(others(test_rows, len(records)))
    for name, rows in (("train", training), ("test", test_rows)):
        work.write(name, "".join(f"__label__{records[row][0]} {' '.join(records[row][1])}\n" for row in rows))
    train = f"supervised -input train -output model -wordNgrams {level} -loss {loss} -epoch 40 -dim 16"
    subprocess.run(
        ["fasttext", *train.split(), "-thread", "1", "-bucket", "100000"], cwd=work.folder, check=True
    )
    theirs = subprocess.check_output(["fasttext", "predict", "model.bin", "test"], cwd=work.folder, text=True)
    theirs = np.array(theirs.replace("__label__", "").split())
    truth = np.array([records[row][0] for row in test_rows])
    assert np.mean(predicted == truth) > max(0.75, np.mean(theirs == truth) - 0.015)
    assert np.mean(predicted == theirs) > 0.9


def test_embeddings_leak_only_when_fitted_on_all_records(work):
    random = np.random.default_rng(0)
    records = (f"{row % 2},{''.join(random.choice(list('ACGT'), 50))}\n" for row in range(600))
    work.write("noise.csv", "label,sequence\n" + "".join(records))
    work.run(
        'data.file = "noise.csv"\nevaluation.folds = 3\n'
        + pipeline(
            "p",
            features='{ method = "fasttext", levels = [2, 9], dim = 10, lr = 1 }',
            classifier='"lda"',
            fit_on='{ each = ["train", "all"] }',
        )
    )
    accuracy = work.means("accuracy")
    assert accuracy["p[fit_on=all]"] > 0.99
    assert abs(accuracy["p[fit_on=train]"] - 0.5) < 0.06


def test_the_papers_job_runs_and_one_command_gives_its_tests(work, public_data):
    smaller = ["features.ten_levels.epoch=3", "features.ten_levels.lr=1", "features.ten_levels.dim=8"]
    smaller += ["features.ten_levels.cross_fit=2", "classifiers.network.max_iter=1", "evaluation.folds=2"]
    work.run(
        (ROOT / "jobs/promoters-fasttext-quick.toml").read_text(),
        *("--data-dir", public_data, "--only", "combination*train*", "--only", "level*train*"),
        *(part for setting in smaller for part in ("--set", setting)),
    )
    rows = work.table(
        *("compare", work.store, "--metric", "auroc", "--test", "wilcoxon", "--alternative", "greater"),
        *("--reference", "combination[fit_on=train]", "--against", "level[*train]", "--format", "csv"),
    )
    assert sorted((row["data"], row["b"]) for row in rows) == sorted(
        (data, f"level[levels={level},fit_on=train]")
        for data in ("promoter", "strength")
        for level in range(1, 11)
    )


@pytest.mark.parametrize("name", ["promoters-fasttext", "promoters-fasttext-search"])
def test_the_long_jobs_are_valid(work, public_data, name):
    """Every pipeline is checked against the data, though only a cheap one runs."""
    only = "fasttext[levels=1]" if name == "promoters-fasttext" else "loss*"
    job = (ROOT / f"jobs/{name}.toml").read_text()
    work.run(
        job,
        "--data-dir",
        public_data,
        "--only",
        only,
        "--set",
        "evaluation.repeats=1",
        "--set",
        "evaluation.folds=2",
    )
    assert len(work.means("accuracy")) == (1 if name == "promoters-fasttext" else 3)


def test_one_hot_reaches_the_network_as_four_channels(work):
    def network(channels):
        return f'{{ method = "cnn", max_iter = 20, batch_size = 32, channels = {channels} }}'

    job = SPLICE_JOB
    for name, channels in (("auto", '"auto"'), ("four", 4), ("one", 1)):
        job += pipeline(name, features='"one_hot"', scale='"minmax"', classifier=network(channels))
    work.run(job)
    scores = {name: fold[2] for (name, _, _), fold in work.folds().items()}
    assert np.array_equal(scores["auto"], scores["four"])
    assert not np.allclose(scores["auto"], scores["one"])
    assert work.means("accuracy")["auto"] > 0.94


@pytest.mark.parametrize(
    "settings",
    [
        'learning_rate_init = 1e30, layers = [{ type = "conv", filters = 4, width = 2 }, "max_pool"]',
        # The loss stays finite, and every unit dies.
        'learning_rate_init = 30, momentum = 0, layers = [{ type = "conv", filters = 4, width = 2 }, "relu"]',
    ],
)
def test_a_diverging_cnn_is_a_failure_and_no_score(work, settings):
    work.write_numbers(*blobs([100, 100]))
    classifier = f'{{ method = "cnn", solver = "sgd", batch_size = 20, {settings} }}'
    job = 'data.file = "numbers.csv"\n' + pipeline("p", features='"table"', classifier=classifier)
    assert "diverged" in work.run(job, status=1).stderr
    assert work.export("predictions") == []


@pytest.mark.parametrize(
    ("layers", "message"),
    [
        ('[{ type = "conv", filters = 4, width = 61 }]', "needs 61 positions, and only 60 reach it"),
        ('[{ type = "dense", units = 4 }, "max_pool"]', "cannot follow a dense layer"),
        ('["conv"]', "needs the key 'filters'"),
        ('["relo"]', "relu"),
        ('[{ type = "dropout", rate = 0.1, width = 2 }]', "unknown key 'width'"),
    ],
)
def test_bad_layers_are_refused_before_any_work(work, layers, message):
    job = SPLICE_JOB + pipeline(
        "p", features='"one_hot"', classifier=f'{{ method = "cnn", layers = {layers} }}'
    )
    assert message in work.refusal(job)


def test_only_a_classifier_of_sequences_does_without_features(work):
    assert "needs the key 'features'" in work.refusal(SPLICE_JOB + pipeline("p", classifier='"svm"'))
    work.write_numbers(*blobs([20, 20]))
    assert "needs sequences" in work.refusal(
        'data.file = "numbers.csv"\n' + pipeline("p", classifier='"fasttext"')
    )
