"""Schemes, groups, grids, metrics and the options around a classifier."""

import numpy as np
import pytest
from conftest import SPLICE, blobs, others
from sklearn import metrics
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis as LDA


def job(evaluation="", pipeline='classifier = "lda"', data=""):
    start = f'[data]\nfile = "numbers.csv"\n{data}\n[evaluation]\n{evaluation}\n'
    return f'{start}[[pipeline]]\nname = "p"\nfeatures = "table"\n{pipeline}\n'


def fold_of_each_row(work):
    return {int(row["row"]): row["fold"] for row in work.export("folds")}


@pytest.mark.parametrize("sizes", [(90, 40), (50, 60, 30)])
def test_metrics_match_scikit_learn(work, sizes):
    x, y = blobs(sizes, columns=2)
    work.write_numbers(x, y)
    work.run(job('scheme = "holdout"\ntest_fraction = 0.5', 'classifier = "knn"'))
    ((rows, predicted, scores),) = work.folds().values()
    y, predicted = y[rows], predicted.astype(int)
    classes = [1] if len(sizes) == 2 else range(3)
    per_class = {
        "sensitivity": lambda c: metrics.recall_score(y == c, predicted == c),
        "specificity": lambda c: metrics.recall_score(y != c, predicted != c),
        "precision": lambda c: metrics.precision_score(y == c, predicted == c),
        "f1": lambda c: metrics.f1_score(y == c, predicted == c),
        "auroc": lambda c: metrics.roc_auc_score(y == c, scores[:, c]),
        "auprc": lambda c: metrics.average_precision_score(y == c, scores[:, c]),
    }
    expected = {name: np.mean([of(c) for c in classes]) for name, of in per_class.items()}
    expected |= {f"{name}:0": of(0) for name, of in per_class.items()}
    expected |= {
        "accuracy": metrics.accuracy_score(y, predicted),
        "balanced_accuracy": metrics.balanced_accuracy_score(y, predicted),
        "mcc": metrics.matthews_corrcoef(y, predicted),
        "mcc:0": metrics.matthews_corrcoef(y == 0, predicted == 0),
        "n_features": 2,
    }
    found = {row["metric"]: float(row["value"]) for row in work.export("scores")}
    assert {name: found[name] for name in expected} == pytest.approx(expected, abs=1e-12)


def test_an_undefined_metric_is_not_averaged_away(work):
    work.write_numbers(*blobs((90, 40)))
    work.run(job(pipeline='classifier = "majority"'))
    assert np.isnan(work.means("precision")["p"])
    assert "undefined" in work.call("summary", work.store, "--metric", "precision").stdout


def test_the_jackknife_pools_its_predictions(work):
    x, y = blobs((20, 20))
    work.write_numbers(x, y)
    work.run(job('scheme = "jackknife"'))
    expected = [LDA().fit(x[others(row, 40)], y[others(row, 40)]).predict(x[[row]])[0] for row in range(40)]
    assert len(work.folds()) == 40
    assert work.means("mcc")["p"] == pytest.approx(metrics.matthews_corrcoef(y, expected))


def test_given_folds_are_used_as_given(work):
    folds = [10, 2, 1] * 20
    work.write_numbers(*blobs((30, 30)), fold=folds)
    work.run(job('scheme = "given"'))
    assert fold_of_each_row(work) == {row: {1: "0", 2: "1", 10: "2"}[fold] for row, fold in enumerate(folds)}


def test_a_test_set_is_scored_without_records_that_were_trained_on(work):
    x, y = blobs((40, 40))
    work.write_numbers(x[50:], y[50:])
    (work.folder / "numbers.csv").rename(work.folder / "test.csv")
    work.write_numbers(x[:60], y[:60])
    assert "10 test records" in work.run(job('scheme = "test_set"', data='test.file = "test.csv"')).stderr
    ((rows, _, scores),) = work.folds().values()
    assert list(rows) == list(range(70, 90))
    np.testing.assert_allclose(scores, LDA().fit(x[:60], y[:60]).predict_proba(x[60:]), atol=1e-5)
    work.run(job('scheme = "test_set"\ngroup = "none"', data='test.file = "test.csv"'))
    assert len(work.export("predictions")) == 30


def test_groups_stay_on_one_side(work):
    x, y = blobs((30, 30))
    patients = [f"patient {row // 3}" for row in range(120)]
    work.write_numbers(np.r_[x, x], np.r_[y, y], group=patients)
    for rule, links in (("", [(0, 60)]), ('group = ["column", "identical"]', [(0, 60), (0, 2)])):
        work.run(job(f"folds = 4\n{rule}"))
        fold = fold_of_each_row(work)
        assert all(fold[row + a] == fold[row + b] for row in range(0, 60, 3) for a, b in links)
    work.run(job('folds = 4\ngroup = "none"'))
    fold = fold_of_each_row(work)
    assert any(fold[row] != fold[row + 60] for row in range(60))


def test_inner_splits_keep_groups_whole_too(work):
    """With every record twice and random labels, a leaky inner split lets one neighbour score near 1."""
    random = np.random.default_rng(0)
    x, y = random.normal(size=(200, 4)), random.integers(2, size=200)
    work.write_numbers(np.r_[x, x], np.r_[y, y])
    search = 'classifier = { method = "knn", n_neighbors.grid = [1, 2] }'
    for group, low, high in (("identical", 0, 0.65), ("none", 0.75, 1)):
        work.run(job(f'metric = "accuracy"\ngroup = "{group}"', search))
        assert (
            low
            < np.mean([float(row["score"]) for row in work.export("grid") if row["cell"] == "n_neighbors=1"])
            < high
        )


