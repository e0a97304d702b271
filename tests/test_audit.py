"""Groups of similar records, the reduction, and the audit."""

import itertools
from collections import Counter

import h5py
import numpy as np
import pytest
from conftest import SPLICE
from sequences import dna, other_strand, substituted, write_records
from test_papers import SETS

PIPELINE = 'pipeline = { name = "p", features = "composition", classifier = "majority" }\n'
JOB = 'data.file = "records.csv"\n' + PIPELINE


def audit(work, job, *options):
    work.write("job.toml", job)
    return work.table("audit", "job.toml", "--format", "csv", *options)


def checks(work, job, *options):
    return {row["check"]: float(row["value"]) for row in audit(work, job, *options)}


def groups_of(work, sequences):
    write_records(work, sequences)
    groups = np.arange(len(sequences))
    for row in audit(work, JOB, "--records"):
        groups[int(row["row"])] = int(row["group"])
    return groups


def share_grouped(work, pairs):
    groups = groups_of(work, [bases for pair in pairs for bases in pair])
    assert np.bincount(groups).max() <= 2
    return np.mean(groups[::2] == groups[1::2])


def test_three_substitutions_in_thirty_bases_are_found_wherever_they_fall(work):
    random = np.random.default_rng(0)
    pairs = []
    for places in itertools.combinations(range(30), 3):
        bases = relative = "A" * 30
        while min(len({record[i : i + 4] for i in range(27)}) for record in (bases, relative)) < 25:
            bases = dna(random, 30)
            relative = substituted(bases, places)
        pairs.append((bases, other_strand(relative) if sum(places) % 2 else relative))
    assert share_grouped(work, pairs) == 1


def overlapping_pair(random, length, overlap, edit):
    shared = dna(random, overlap)
    second = edit(shared) + dna(random, length - overlap)
    return dna(random, length - overlap) + shared, other_strand(second) if random.integers(2) else second


