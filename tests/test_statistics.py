"""The controls, the significance tests and the intervals, against SciPy, statsmodels and scikit-learn."""

import itertools
import os

import h5py
import numpy as np
import pytest
from conftest import Workspace, blobs, others
from scipy import stats
from sequences import write_biased_classes, write_records
from sklearn import metrics
from sklearn.naive_bayes import GaussianNB
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.multitest import multipletests

SIDES = ["two-sided", "greater", "less"]
PIPELINES = """
[[pipeline]]
name = "lda"
features = "table"
classifier = "lda"

[[pipeline]]
name = "twin"
features = "table"
classifier = "lda"

[[pipeline]]
name = "knn"
features = "table"
scale.each = ["none", "standard"]
classifier = { method = "knn", n_neighbors.each = [1, 5] }
"""
COARSE = "knn[scale=none,n_neighbors=1]"
FINE = "knn[scale=none,n_neighbors=5]"


def finished(factory, evaluation, sizes=(70, 50)):
    work = Workspace(factory.mktemp("statistics"))
    work.x, work.y = blobs(sizes, columns=3)
    work.write_numbers(work.x, work.y)
    work.run(f'data.file = "numbers.csv"\nevaluation = {{ {evaluation} }}\n{PIPELINES}')
    return work


@pytest.fixture(scope="module")
def folded(tmp_path_factory):
    return finished(tmp_path_factory, "folds = 5, repeats = 4")


@pytest.fixture(scope="module")
def single(tmp_path_factory):
    return finished(tmp_path_factory, 'scheme = "holdout", test_fraction = 0.5', (240, 160))


def compare(work, *options):
    return work.table("compare", work.store, "--format", "csv", *options)


def numbers(row, *names):
    return [float(row[name]) for name in names]


def scores_by(work, *keys, metric="mcc"):
    found = {}
    for row in work.export("scores"):
        if row["metric"] == metric:
            found.setdefault(tuple(row[key] for key in keys) if keys[1:] else row[keys[0]], []).append(
                float(row["value"])
            )
    return {key: np.array(values) for key, values in found.items()}


def corrected_p(differences, side="two-sided"):
    """SciPy's t test, on values spread out until their standard error is that of Nadeau and Bengio."""
    widened = differences.mean() + (differences - differences.mean()) * np.sqrt(1 + len(differences) / 4)
    return stats.ttest_1samp(widened, 0, alternative=side).pvalue, stats.t.interval(
        0.95, len(widened) - 1, widened.mean(), stats.sem(widened)
    )


@pytest.mark.parametrize("side", SIDES)
def test_the_default_over_folds_is_the_corrected_t_test(folded, side):
    scores, rows = scores_by(folded, "pipeline"), compare(folded, "--alternative", side)
    assert ",".join(rows[0]).startswith("data,evaluation,a,b,metric,test,n,difference,p,p_adjusted,")
    assert [rows[0][name] for name in ("b", "difference", "p", "effect_size", "verdict")] == [
        "twin",
        "0",
        "1",
        "0",
        "not significant",
    ]
    for row in rows[1:]:
        differences = scores[row["a"]] - scores[row["b"]]
        p, interval = corrected_p(differences, side)
        assert row["test"] == "corrected_t"
        assert numbers(row, "p", "ci_low", "ci_high", "effect_size") == pytest.approx(
            [p, *interval, differences.mean() / differences.std(ddof=1)]
        )
    adjusted = multipletests([float(row["p"]) for row in rows], method="holm")[1]
    assert [float(row["p_adjusted"]) for row in rows] == pytest.approx(adjusted)
    assert [row["verdict"] != "not significant" for row in rows] == list(adjusted < 0.05)


def test_wilcoxon_stands_beside_it(folded):
    scores = scores_by(folded, "pipeline")
    for default, row in list(zip(compare(folded), compare(folded, "--test", "wilcoxon"), strict=True))[1:]:
        differences = scores[row["a"]] - scores[row["b"]]
        differences = differences[differences != 0]
        ranks = stats.rankdata(np.abs(differences))
        assert default["p_wilcoxon"] == row["p"]
        assert float(row["effect_size"]) == pytest.approx(ranks @ np.sign(differences) / ranks.sum())


