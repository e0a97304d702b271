"""The report, as a browser shows it."""

import os
import shutil
from xml.etree import ElementTree

import numpy as np
import pytest
from conftest import ROOT, Workspace
from scipy import stats
from sequences import write_biased_classes
from sklearn import metrics

HOSTILE = ["-1", "</script><script>alert(1)</script>", "<b>&amp;", "=1+1"]
JOB = """
data = { name = "<img src=x>", file = "records.csv" }
evaluation = { folds = 4, repeats = 2, inner_folds = 2, permutations = 2, metric = "accuracy" }
published.wolves.accuracy = 0.4321

[[pipeline]]
name = "wolves"
features = { method = "kmer", k = [1, 2] }
select = { method = "gwo", wolves = 4, iterations = 6 }
classifier = "lda"

[[pipeline]]
name = "<i>top</i>"
features = { method = "kmer", k = [1, 4] }
select = { method = "anova", keep.grid = [2, 8, 32] }
classifier = { method = "lda", shrinkage.grid = [0.1, 0.9] }
fit_on.each = ["train", "all"]
"""
FIGURES = [
    "Scores",
    "Scores by fold",
    "ROC curves",
    "Precision-recall curves",
    "Confusion matrix",
    "The two orders of fitting",
    "Grids and sweeps",
    "Top-N curves",
    "Convergence and loss",
    "Most often selected features",
    "Worker utilisation",
]


def sweep_job(work):
    """240 pipelines on 12 data sets, the first of 13 classes."""
    job = """evaluation.folds = 2
        store.features = false
        [[pipeline]]
        name = "sweep"
        features = { method = "kmer", k.each = [1, 2, 3] }
        scale.each = ["none", "standard"]
        classifier = { method = "knn", n_neighbors.each = { from = 1, to = 40, step = 1 } }
        """
    for i in range(12):
        write_biased_classes(work, (10,) * 13 if i == 0 else (45, 45), seed=i, name=f"{i}.csv")
        job += f'[[data]]\nname = "set-{i}"\nfile = "{i}.csv"\n'
    return job


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    if not shutil.which("chromedriver"):
        absent = pytest.fail if os.environ.get("SEQSWEEP_REQUIRE_DATA") else pytest.skip
        absent("Chromium and its driver are missing")
    opened = pytest.importorskip("browser").Browser(tmp_path_factory.mktemp("downloads"))
    yield opened
    opened.driver.quit()


def report(work):
    work.call("report", work.store, "-o", "page.html")
    return work.folder / "page.html"


@pytest.fixture(scope="module")
def done(tmp_path_factory):
    work = Workspace(tmp_path_factory.mktemp("report"))
    write_biased_classes(work, (40,) * 4, names=HOSTILE)
    work.run(JOB)
    work.page = report(work)
    return work


def test_it_opens_with_the_answer_that_compare_gives(browser, done):
    browser.open(done.page)
    means = done.means("accuracy")
    winner, second = sorted((name for name in means if "=all" not in name), key=means.get, reverse=True)
    (row,) = done.table("compare", done.store, "--reference", winner, "--against", second, "--format", "csv")
    assert browser.texts("h2")[0].startswith(
        f"{winner} is best on <img src=x>, with accuracy {means[winner]:.4f}"
    )
    lead, controls, chance, leak, *_ = browser.texts(".answer li")
    assert f"leads {second} by {float(row['difference']):.4f}" in lead
    assert f"p = {float(row['p_adjusted']):.2g}" in lead
    assert ("not significant" in lead) == (row["verdict"] == "not significant")
    assert "control:gc" in controls
    assert "2 refits" in chance
    assert "cannot win" in leak
    assert "0.4321" in browser.texts("td")
    (methods,) = browser.texts("#methods")
    assert all(part in methods for part in ("4-fold", "90% identity", "Fisher 1936", "Nadeau and Bengio"))


def test_every_figure_is_drawn_from_the_stores_numbers(browser, done):
    browser.open(done.page)
    assert browser.texts("figure h3") == FIGURES
    for select in browser.all("select"):
        for index in reversed(range(len(browser.all("option", select)))):
            browser.choose(select, index)
    winner = browser.texts(".winner td")[0]
    rows = [row for row in done.export("predictions") if (row["pipeline"], row["repeat"]) == (winner, "0")]
    labels, predicted = ([row[key].removeprefix("'") for row in rows] for key in ("label", "predicted"))
    is_first, scores = np.array(labels) == "-1", [float(row["score:-1"]) for row in rows]
    roc, recall = browser.traces("ROC curves")[0], browser.traces("Precision-recall curves")[0]
    assert metrics.auc(roc["x"], roc["y"]) == pytest.approx(
        metrics.roc_auc_score(is_first, scores), abs=0.005
    )
    assert np.diff(recall["x"]) @ recall["y"][1:] == pytest.approx(
        metrics.average_precision_score(is_first, scores), abs=0.005
    )
    np.testing.assert_array_equal(
        np.array(browser.traces("Confusion matrix")[0]["text"], int),
        metrics.confusion_matrix(labels, predicted, labels=HOSTILE),
    )


