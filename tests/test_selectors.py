"""Selectors against scikit-learn and their definitions, and that none of them leaks."""

import itertools

import numpy as np
import pytest
from conftest import ROOT, blobs, others
from scipy.spatial.distance import cdist
from sklearn import feature_selection
from sklearn.decomposition import PCA
from sklearn.ensemble import AdaBoostClassifier
from sklearn.metrics import mutual_info_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC


def run(work, x, y, select, classifier='"majority"'):
    work.write_numbers(x, y)
    pipeline = f'name = "p", features = "table", select = {select}, classifier = {classifier}'
    work.run(
        'data.file = "numbers.csv"\nevaluation = { folds = 2, group = "none" }\n'
        f"pipeline = {{ {pipeline} }}"
    )


def rankings(work, x, y, select):
    """For each fold: its training features and labels, and the columns that were chosen, best first."""
    run(work, x, y, select)
    selected = work.export("selected")
    for (_, _, fold), (rows, _, _) in work.folds().items():
        training = others(rows, len(y))
        yield (
            x[training],
            y[training],
            [int(row["feature"][1:]) for row in selected if row["fold"] == str(fold)],
        )


def f_score(x, y):
    classes = [x[y == label] for label in np.unique(y)]
    return sum((part.mean(0) - x.mean(0)) ** 2 for part in classes) / sum(
        part.var(0, ddof=1) for part in classes
    )


def mrmd(x, y):
    relevance = np.max([abs(np.corrcoef(x.T, y == label)[-1, :-1]) for label in np.unique(y)], axis=0)
    distance = cdist(x.T, x.T).sum(0)
    return relevance / relevance.max() + distance / distance.max()


SCORES = {
    "anova": lambda x, y: feature_selection.f_classif(x, y)[0],
    "chi2": lambda x, y: feature_selection.chi2(x, y)[0],
    "mutual_information": lambda x, y: np.array([mutual_info_score(column, y) for column in x.T]),
    "f_score": f_score,
    "mrmd": mrmd,
}


@pytest.mark.parametrize("sizes", [(120, 60), (60, 70, 80)])
@pytest.mark.parametrize("method", SCORES)
def test_filters_rank_as_their_references(work, method, sizes):
    x, y = blobs(sizes, columns=30)
    for part, labels, ranking in rankings(
        work, np.round(abs(x)), y, f'{{ method = "{method}", keep = 0.4 }}'
    ):
        assert ranking == list(np.argsort(-SCORES[method](part, labels))[:12])