def test_a_grid_refits_its_best_cell(work):
    work.write_numbers(*blobs((80, 80), columns=2))
    values = "[1, 5, 40]"
    other = '[[pipeline]]\nname = "plain"\nfeatures = "table"\n'
    other += f'classifier = {{ method = "knn", n_neighbors.each = {values} }}'
    work.run(job("folds = 4", f'classifier = {{ method = "knn", n_neighbors.grid = {values} }}\n{other}'))
    folds, grid = work.folds(), work.export("grid")
    for fold in range(4):
        cells = [row for row in grid if row["fold"] == str(fold)]
        best = max(cells, key=lambda row: float(row["score"]))
        assert len(cells) == 3
        assert [row for row in cells if row["chosen"] == "1"] == [best]
        np.testing.assert_array_equal(folds["p", 0, fold][2], folds[f"plain[{best['cell']}]", 0, fold][2])


def test_test_labels_change_no_score(work):
    x, y = blobs((180, 120))
    folds = [0, 1] * 150
    pipeline = """scale = "standard"
        select = { method = "gwo", wolves = 4, iterations = 3 }
        classifier = { method = "svm", c.grid = [0.1, 10], probability = true }
        ensemble = { method = "fold_vote", members = 3 }
        balance = "undersample"
        threshold = "tuned" """
    results = []
    for labels in (y, np.where(np.array(folds) == 0, 1 - y, y)):
        work.write_numbers(x, labels, fold=folds)
        work.run(job('scheme = "given"\ninner_folds = 2', pipeline))
        results.append(work.folds())
    np.testing.assert_array_equal(results[0]["p", 0, 0][2], results[1]["p", 0, 0][2])
    assert not np.array_equal(results[0]["p", 0, 1][2], results[1]["p", 0, 1][2])


def test_fitting_on_all_records_is_marked(work):
    work.write_numbers(*blobs((40, 40)))
    pipeline = (
        'select = { method = "gwo", iterations = 3 }\nclassifier = "lda"\nfit_on.each = ["train", "all"]'
    )
    assert "optimistic" in work.run(job("folds = 4", pipeline)).stdout
    chosen = {}
    for row in work.export("selected"):
        chosen.setdefault(row["pipeline"], {}).setdefault(row["fold"], []).append(row["feature"])
    assert len({tuple(features) for features in chosen["p[fit_on=all]"].values()}) == 1
    assert len({tuple(features) for features in chosen["p[fit_on=train]"].values()}) > 1


CLASSIFIERS = ["svm", "logistic", "lda", "knn", "random_forest", "adaboost", "gradient_boosting", "mlp"]


@pytest.mark.parametrize(
    "option", ['balance = "weights"', 'balance = "undersample"', "threshold = 0.1", 'threshold = "tuned"']
)
def test_the_rare_class_is_found_more_often(work, option):
    random = np.random.default_rng(0)
    y = (np.arange(600) % 10 == 0).astype(int)
    work.write_numbers(random.normal(size=(600, 3)) + 0.6 * y[:, None], y)
    # Fully grown trees fit every row, whatever its weight.
    classifiers = str(CLASSIFIERS).replace("'random_forest'", "{ method = 'random_forest', max_depth = 3 }")
    pipeline = f"classifier.each = {classifiers}\n"
    evaluation = 'folds = 3\ninner_folds = 3\nmetric = "balanced_accuracy"'
    work.run(job(evaluation, pipeline))
    before = work.means("sensitivity")
    work.run(job(evaluation, pipeline + option))
    assert [name for name, value in work.means("sensitivity").items() if value <= before[name]] == []


def test_both_strands_score_a_record_and_its_reverse_complement_alike(work):
    records = [line.split("\t") for line in SPLICE.read_text().splitlines()[1:301]]
    scores = []
    for flip in (lambda bases: bases, lambda bases: bases[::-1].translate(str.maketrans("ACGT", "TGCA"))):
        work.write(
            "train.csv",
            "label,sequence\n" + "".join(f"{label},{bases}\n" for _, label, bases in records[:250]),
        )
        work.write(
            "test.csv",
            "label,sequence\n" + "".join(f"{label},{flip(bases)}\n" for _, label, bases in records[250:]),
        )
        work.run("""data = { file = "train.csv", test.file = "test.csv" }
            evaluation.scheme = "test_set"
            [[pipeline]]
            name = "p"
            features = "one_hot"
            classifier = "logistic"
            strand.each = ["both", "forward"]""")
        scores.append([fold[2] for fold in work.folds().values()])
    np.testing.assert_array_equal(scores[0][0], scores[1][0])
    assert not np.allclose(scores[0][1], scores[1][1])


def test_an_incompatible_pipeline_can_be_skipped(work):
    work.write_numbers(*blobs((20, 20)))
    text = job(
        pipeline='classifier = "lda"\n[[pipeline]]\nname = "words"\nfeatures = "kmer"\nclassifier = "lda"'
    )
    assert "needs sequences" in work.refusal(text)
    work.run(text + 'incompatible = "skip"')
    rows = work.table("summary", work.store, "--metric", "mcc", "--format", "csv")
    assert [row["mean"] == "n/a" for row in rows] == [False, True]
