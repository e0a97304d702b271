"""String kernels under `svm`, and the presets."""

from collections import Counter

import numpy as np
import pytest
from conftest import SPLICE, blobs, mpirun, others
from sequences import dna, other_strand, write_records
from sklearn.svm import SVC

MOTIF = "TGACGTAA"


def planted(count, seed, place=None, length=lambda random: 40, either_strand=False):
    """Random DNA, of which every second record has the motif."""
    random = np.random.default_rng(seed)
    sequences = []
    for row in range(count):
        bases = dna(random, length(random))
        start = random.integers(len(bases) - len(MOTIF)) if place is None else place
        bases = bases[:start] + MOTIF + bases[start + len(MOTIF) :] if row % 2 else bases
        sequences.append(other_strand(bases) if either_strand and random.random() < 0.5 else bases)
    return sequences


def job(keys='preset = "auto"', evaluation='scheme = "holdout"', data='file = "records.csv"'):
    return f'data = {{ {data} }}\nevaluation = {{ {evaluation} }}\n[[pipeline]]\nname = "p"\n{keys}\n'


def chosen(work, selector):
    rows = work.export("selected")
    return {row["feature"].partition("[")[0] for row in rows if row["selector"] == selector}


def test_a_string_svm_scores_as_libsvm_does_on_the_same_kernel(work):
    sequences = planted(150, 0)
    write_records(work, sequences)
    kernel = '{ method = "power", kernel = { method = "spectrum", k = 3 } }'
    work.run(job(f'classifier = {{ method = "svm", c = 4, kernel = {kernel} }}'))
    counts = [Counter(bases[i : i + 3] for i in range(len(bases) - 2)) for bases in sequences]
    gram = np.array([[sum(a[word] * b[word] for word in a) for b in counts] for a in counts], float)
    gram = gram**2 / np.outer(gram.diagonal(), gram.diagonal())
    ((test, _, scores),) = work.folds().values()
    training = others(test, 150)
    peer = SVC(C=4, kernel="precomputed").fit(gram[np.ix_(training, training)], training % 2)
    np.testing.assert_allclose(scores[:, 1], peer.decision_function(gram[np.ix_(test, training)]), atol=0.005)


def test_coupling_is_a_soft_minimum_of_libsvms_margins(work):
    x, y = blobs((40, 50, 60))
    work.write_numbers(x, y)
    keys = 'features = "table"\nclassifier = { method = "svm", kernel = "RBF", multiclass = "coupling" }'
    work.run(job(keys, data='file = "numbers.csv"'))
    ((test, _, scores),) = work.folds().values()
    peer = SVC(decision_function_shape="ovo").fit(x[others(test, 150)], y[others(test, 150)])
    against_first = np.exp(-2 * peer.decision_function(x[test])[:, :2]).sum(axis=1)
    np.testing.assert_allclose(scores[:, 0], -np.log(against_first) / 2, atol=0.005)


def test_a_string_svm_works_past_the_size_of_a_kernel_matrix(work):
    write_records(work, planted(14_000, 1, place=3, length=lambda random: 14))
    work.run(
        job(
            'classifier = { method = "svm", kernel = "weighted_degree" }',
            'scheme = "holdout", group = "none"',
        )
    )
    assert work.means("accuracy")["p"] > 0.995


@pytest.mark.parametrize("preset", ["auto", "fast"])
@pytest.mark.parametrize(
    ("shape", "traits"),
    [
        ({"place": 10}, {"one length", "strands differ"}),
        ({"either_strand": True}, {"one length", "strands alike"}),
        ({"length": lambda random: random.integers(20, 70)}, {"varied lengths", "strands differ"}),
    ],
)
def test_a_preset_reads_the_shape_of_the_data(work, preset, shape, traits):
    write_records(work, planted(400, 2, **shape))
    work.run(job(f'preset = "{preset}"'))
    assert chosen(work, "survey") == traits
    assert work.means("accuracy")["p"] > 0.9
    weights = {row["curve"].removeprefix("weight:"): float(row["value"]) for row in work.export("curves")}
    assert chosen(work, "preset") == {name for name in weights if weights[name] > 0}


def test_genes_get_a_member_for_their_codons(work):
    random = np.random.default_rng(3)
    codons = (["GCT", "AAA", "CTG", "GAT"], ["CTG", "AAA", "TGC", "ATG"])
    write_records(work, ["".join(random.choice(codons[row % 2], 60 + row)) for row in range(60)])
    work.run(job(evaluation='scheme = "holdout", group = "none"'))
    assert "coding" in chosen(work, "survey")
    assert "codons" in chosen(work, "preset")


def test_a_rare_class_is_not_neglected(work):
    x, y = blobs((1900, 100), columns=2, seed=3)
    work.write_numbers(x, y)
    likeliest = '[[pipeline]]\nname = "plain"\nfeatures = "table"\nclassifier = "logistic"'
    work.run(job('preset = "fast"', "folds = 4", 'file = "numbers.csv"') + likeliest)
    for metric in ("mcc", "sensitivity"):
        assert work.means(metric)["p"] > work.means(metric)["plain"] + 0.03