def test_by_compares_the_values_of_a_key_with_all_else_equal(folded):
    scores = scores_by(folded, "pipeline")
    (row,) = compare(folded, "--by", "n_neighbors", "--reference", "5")
    means = {
        k: np.mean([scores[f"knn[scale={scale},n_neighbors={k}]"] for scale in ("none", "standard")], axis=0)
        for k in (1, 5)
    }
    assert (row["a"], row["b"], row["n"]) == ("n_neighbors=5", "n_neighbors=1", "20")
    assert float(row["p"]) == pytest.approx(corrected_p(means[5] - means[1])[0])
    assert "n_neighbors" in folded.call("compare", folded.store, "--by", "neighbors", status=2).stderr


def test_repeats_of_given_folds_add_no_evidence(work):
    work.write_numbers(*blobs((60, 60), columns=2), fold=[0, 1, 2, 3] * 30)
    found = []
    for repeats in (1, 5):
        work.run(
            f'data.file = "numbers.csv"\nevaluation.scheme = "given"\n{PIPELINES}',
            "--set",
            f"evaluation.repeats={repeats}",
        )
        found.append(numbers(compare(work, "--reference", "lda", "--against", COARSE)[0], "p", "ci_low"))
    assert found[1] == pytest.approx(found[0])


def predictions(work):
    folds = {name: fold for (name, _, _), fold in work.folds().items()}
    return (
        work.y[folds["lda"][0]],
        {name: fold[1].astype(int) for name, fold in folds.items()},
        {name: fold[2][:, 1] for name, fold in folds.items()},
    )


def test_a_single_pass_defaults_to_mcnemar(single):
    y, predicted, _ = predictions(single)
    rows = {side: compare(single, "--alternative", side) for side in SIDES}
    for i, row in enumerate(rows["two-sided"]):
        table = metrics.confusion_matrix(predicted[row["a"]] == y, predicted[row["b"]] == y)
        assert (row["test"], row["metric"], row["n"]) == ("mcnemar", "accuracy", "200")
        assert numbers(row, "p", "difference") == pytest.approx(
            [mcnemar(table, exact=True).pvalue, (table[1, 0] - table[0, 1]) / 200]
        )
        for side in SIDES[1:] if row["b"] != "twin" else ():
            assert float(rows[side][i]["p"]) == pytest.approx(
                stats.binomtest(table[1, 0], table[1, 0] + table[0, 1], alternative=side).pvalue
            )


def delong_p(y, a, b):
    """From every pair of records, as in the paper."""
    wins = np.array([(np.sign(score[y == 1, None] - score[y == 0]) + 1) / 2 for score in (a, b)])
    covariance = np.cov(wins.mean(axis=2)) / wins.shape[1] + np.cov(wins.mean(axis=1)) / wins.shape[2]
    return stats.norm.sf((wins[0].mean() - wins[1].mean()) / np.sqrt([1, -1] @ covariance @ [1, -1]))


def test_auroc_defaults_to_delong(single):
    y, _, scores = predictions(single)
    assert len(set(scores[COARSE])) == 2
    twins, *rows = compare(single, "--metric", "auroc", "--alternative", "greater")
    assert numbers(twins, "difference", "p") == [0, 1]
    for row in rows:
        a, b = scores[row["a"]], scores[row["b"]]
        assert row["test"] == "delong"
        assert numbers(row, "difference", "p") == pytest.approx(
            [metrics.roc_auc_score(y, a) - metrics.roc_auc_score(y, b), delong_p(y, a, b)]
        )


@pytest.mark.parametrize("metric", ["mcc", "auprc"])
def test_bootstrap_intervals_match_scipy(single, metric):
    y, predicted, scores = predictions(single)
    measure, given = (
        (metrics.matthews_corrcoef, predicted)
        if metric == "mcc"
        else (metrics.average_precision_score, scores)
    )

    def agrees(row, statistic):
        expected = stats.bootstrap(
            (np.arange(200),),
            statistic,
            vectorized=False,
            n_resamples=1000,
            method="percentile",
            random_state=0,
        )
        # Each side's quantiles have a sampling error of about 0.085 standard errors.
        assert numbers(row, "ci_low", "ci_high") == pytest.approx(
            tuple(expected.confidence_interval), abs=0.4 * expected.standard_error
        )
        return expected.standard_error

    (row,) = single.table(
        "summary", single.store, "--metric", metric, "--where", "pipeline=lda", "--format", "csv"
    )
    agrees(row, lambda rows: measure(y[rows], given["lda"][rows]))
    (row,) = compare(single, "--metric", metric, "--reference", "lda", "--against", FINE)
    error = agrees(
        row, lambda rows: measure(y[rows], given["lda"][rows]) - measure(y[rows], given[FINE][rows])
    )
    assert row["test"] == "bootstrap"
    assert stats.norm.isf(float(row["p"]) / 2) == pytest.approx(
        abs(float(row["difference"])) / error, rel=0.1
    )