@pytest.mark.parametrize("has_gaps", [False, True])
@pytest.mark.parametrize("length", [41, 81, 200, 1000])
def test_matches_at_the_very_limit_are_found(work, length, has_gaps):
    """With -s it prints the shares that docs/data.md gives."""
    random = np.random.default_rng(length)
    overlap = max(30, (length + 1) // 2)

    def edit(bases):
        places = np.sort(random.choice(overlap, overlap // 10, replace=False))[::-1]
        for i, place in enumerate(places):
            if has_gaps and i % 3 == 0:
                bases = bases[:place] + dna(random, 1) + bases[place:]
            else:
                bases = substituted(bases, [place])
        return bases

    found = share_grouped(work, [overlapping_pair(random, length, overlap, edit) for _ in range(1000)])
    print(f"\n{length} bases, {'with' if has_gaps else 'without'} gaps: {found:.1%} found")
    assert found >= ({41: 0.7, 81: 0.9}.get(length, 0.99) if has_gaps else 0.98)


@pytest.mark.parametrize(
    ("length", "overlap", "period", "expected"),
    [
        (81, 41, 99, 1),
        (81, 40, 99, 0),
        (41, 30, 99, 1),
        (41, 29, 99, 0),
        (29, 29, 28, 0),
        (29, 29, 99, 1),
        (300, 300, 10, 1),
        (300, 300, 7, 0),
    ],
)
def test_the_bounds_of_the_rule(work, length, overlap, period, expected):
    """Every `period`-th base of the overlap differs."""
    random = np.random.default_rng(0)
    places = range(period - 1, overlap, period)
    pairs = [
        overlapping_pair(random, length, overlap, lambda bases: substituted(bases, places)) for _ in range(50)
    ]
    assert share_grouped(work, pairs) == expected


def test_a_short_record_is_found_inside_a_long_one(work):
    random = np.random.default_rng(0)
    long_ones = [dna(random, 5000) for _ in range(20)]
    assert share_grouped(work, [(bases, substituted(bases[2000:2050], [20, 30])) for bases in long_ones]) == 1


def test_low_complexity_does_not_chain(work):
    random = np.random.default_rng(0)
    sequences = []
    for unit in ("A", "CA", "CAG", "TTAGGG", "N") * 300:
        repeat = (unit * 70)[:70]
        noisy = repeat if unit == "N" else substituted(repeat, random.choice(70, 2, replace=False))
        sequences.append(dna(random, 15) + noisy + dna(random, 15))
    sequences += [dna(random, 60, [0.5, 0, 0, 0.5]) for _ in range(3000)]
    assert np.bincount(groups_of(work, sequences)).max() <= 3


def test_a_large_family_is_one_group_and_the_error_says_so(work):
    random = np.random.default_rng(0)
    adapter = dna(random, 60)
    write_records(work, [adapter + dna(random, 30) for _ in range(5000)])
    message = work.refusal(JOB)
    assert "2500 training records in 1 group(s)" in message
    assert 'group = "identical"' in message
    work.run(JOB + 'evaluation.group = "identical"')


def test_similar_records_stay_on_one_side_by_default(work):
    random = np.random.default_rng(0)
    originals = [dna(random, 80) for _ in range(120)]
    relatives = [other_strand(substituted(bases[20:], [9, 40])) + dna(random, 20) for bases in originals]
    write_records(work, originals + relatives)
    assert "240 records of 'data' fall in 120 groups" in work.run(JOB).stderr
    fold = {int(row["row"]): row["fold"] for row in work.export("folds")}
    assert all(fold[row] == fold[row + 120] for row in range(120))

    write_records(work, originals[:100])
    write_records(work, relatives[70:], name="test.csv")
    job = JOB + 'data.test.file = "test.csv"\nevaluation.scheme = "test_set"'
    assert "30 test records" in work.run(job).stderr
    assert [int(row["row"]) for row in work.export("predictions")] == list(range(130, 150))
    found = checks(work, job)
    assert (found["test_in_training"], found["test_overlapping"]) == (0, 30)


@pytest.mark.parametrize(("identity", "kept"), [(1, [0, 1, 2, 4]), (0.95, [0, 2, 4]), (0.8, [0, 4])])
def test_reduction_keeps_the_longest_of_each_cluster_in_each_class(work, identity, kept):
    random = np.random.default_rng(0)
    sequences = []
    for _ in range(20):
        bases = dna(random, 300)
        near, far = (
            substituted(bases[:-10], random.choice(range(i, 290, 2), count, replace=False))
            for i, count in ((0, 6), (1, 36))
        )
        sequences += [bases, other_strand(near), far, bases[50:200], bases]
    labels = [0, 0, 0, 0, 1] * 20
    work.write(
        "records.csv",
        "id,label,sequence\n" + "".join(f"{i},{labels[i]},{sequences[i]}\n" for i in range(100)),
    )
    work.run(JOB + f"data.reduce = {identity}")
    assert sorted(int(row["id"]) for row in work.export("folds")) == [i for i in range(100) if i % 5 in kept]


def test_labels_stay_text_in_the_audit(work):
    write_records(work, ["ACGT"] * 3, ["-1", "<script>", "=1+1"])
    assert [row["label"] for row in audit(work, JOB, "--records")] == ["-1", "<script>", "'=1+1"]
    latex = work.call("audit", "job.toml", "--records", "--format", "latex").stdout
    assert all(f"& {text} " in latex for text in ("-1", r"\textless{}script\textgreater{}", "=1+1"))


def test_the_audit_counts_as_python_does(work):
    records = [line.split("\t")[1:] for line in SPLICE.read_text().splitlines()[1:]]
    labels_of = {}
    for label, bases in records:
        labels_of.setdefault(bases, []).append(label)
    found = checks(work, f'data.file = "{SPLICE}"\n{PIPELINE}')
    assert found["duplicates"] == len(records) - len(labels_of) == 185
    assert found["conflicting_labels"] == sum(
        len(labels) for labels in labels_of.values() if len(set(labels)) > 1
    )
    assert {name: found[f"class:{name}"] for name in ("ei", "ie", "n")} == Counter(
        label for label, _ in records
    )
    assert found["majority_accuracy"] == found["length_accuracy"] == 1654 / 3186


@pytest.mark.parametrize(
    ("name", "check", "low", "high"),
    [
        ("enhancers", "test_in_training", 100, 100),
        ("rfam", "test_in_training", 347, 347),
        ("sp1", "duplicates", 112, 112),
        ("non_promoter", "overlapping_records:yes", 988, 1100),
        ("hotspots", "gc_accuracy", 0.78, 0.81),
    ],
)
def test_the_audit_finds_the_known_faults_of_public_sets(work, public_data, name, check, low, high):
    (data,) = [data for data in SETS if name in data]
    assert (
        low
        <= checks(work, f"data = {{ {data} }}\n{PIPELINE}", "--data-dir", public_data / "data")[check]
        <= high
    )


@pytest.mark.parametrize("data", SETS)
def test_every_public_set_splits_into_balanced_folds(work, public_data, data):
    pipeline = PIPELINE.replace("composition", "table") if "binary" in data else PIPELINE
    work.run(f"data = {{ {data} }}\n{pipeline}", "--data-dir", public_data / "data")
    with h5py.File(work.store) as store:
        rows, folds = store["splits/row"][:], store["splits/fold"][:]
        labels, groups = store["records/label"][:][rows], store["groups/group"][:][rows]
    assert len(set(zip(groups, folds, strict=True))) == len(set(groups))
    counts = np.array([np.bincount(labels[folds == fold], minlength=labels.max() + 1) for fold in range(10)])
    sizes = counts.sum(axis=1)
    assert counts.min() > 0
    assert np.abs(sizes / sizes.mean() - 1).max() < 0.1