def test_many_rows_get_a_network(work):
    write_records(work, planted(13_000, 4, place=3, length=lambda random: 14))
    work.run(job('preset = "fast"', 'scheme = "holdout", group = "none"'))
    assert "network" in chosen(work, "preset")
    assert work.means("accuracy")["p"] > 0.995


@pytest.mark.parametrize(
    "more", ["", 'threshold = "tuned"\nbalance = "weights"\nstrand = "both"\nfeatures = "mmi"']
)
def test_a_preset_is_the_same_however_it_runs_and_never_sees_a_test_label(work, more):
    write_records(work, planted(80, 5))
    write_records(work, planted(30, 6), name="test.csv")
    text = job(
        f'preset = "auto"\n{more}', 'scheme = "test_set"', 'file = "records.csv", test.file = "test.csv"'
    )
    work.run(text, "--threads", "1")
    ((_, predicted, scores),) = work.folds().values()

    work.store.unlink()
    write_records(work, planted(30, 6), np.arange(30) // 15, name="test.csv")
    work.run(text, launcher=mpirun(3))
    np.testing.assert_array_equal(work.folds()["p", 0, 0][2], scores)

    work.call("train", "job.toml", "-o", "model.h5")
    rows = work.table("predict", "model.h5", "test.csv")
    assert [row["predicted"] for row in rows] == list(predicted)
    np.testing.assert_array_equal([float(row["score:1"]) for row in rows], scores[:, 1])
    work.write("short.fa", ">short\nACGTACGTACGT\n")
    assert "trained on records of 40" in work.call("predict", "model.h5", "short.fa", status=2).stderr


def test_shuffled_labels_score_at_chance(work):
    records = [line.split("\t") for line in SPLICE.read_text().splitlines()[1::8]]
    correlations = []
    for seed in range(5):
        labels = np.random.default_rng(seed).permutation([label == "n" for _, label, _ in records])
        write_records(work, [record[2] for record in records], labels)
        work.run(job('preset.each = ["auto", "fast"]', "folds = 2"))
        correlations.append(list(work.means("mcc").values()))
    assert np.abs(correlations).mean(axis=0).max() < 2 / np.sqrt(len(records))


def test_a_handful_of_short_records_will_do(work):
    write_records(work, ["AC", "GT", "AA", "GG", "CA", "TG", "AAC", "GGT", "CC"], [0, 1] * 4 + [0])
    work.run(job(evaluation='folds = 2, group = "none"'))
    assert len(work.export("predictions")) == 9


def test_a_stray_short_record_changes_no_member(work):
    genes = ["ATG" + dna(np.random.default_rng(row), 150 + 3 * row).replace("T", "C") for row in range(40)]
    write_records(work, [*genes, "A", "ACG"])
    work.run(job('preset = "fast"', 'folds = 3, group = "none"'))
    assert len(work.export("predictions")) == 42
    assert "coding" in chosen(work, "survey")


def test_members_that_tell_nothing_are_not_listed(work):
    sequences = planted(80, 8)
    write_records(work, sequences)
    work.write("own.csv", "sequence,same\n" + "".join(f"{bases},1\n" for bases in sequences))
    work.run(job('preset = "fast"\nfeatures = { method = "table", file = "own.csv", key = "sequence" }'))
    assert "medium-words" in chosen(work, "preset")
    assert not any(name.startswith("own") for name in chosen(work, "preset"))


def test_encode_passes_over_a_preset(work):
    write_records(work, ["AC", "GTT"])
    words = 'features = { method = "kmer", k = 3, allow_short = true }\nclassifier = "svm"'
    work.write("job.toml", f'{job()}[[pipeline]]\nname = "words"\n{words}')
    rows = work.table("encode", "job.toml")
    assert [sum(map(float, list(row.values())[2:])) for row in rows] == [0, 1]
    assert "no features" in work.call("encode", "job.toml", "--pipeline", "p", status=2).stderr


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ('preset = "auto"\nclassifier = "svm"', "decides 'classifier' itself"),
        ('preset = "auto"\nfit_on = "all"', "decides 'fit_on' itself"),
        ('features = "kmer"\nselect = "anova"\nclassifier = "fasttext"', "would have no effect"),
        (
            'features = "kmer"\nclassifier = { method = "stacking", estimators = ["lda", "knn"], '
            'final_estimator = "fasttext" }',
            "needs sequences",
        ),
        ('preset = "fats"', "'fast'"),
        ('features = "kmer"', "needs the key 'classifier' or 'preset'"),
        ('classifier = { method = "svm", kernel = "spectrun" }', "'spectrum'"),
        (
            'classifier = { method = "svm", kernel = { method = "gapped_kmer", l = 4 } }',
            "more than the window",
        ),
    ],
)
def test_mistakes_are_refused_before_any_work(work, keys, words):
    write_records(work, planted(20, 7))
    assert words in work.refusal(job(keys))