@pytest.mark.parametrize("distinct", [300, 3000])
def test_copies_do_not_narrow_a_bootstrap_interval(work, distinct):
    x, y = blobs((distinct, distinct), columns=1)
    work.write_numbers(np.tile(x, (4, 1)), np.tile(y, 4))
    work.run(
        f'data.file = "numbers.csv"\nevaluation = {{ scheme = "holdout", test_fraction = 0.5 }}\n{PIPELINES}',
        "--only",
        "lda",
    )
    (row,) = work.table("summary", work.store, "--metric", "accuracy", "--format", "csv")
    mean, low, high = numbers(row, "mean", "ci_low", "ci_high")
    assert high - low == pytest.approx(2 * 1.96 * np.sqrt(mean * (1 - mean) / distinct), rel=0.15)


def test_a_test_that_does_not_apply_says_what_does(single, folded):
    for work, options, remedy in (
        (single, ["--test", "corrected_t"], "Leave out --test"),
        (single, ["--test", "mcnemar", "--metric", "f1"], "--test bootstrap"),
        (folded, ["--test", "permutation"], "permutations = N"),
        (folded, ["--test", "friedman"], "two data sets"),
    ):
        assert remedy in work.call("compare", work.store, *options, status=2).stderr


def test_friedman_and_nemenyi_match_scipy(work):
    for seed in range(9):
        work.write_numbers(*blobs((30, 30), seed=seed))
        (work.folder / "numbers.csv").rename(work.folder / f"{seed}.csv")
    work.run(
        "".join([PIPELINES, *(f'[[data]]\nname = "d{seed}"\nfile = "{seed}.csv"\n' for seed in range(9))])
    )
    table = {}
    for row in work.table("summary", work.store, "--metric", "mcc", "--format", "csv"):
        table.setdefault(row["pipeline"], []).append(float(row["mean"]))
    ranks = dict(
        zip(table, stats.rankdata(-np.array(list(table.values())), axis=0).mean(axis=1), strict=True)
    )
    overall, *pairs = compare(work, "--test", "friedman")
    expected = stats.friedmanchisquare(*table.values())
    assert numbers(overall, "n", "p", "effect_size") == pytest.approx(
        [9, expected.pvalue, expected.statistic / (9 * 5)]
    )
    assert [(row["a"], row["b"]) for row in pairs] == list(itertools.combinations(table, 2))
    for row in pairs:
        gap = ranks[row["b"]] - ranks[row["a"]]
        assert numbers(row, "effect_size", "p") == pytest.approx(
            [gap, stats.studentized_range.sf(abs(gap) / np.sqrt(6 * 7 / (12 * 9)), 6, np.inf)]
        )
    assert compare(work, "--test", "friedman", "--reference", "lda", "--against", "twin")[0]["p"] == "1"


@pytest.mark.parametrize("scheme", ["kfold", "jackknife", "test_set"])
def test_the_controls_match_scikit_learn(work, scheme):
    sequences, y = write_biased_classes(work, (30, 50, 20))
    sequences, y = sequences[:10] + sequences, np.r_[y[:10], y]
    write_records(work, sequences[:80], y[:80])
    write_records(work, sequences[80:], y[80:], name="test.csv")
    job = f'data = {{ file = "records.csv", test.file = "test.csv" }}\nevaluation.scheme = "{scheme}"\n'
    assert (
        "control:gc"
        in work.run(job + 'pipeline = { name = "p", features = "kmer", classifier = "lda" }').stdout
    )
    features = {
        "control:gc": np.array([[sum(map(bases.count, "GC")) / len(bases)] for bases in sequences]),
        "control:length": np.log([[len(bases)] for bases in sequences]),
    }
    folds = {}
    for row in work.table("export", work.store, "predictions", "--controls"):
        folds.setdefault((row["pipeline"], row["fold"]), {})[int(row["row"])] = numbers(
            row, "score:0", "score:1", "score:2"
        )
    assert {name for name, _ in folds} == {"control:majority", *features}
    priors = np.bincount(y[:80]) / 80
    for (name, _), scores in folds.items():
        test, expected = list(scores), [priors] * len(scores)
        if name in features:
            x, training = features[name], others(test, 80)
            expected = (
                GaussianNB(priors=priors, var_smoothing=1e-6)
                .fit(x[training], y[training])
                .predict_proba(x[test])
            )
        np.testing.assert_allclose(list(scores.values()), expected, atol=1e-5)


