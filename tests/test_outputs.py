"""The store as other programs see it, and the commands that read it."""

import gzip
import json
import shutil

import h5py
import numpy as np
import pytest
from conftest import ROOT, SPLICE, Workspace, blobs
from scipy import sparse, stats

JOB = f"""
data = {{ name = "splice", file = "{SPLICE}" }}
evaluation = [{{ name = "cv", folds = 6, repeats = 2 }}, {{ scheme = "holdout", repeats = 2 }}]

[[pipeline]]
name = "bayes"
features.each = ["one_hot", {{ method = "kmer", k = 6, normalize = false }}]
classifier = {{ method = "naive_bayes", alpha.each = [0.1, 50] }}

[[pipeline]]
name = "wolves"
features = "one_hot"
select = {{ method = "gwo", wolves = 4, iterations = 5 }}
classifier = "naive_bayes"
ensemble = {{ method = "fold_vote", members = 2 }}
"""
SMALL = 'data.file = "numbers.csv"\npipeline = { name = "p", features = "table", classifier = "lda" }\n'


@pytest.fixture(scope="module")
def done(tmp_path_factory):
    work = Workspace(tmp_path_factory.mktemp("done"))
    work.run(JOB)
    return work


def fold_scores(work, pipeline):
    rows = work.export("scores")
    return np.array(
        [
            float(row["value"])
            for row in rows
            if (row["evaluation"], row["pipeline"], row["metric"]) == ("cv", pipeline, "mcc")
        ]
    )


def test_h5py_reads_the_store(done):
    sequences = [line.split("\t")[2] for line in SPLICE.read_text().splitlines()[1:]]
    with h5py.File(done.store) as store:
        assert store.attrs["seqsweep_format"] == 1
        assert store["job/text"].asstr()[0] == JOB
        assert store["runs/cpu"].asstr()[0]

        one_hot, words = store["features/0"], store["features/1"]
        assert list(one_hot["columns"].asstr()[3:5]) == ["T@1", "A@2"]
        np.testing.assert_array_equal(
            one_hot["values"],
            [[base == letter for base in bases for letter in "ACGT"] for bases in sequences],
        )
        counts = sparse.csr_matrix((words["data"], words["indices"], words["indptr"]))
        assert set(words["columns"].asstr()[:][counts[0].indices]) == {
            sequences[0][i : i + 6] for i in range(55)
        }

        predictions, metrics = store["predictions"], store["metrics"]
        first = predictions["result"][:] == 0
        np.testing.assert_array_equal(predictions["scores"][:].argmax(axis=1), predictions["predicted"])
        assert metrics["metric"].asstr()[0] == "accuracy"
        assert metrics["value"][0] == np.mean(predictions["label"][first] == predictions["predicted"][first])


def test_summary_has_mean_spread_and_a_corrected_interval(done):
    (row,) = done.table(
        "summary",
        done.store,
        "--metric",
        "mcc",
        "--where",
        "pipeline=wolves",
        "--where",
        "evaluation=cv",
        "--format",
        "csv",
    )
    assert ",".join(row) == "data,evaluation,pipeline,fit_on,metric,mean,sd,ci_low,ci_high,n"
    values = fold_scores(done, "wolves")
    reach = stats.t.ppf(0.975, 11) * values.std(ddof=1) * np.sqrt(1 / 12 + 1 / 5)
    expected = [values.mean(), values.std(ddof=1), values.mean() - reach, values.mean() + reach, 12]
    assert [float(row[name]) for name in ("mean", "sd", "ci_low", "ci_high", "n")] == pytest.approx(expected)


def test_a_pivot_never_averages_two_pipelines(done):
    rows = done.table(
        "summary",
        done.store,
        "--rows",
        "alpha",
        "--columns",
        "evaluation",
        "--where",
        "pipeline=bayes*",
        "--format",
        "csv",
    )
    assert [list(row) for row in rows] == [["alpha", "features", "cv", "holdout"]] * 4
    assert float(rows[1]["cv"]) == pytest.approx(fold_scores(done, "bayes[features=one_hot,alpha=50]").mean())


@pytest.mark.parametrize("alternative", ["two-sided", "greater", "less"])
def test_compare_pairs_the_folds(done, alternative):
    rows = done.table(
        "compare",
        done.store,
        "--reference",
        "wolves",
        "--test",
        "wilcoxon",
        "--alternative",
        alternative,
        "--format",
        "csv",
    )
    assert len(rows) == 8
    for row in rows[:4]:
        differences = fold_scores(done, "wolves") - fold_scores(done, row["b"])
        assert float(row["difference"]) == pytest.approx(differences.mean())
        assert float(row["p"]) == pytest.approx(stats.wilcoxon(differences, alternative=alternative).pvalue)