def test_users_text_stays_text_in_the_page_and_its_figures(browser, done):
    browser.open(done.page)
    assert browser.all("main :is(script, img, b, i)") == []
    shown = browser.texts(".ytick text", browser.figure("Confusion matrix"))
    assert sorted(text.replace("\N{WORD JOINER}", "") for text in shown) == HOSTILE
    saved = ElementTree.parse(browser.save("Confusion matrix"))
    assert set(shown) <= {"".join(node.itertext()) for node in saved.iter("{http://www.w3.org/2000/svg}text")}


def test_a_heading_sorts_its_column(browser, done):
    browser.open(done.page)
    (heading,) = browser.all("th:nth-child(2) button")
    for is_descending in (True, False):
        heading.click()
        values = [float(text) for text in browser.texts("td:nth-child(2)")]
        assert values == sorted(values, reverse=is_descending) != values[::-1]


@pytest.mark.parametrize(
    ("scheme", "media", "is_dark"),
    [("light", "screen", False), ("dark", "screen", True), ("dark", "print", False)],
)
def test_figures_follow_the_theme(browser, done, scheme, media, is_dark):
    browser.open(done.page, scheme, media)
    paper, ink = (
        int(
            browser.evaluate(f"getComputedStyle(document.querySelector('{selector}')).{key}")[4:].split(",")[
                0
            ]
        )
        for selector, key in (("body", "backgroundColor"), (".xtick text", "fill"))
    )
    assert (ink - paper if is_dark else paper - ink) > 150


def test_a_large_sweep_opens_with_the_ranking_across_data_sets(browser, work):
    work.run(sweep_job(work))
    page = report(work)
    assert page.stat().st_size < 6e6
    browser.open(page)
    assert "among 240 pipelines" in browser.texts("h2")[0]
    critical = stats.studentized_range.ppf(0.95, 240, np.inf) * np.sqrt(240 * 241 / (12 * 12))
    assert f"critical difference is {critical:.2f}" in browser.figure("Critical-difference diagram").text
    assert len(browser.traces("Confusion matrix")[0]["z"]) == 13
    browser.choose(browser.all("h2 select")[0], 11)
    assert "set-11" in browser.texts("#details h2")[0]
    assert len(browser.all("#details tbody tr")) == 243


@pytest.mark.parametrize("name", ["finished.h5", "killed.h5"])
def test_a_store_of_the_first_release_has_a_report(browser, work, name):
    work.store = ROOT / "tests/fixtures/format-1" / name
    browser.open(report(work))
    assert browser.texts("#methods")


def test_failed_and_single_pass_results_are_shown_as_such(browser, work):
    write_biased_classes(work, (30, 30))
    job = """data.file = "records.csv"
        evaluation.scheme = "jackknife"
        pipeline = { name = "p", features = "z_curve", classifier.each = ["naive_bayes", "lda"] }"""
    work.run(job, status=1)
    browser.open(report(work))
    assert browser.texts("h2")[0].startswith("p[classifier=lda] stands alone")
    assert browser.texts("tbody tr:last-child td")[:2] == ["p[classifier=naive_bayes]", "failed"]
    assert "bootstrap" in browser.texts(".answer")[0]


def test_it_shows_what_a_preset_chose(browser, work):
    write_biased_classes(work, (40, 40))
    work.run('data.file = "records.csv"\nevaluation.folds = 2\npipeline = { name = "p", preset = "fast" }')
    browser.open(report(work))
    weights = {}
    for row in work.export("curves"):
        weights[row["curve"]] = weights.get(row["curve"], 0) + float(row["value"]) / 2
    shown = browser.traces("What the preset chose")[0]["x"]
    assert shown == pytest.approx(sorted(weights.values(), reverse=True), abs=1e-5)
    assert "the preset fast" in browser.texts("#methods")[0]


def test_a_report_never_replaces_a_store_or_a_model(done):
    model = shutil.copy(ROOT / "tests/fixtures/model-1/sparse.h5", done.folder)
    assert "holds a model" in done.call("report", done.store, "-o", model, status=2).stderr
    assert "holds the results" in done.call("report", done.store, "-o", done.store, status=2).stderr
    assert "cannot write" in done.call("report", done.store, "-o", "nowhere/page.html", status=2).stderr