def test_mutual_information_cuts_reals_into_equal_bins(work):
    x, y = blobs((100, 100), columns=12)
    for part, labels, ranking in rankings(work, x, y, '{ method = "mutual_information", bins = 4 }'):
        scores = SCORES["mutual_information"](part.argsort(0).argsort(0) // 25, labels)
        np.testing.assert_allclose(scores[ranking], np.sort(scores)[::-1])


@pytest.mark.parametrize(
    ("sizes", "columns", "step"), [((50, 40), 24, 1), ((30, 30, 30), 20, 3), ((300, 300), 8, 1)]
)
def test_svm_rfe_matches_scikit_learn(work, sizes, columns, step):
    x, y = blobs(sizes, columns)
    for part, labels, ranking in rankings(work, x, y, f'{{ method = "svm_rfe", c = 0.1, step = {step} }}'):
        peer = feature_selection.RFE(SVC(kernel="linear", C=0.1, tol=1e-6), n_features_to_select=1, step=step)
        rounds = peer.fit(part, labels).ranking_
        assert sorted(ranking) == list(range(columns))
        assert list(rounds[ranking]) == sorted(rounds)


@pytest.mark.parametrize("columns", [20, 300])
def test_adaboost_keeps_what_its_stumps_use(work, columns):
    random = np.random.default_rng(0)
    x = random.poisson(3, size=(400, columns)).astype(float)
    y = (x[:, :10].sum(1) + 4 * random.normal(size=400) > 30).astype(int)
    for part, labels, ranking in rankings(work, x, y, '{ method = "adaboost", n_estimators = 25 }'):
        stumps = AdaBoostClassifier(n_estimators=25, algorithm="SAMME.R").fit(part, labels).estimators_
        assert ranking == list(dict.fromkeys(stump.tree_.feature[0] for stump in stumps))


@pytest.mark.parametrize(("columns", "keep"), [(8, 3), (8, 0.8), (150, 5)])
def test_pca_matches_scikit_learn(work, columns, keep):
    x, y = blobs((60, 60), columns)
    run(
        work,
        x,
        y,
        f'{{ method = "pca", keep = {keep} }}',
        '{ method = "knn", n_neighbors = 60, weights = "distance" }',
    )
    for rows, _, scores in work.folds().values():
        training = others(rows, len(y))
        peer = make_pipeline(PCA(keep, svd_solver="full"), KNeighborsClassifier(60, weights="distance"))
        np.testing.assert_allclose(
            scores, peer.fit(x[training], y[training]).predict_proba(x[rows]), atol=1e-5
        )


def test_frequency_and_overlap_follow_from_the_selections(work):
    x, y = blobs((20, 20), columns=40)
    first, second = (
        set(ranking) for _, _, ranking in rankings(work, x, y, '{ method = "anova", keep = 10 }')
    )
    (overlap,) = work.export("overlaps")
    assert (overlap["fits"], overlap["mean_size"], float(overlap["mean_shared"])) == (
        "2",
        "10",
        len(first & second),
    )
    frequencies = {int(row["feature"][1:]): float(row["frequency"]) for row in work.export("frequencies")}
    assert frequencies == {column: ((column in first) + (column in second)) / 2 for column in first | second}


def test_nothing_leaks_by_default_and_fitting_on_all_records_does(work):
    """Random sequences with random labels: anything above chance is leakage."""
    ranked = ["svm_rfe", "f_score", "anova", "chi2", "mutual_information", "mrmd", "adaboost", "pca"]
    job = f"""data.file = "random.csv"
        evaluation.folds = 5
        [[pipeline]]
        name = "selected"
        features = {{ method = "kmer", k = 4, select = {{ method.each = {ranked}, keep = 20 }} }}
        classifier = "lda"
        fit_on.each = ["train", "all"]
        [[pipeline]]
        name = "pstnp"
        features = "pstnp"
        classifier = "lda"
        fit_on.each = ["train", "all"]"""
    means = []
    for seed in range(5):
        random = np.random.default_rng(seed)
        lines = [f"{row % 2},{''.join(random.choice(list('ACGT'), 80))}\n" for row in range(200)]
        work.write("random.csv", "label,sequence\n" + "".join(lines))
        work.run(job)
        means.append(work.means("mcc"))
    typical = {name: np.mean([abs(run[name]) for run in means]) for name in means[0]}
    assert [name for name in typical if "train" in name and typical[name] >= 2 / np.sqrt(200)] == []
    assert min(typical["pstnp[fit_on=all]"], typical["selected[method=anova,fit_on=all]"]) > 0.3
    for table in ("predictions", "scores", "selected", "frequencies"):
        assert all(
            (row["optimistic"] == "yes") == ("fit_on=all" in row["pipeline"]) for row in work.export(table)
        )
    tests = work.table("compare", work.store, "--against", "pstnp*", "--format", "csv")
    assert [row["optimistic"] for row in tests] == ["b"]


def test_the_groups_of_equation_10_have_the_papers_sizes(work, public_data):
    """With the paper's 425 columns from H. The F score stands in for its long search."""
    options = ["features.H.select={ method = 'f_score', keep = 425 }", "evaluation.folds=2"]
    job = (ROOT / "jobs/yeast-irspot-dnn-quick.toml").read_text()
    work.run(
        job,
        "--data-dir",
        public_data,
        "--only",
        "group*all]",
        *itertools.chain(*(("--set", option) for option in options)),
    )
    assert list(work.means("n_features").values()) == [425, 78, 430, 83, 428, 252, 255, 81, 257]


def test_the_rfe_paper_reproduces_when_ranked_on_all_records(work, public_data):
    job = (ROOT / "jobs/yeast-svm-rfe-quick.toml").read_text()
    work.run(job, "--data-dir", public_data, "--only", "top-106[select=rfe,fit_on=all]")
    assert min(work.means("accuracy").values()) >= 0.825


@pytest.mark.parametrize("name", ["yeast-svm-rfe", "yeast-irspot-dnn"])
def test_the_full_jobs_are_valid(work, public_data, name):
    cheap = {
        "yeast-svm-rfe": "top-106[select=f-score,fit_on=all]",
        "yeast-irspot-dnn": "G3[classifier=knn,fit_on=all]",
    }
    job = (ROOT / f"jobs/{name}.toml").read_text()
    work.run(job, "--data-dir", public_data, "--only", cheap[name], "--set", "evaluation.scheme=kfold")
    assert min(work.means("accuracy").values()) > 0.7