def test_compare_pairs_stores_only_on_the_same_splits(work):
    work.write_numbers(*blobs((30, 30)))
    for name, change in (("a", "seed=1"), ("b", "pipeline.p.classifier=knn"), ("c", "seed=2")):
        work.store = f"{name}.h5"
        work.run(SMALL, "--set", change)
    (row,) = work.table("compare", "a.h5", "b.h5", "--format", "csv")
    assert (row["a"], row["b"], row["n"]) == ("a:p", "b:p", "10")
    assert "cannot be paired" in work.call("compare", "a.h5", "c.h5", status=2).stderr


def test_curves_and_selections_are_kept_for_each_member(done):
    curves = [
        row
        for row in done.export("curves")
        if (row["evaluation"], row["repeat"], row["fold"]) == ("cv", "0", "0")
    ]
    assert [(row["member"], row["step"]) for row in curves] == [
        (member, step) for member in "01" for step in "01234"
    ]
    selected = [row for row in done.export("selected") if row["evaluation"] == "cv"]
    rows = done.table(
        "summary", done.store, "--metric", "n_features", "--where", "pipeline=wolves", "--format", "csv"
    )
    assert float(rows[0]["mean"]) == pytest.approx(len(selected) / 24)


def test_users_text_stays_text(work):
    x, y = blobs((20, 20, 20))
    work.write_numbers(x, np.array(["=1+1", "-1", "<b>&_%"])[y])
    work.run(SMALL)
    assert {row["label"] for row in work.export("predictions")} == {"'=1+1", "-1", "<b>&_%"}
    shown = {
        form: work.call("summary", work.store, "--metric", "f1:<b>&_%", "--format", form).stdout
        for form in ("latex", "markdown", "json")
    }
    assert r"f1:\textless{}b\textgreater{}\&\_\%" in shown["latex"]
    assert "f1:&lt;b>&amp;" in shown["markdown"]
    assert json.loads(shown["json"])[0]["metric"] == "f1:<b>&_%"


def test_a_lean_store_keeps_every_metric(work):
    work.write_numbers(*blobs((30, 30)))
    work.run(SMALL + 'evaluation.repeats = 3\nstore = { features = false, scores = "first_repeat" }')
    assert {row["repeat"] for row in work.export("predictions")} == {"0"}
    assert {row["repeat"] for row in work.export("scores")} == {"0", "1", "2"}
    with h5py.File(work.store) as store:
        assert list(store["features"]) == []


def test_a_damaged_or_newer_store_is_refused(work, done):
    work.write("cut.h5", done.store.read_bytes()[:-5000])
    assert "damaged" in work.call("summary", "cut.h5", status=2).stderr
    shutil.copy(done.store, work.store)
    with h5py.File(work.store, "r+") as store:
        store.attrs["seqsweep_format"] = 2
    assert "newer" in work.call("summary", work.store, status=2).stderr


@pytest.mark.parametrize("name", ["finished.h5", "killed.h5"])
def test_format_1_still_opens(work, name):
    folder = ROOT / "tests/fixtures/format-1"
    for what, expected in json.loads(gzip.decompress((folder / f"{name}.json.gz").read_bytes())).items():
        assert work.call("export", folder / name, what).stdout == expected


def test_a_store_of_the_first_release_resumes_and_gains_the_controls(work):
    shutil.copy(ROOT / "tests/fixtures/format-1/finished.h5", work.store)
    work.write("data.tsv", "".join(SPLICE.read_text().splitlines(keepends=True)[:41]))
    with h5py.File(work.store) as store:
        job = store["job/text"].asstr()[0]
    before = work.predictions_text()
    assert "control" not in work.call("summary", work.store).stdout
    finished = work.run(job, "--only", "search", "--set", "evaluation.group=identical", status=1)
    assert "0 folds to run, 2 done before" in finished.stderr
    assert "control:gc" in finished.stdout
    assert work.predictions_text() == before


def test_the_method_reference_is_current(work):
    assert (
        (ROOT / "docs/methods.md").read_text().endswith(work.call("methods", "--format", "markdown").stdout)
    )