def test_scripts_see_controls_only_when_they_ask(folded):
    for command in (["summary", folded.store], ["compare", folded.store], ["export", folded.store, "scores"]):
        assert "control" not in folded.call(*command, "--format", "csv").stdout
        assert "control:majority" in folded.call(*command, "--format", "csv", "--controls").stdout
    (row,) = compare(folded, "--reference", "lda", "--against", "control:*")
    assert (row["b"], row["verdict"]) == ("control:majority", "a > b")


def test_a_permutation_test_refits_the_whole_pipeline(work):
    """On noise, selecting on all records looks good, and looks as good with any labels."""
    random = np.random.default_rng(0)
    x, y = random.normal(size=(40, 300)), np.arange(40) % 2
    job = """data.file = "numbers.csv"
        evaluation = { folds = 4, repeats = 2, permutations = 39, metric = "accuracy" }
        [[pipeline]]
        name = "p"
        features = "table"
        select = { method = "anova", keep = 8 }
        classifier = "lda"
        fit_on = "all" """
    work.write_numbers(np.r_[x, x[:8]], np.r_[y, y[:8]])
    assert "p_permutation" in work.run(job).stdout
    with h5py.File(work.store) as store:
        labels = store["records/label"][:].reshape(40, 48)
        figures = store["metrics"]
        wanted = (figures["metric"].asstr()[:] == "accuracy") & (figures["repeat"][:] == 0)
        observed, *shuffled = figures["value"][:][wanted].reshape(40, 4).mean(axis=1)
    assert len({tuple(row) for row in labels}) == 40
    assert (labels.sum(axis=1) == 24).all()
    np.testing.assert_array_equal(labels[:, :8], labels[:, 40:])
    (row,) = compare(work, "--test", "permutation")
    assert min(observed, np.mean(shuffled)) > 0.75
    assert numbers(row, "n", "difference", "p") == pytest.approx(
        [39, observed - np.mean(shuffled), (1 + np.sum(shuffled >= observed - 1e-9)) / 40]
    )
    assert row["verdict"] == "not significant"
    assert {row["data"] for what in ("scores", "folds", "predictions") for row in work.export(what)} == {
        "data"
    }

    work.write_numbers(x + y[:, None], y)
    work.run(job)
    assert float(compare(work, "--test", "permutation")[0]["p"]) == 1 / 40


def test_the_default_verdict_holds_its_level_and_finds_a_real_gap(work):
    """Two pipelines read stretches with equal signal, and a third reads a weaker one.

    SEQSWEEP_TRIALS=2000 and -s give the figures of docs/results.md.
    """
    trials, batch = int(os.environ.get("SEQSWEEP_TRIALS", 100)), 50
    job = """evaluation = { folds = 10, repeats = 10, metric = "accuracy" }
        store = { features = false, scores = "first_repeat" }
        [[pipeline]]
        name = "p"
        features = { method = "one_hot", length = 8, align.each = ["left", "right", "center"] }
        classifier = "naive_bayes"
        """
    job += "".join(f'[[data]]\nname = "d{i}"\nfile = "{i}.csv"\n' for i in range(batch))
    random = np.random.default_rng(0)
    y = np.arange(200) % 2
    gc_share = 0.5 + np.outer(2 * y - 1, np.repeat([0.17, 0.095, 0.17], 8))
    rows = {"right": [], "center": []}
    for _ in range(trials // batch):
        for i in range(batch):
            codes = 2 * (random.random(gc_share.shape) < gc_share) + random.integers(2, size=gc_share.shape)
            write_records(work, ["".join(row) for row in np.array(list("ATGC"))[codes]], y, f"{i}.csv")
        work.store.unlink(missing_ok=True)
        work.run(job)
        for other, found in rows.items():
            found += compare(work, "--reference", "p[align=left]", "--against", f"p[align={other}]")
    false_alarms = np.mean([row["verdict"] != "not significant" for row in rows["right"]])
    by_wilcoxon = np.mean([float(row["p_wilcoxon"]) < 0.05 for row in rows["right"]])
    power = np.mean([row["verdict"] == "a > b" for row in rows["center"]])
    gap = np.mean([float(row["difference"]) for row in rows["center"]])
    print(
        f"\nfalse alarms {false_alarms:.2%}, by Wilcoxon {by_wilcoxon:.2%}; "
        f"a gap of {gap:.3f} found in {power:.2%}"
    )
    assert len(rows["right"]) == trials
    assert false_alarms <= 0.07 < by_wilcoxon
    assert power >= 0.8
