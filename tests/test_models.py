"""train, predict and scan."""

import csv
import gzip
import io
import json
import select
import shutil
import subprocess

import h5py
import numpy as np
import pytest
from conftest import ROOT, SEQSWEEP, blobs, mpirun

RANDOM = np.random.default_rng(0)
FIXTURES = ROOT / "tests/fixtures/model-1"


def bases(count, weights=None):
    return "".join(RANDOM.choice(list("ACGT"), count, p=weights))


def records(count):
    weights = {"yes": [0.4, 0.1, 0.2, 0.3], "no": None}
    return [
        (f"r{row}", label, bases(30, weights[label]))
        for row in range(count)
        for label in [["yes", "no"][row % 2]]
    ]


def as_table(rows):
    return "id,label,sequence\n" + "".join(",".join(row) + "\n" for row in rows)


def as_fasta(rows):
    return "".join(f">{name} about it\n{sequence}\n" for name, _, sequence in rows)


def other_strand(sequence):
    return sequence[::-1].translate(str.maketrans("ACGT", "TGCA"))


TRAINING, TEST = records(120), records(40)
LINEAR = 'features = { method = "kmer", k = [1, 2] }\nscale = "standard"\nclassifier = "logistic"'


def job(pipeline, data='file = "train.csv", test.file = "test.csv"'):
    return f'data = {{ {data} }}\nevaluation.scheme = "test_set"\n[[pipeline]]\nname = "p"\n{pipeline}\n'


def train(work, pipeline, *options, model="model.h5", rows=TRAINING, **how):
    work.write("train.csv", as_table(rows))
    work.write("test.csv", as_table(TEST))
    work.write("job.toml", job(pipeline))
    return work.call("train", "job.toml", "-o", model, *options, **how)


def outcome(rows):
    return [{key: row[key] for key in row if key in ("id", "predicted") or ":" in key} for row in rows]


@pytest.mark.parametrize(
    "pipeline",
    [
        'features = "kmer"\nclassifier = { method = "svm", c = { grid = [1e-3, 1, 100] } }',
        'features = "one_hot"\nselect = { method = "gwo", wolves = 4, iterations = 3 }\n'
        'classifier = { method = "knn", n_neighbors = { grid = [1, 9] } }\n'
        'ensemble = { method = "fold_vote", members = 3 }',
        'features = ["pstnp", "z_curve"]\nclassifier = "random_forest"\nthreshold = "tuned"\nstrand = "both"',
        'features = { method = "fasttext", dim = 12, epoch = 9 }\n'
        'classifier = { method = "cnn", max_iter = 5 }',
    ],
)
def test_a_model_predicts_what_the_run_did(work, pipeline):
    train(work, pipeline)
    work.call("run", "job.toml", "-o", work.store)
    assert work.table("predict", "model.h5", "test.csv") == outcome(work.export("predictions"))


def test_training_never_opens_the_test_set_and_is_the_same_on_ranks(work):
    pipeline = (
        'features = "kmer"\nclassifier = { method = "svm", c = { grid = [1, 9] } }\nensemble = "fold_vote"'
    )
    train(work, pipeline, "--threads", 1)
    expected = work.call("predict", "model.h5", "train.csv").stdout
    (work.folder / "test.csv").unlink()
    work.call("train", "job.toml", "-o", "model.h5", launcher=mpirun(3))
    assert work.call("predict", "model.h5", "train.csv").stdout == expected


def test_every_form_of_input_predicts_alike(work):
    train(work, LINEAR)
    many = records(3000)
    work.write("clean.fa", as_fasta(many))
    expected = work.call("predict", "model.h5", "clean.fa", "--threads", 1).stdout
    assert expected.startswith("id,predicted,score:no,score:yes\nr0,")
    assert expected.count("\n") == 3001
    note = '"' + "a long, long note\n" * 9 + '"'
    forms = {
        "gzip": gzip.compress(as_fasta(many).lower().replace("\n", "\r\n").encode()),
        "fastq": "".join(f"@{name}\n{sequence}\n+\n{'@' * 30}\n" for name, _, sequence in many),
        "labelled": as_table(many),
        "quoted": "Title\n\nID;note;Sequence\n"
        + "".join(f"{name};{note};{sequence}\n" for name, _, sequence in many),
        "utf-16": as_table(many).replace(",", "\t").encode("utf-16"),
    }
    for name, content in forms.items():
        work.write(name, content)
        assert work.call("predict", "model.h5", name).stdout == expected, name
    assert work.call("predict", "model.h5", "-", stdin=as_fasta(many)).stdout == expected
    work.call("predict", "model.h5", "clean.fa", "-o", "out.csv", launcher=mpirun(3))
    assert (work.folder / "out.csv").read_text() == expected
    work.write("r", "".join(sequence + "\n" for _, _, sequence in many))
    assert work.table("predict", "model.h5", "r")[-1]["score:yes"] == expected.split(",")[-1].strip()


def test_predictions_come_before_the_input_ends(work):
    train(work, LINEAR)
    command = [SEQSWEEP, "predict", "model.h5", "--threads", "1"]
    with subprocess.Popen(command, cwd=work.folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        piece = as_fasta(TEST).encode()
        for _ in range(2000):
            readable, writable, _ = select.select([process.stdout], [process.stdin], [], 60)
            if readable or not writable:
                break
            process.stdin.write(piece)
            process.stdin.flush()
        assert readable
        assert process.communicate()[0].startswith(b"id,predicted")


def test_a_chain_passes_one_class_on(work):
    train(work, LINEAR)
    kinds = [
        (name, "strong" if sequence.count("A") > 10 else "no", sequence) for name, _, sequence in TRAINING
    ]
    train(work, LINEAR, model="second.h5", rows=kinds)
    first, second = (work.table("predict", model, "test.csv") for model in ("model.h5", "second.h5"))
    chained = work.table("predict", "model.h5", "test.csv", "--then", "yes=second.h5")
    assert {row["predicted"] for row in chained} == {"no", "strong", "yes/no"}
    for one, two, both in zip(first, second, chained, strict=True):
        is_passed = one["predicted"] == "yes"
        assert both["predicted"] == (two["predicted"].replace("no", "yes/no") if is_passed else "no")
        assert (both["score:yes"], both["score:strong"]) == (
            one["score:yes"],
            two["score:strong"] * is_passed,
        )
    message = work.call("predict", "model.h5", "test.csv", "--then", "yess=second.h5", status=2).stderr
    assert "Did you mean 'yes'?" in message


def test_a_table_of_numbers_is_matched_by_column_name(work):
    x, y = blobs([30, 30], columns=3)
    work.write_numbers(x, y)
    work.write("job.toml", job('features = "table"\nclassifier = "lda"', 'file = "numbers.csv"'))
    work.call("train", "job.toml", "-o", "model.h5")
    work.write("mixed.csv", "X2,other,x0,x1\n" + "".join(f"{c},text,{a},{b}\n" for a, b, c in x.tolist()))
    assert work.table("predict", "model.h5", "mixed.csv") == work.table("predict", "model.h5", "numbers.csv")
    work.write("short.csv", "x0,x1\n1,2\n")
    assert "no column 'x2'" in work.call("predict", "model.h5", "short.csv", status=2).stderr


def test_bad_records_are_named_and_leave_no_output(work):
    train(work, 'features = "one_hot"\nclassifier = "logistic"')
    for content, words in [
        (
            as_fasta(records(1500)) + ">odd\nACGT\n",
            "record 1501 ('odd') has 4 bases, and the model was trained on records of 30",
        ),
        (">odd\nACGTACGT\n", "('odd') has 8 bases"),
        (as_fasta(records(9000)) + ">bad\nACXT\n", "new.fa:18002: record 'bad' has 'X'"),
        ("", "no records"),
    ]:
        work.write("new.fa", content)
        assert words in work.call("predict", "model.h5", "new.fa", "-o", "out.csv", status=2).stderr
        assert not list(work.folder.glob("out.csv*"))
    assert "no records" in work.call("predict", "model.h5", "new.fa", status=2, launcher=mpirun(2)).stderr


def test_no_command_writes_over_what_is_not_its_own(work):
    train(work, LINEAR)
    work.call("run", "job.toml", "-o", work.store)
    before = {path: path.read_bytes() for path in work.folder.iterdir()}
    for target in ("store.h5", "train.csv"):
        work.call("train", "job.toml", "-o", target, status=2)
    for target in ("store.h5", "model.h5", "test.csv"):
        work.call("predict", "model.h5", "test.csv", "-o", target, status=2)
    work.call("encode", "job.toml", "-o", "model.h5", status=2)
    work.call("run", "job.toml", "-o", "model.h5", status=2)
    work.call("init", "train.csv", "-o", "job.toml", status=2)
    assert {path: path.read_bytes() for path in before} == before


def test_a_damaged_or_newer_model_is_refused(work):
    train(work, LINEAR)
    whole = (work.folder / "model.h5").read_bytes()
    expected = work.call("predict", "model.h5", "test.csv").stdout
    refused = 0
    for place in range(0, len(whole), len(whole) // 60):
        work.write("bad.h5", whole[:place] + bytes([whole[place] ^ 0x55]) + whole[place + 1 :])
        command = [SEQSWEEP, "predict", "bad.h5", "test.csv"]
        finished = subprocess.run(command, cwd=work.folder, capture_output=True, text=True)
        refused += finished.returncode == 2 and "damaged" in finished.stderr
        assert finished.returncode == 2 or finished.stdout == expected
    assert refused > 5
    work.write("bad.h5", whole[:-100])
    assert "damaged" in work.call("predict", "bad.h5", "test.csv", status=2).stderr
    with h5py.File(work.folder / "model.h5", "r+") as model:
        assert (model.attrs["pipeline"], list(model["classes"].asstr())) == ("p", ["no", "yes"])
        model.attrs["seqsweep_model_format"] = 2
    assert "newer seqsweep" in work.call("predict", "model.h5", "test.csv", status=2).stderr


@pytest.mark.parametrize("model", sorted(path.stem for path in FIXTURES.glob("*.h5")))
def test_released_models_give_their_scores(work, model):
    tables = ["--table", FIXTURES / "own.csv"] if model == "encoders" else []
    rows = work.table("predict", FIXTURES / f"{model}.h5", FIXTURES / "records.csv", *tables)
    expected = json.loads((FIXTURES / "scores.json").read_text())[model]
    np.testing.assert_allclose([float(row["score:b"]) for row in rows], expected, atol=1e-4)


CHROMOSOMES = {
    "one": bases(300) + "N" + bases(90, [0.4, 0.1, 0.2, 0.3]),
    "tiny": "ACGT",
    "two": bases(17_000),
}
GENOME = "".join(f">{name} of a genome\n{sequence}\n" for name, sequence in CHROMOSOMES.items())


def scan(work, *options, **how):
    work.write("genome.fa", GENOME)
    finished = work.call("scan", "model.h5", "genome.fa", *options, **how)
    return list(csv.reader(io.StringIO(finished.stdout), delimiter="\t")), finished.stderr


def predict_windows(work, window, step):
    """For each window without an N, by chromosome, start and strand: what `predict` says of it."""
    windows = {
        (name, start, strand): turn(sequence[start : start + window])
        for name, sequence in CHROMOSOMES.items()
        for start in range(0, len(sequence) - window + 1, step)
        for strand, turn in (("+", str), ("-", other_strand))
        if "N" not in sequence[start : start + window]
    }
    work.write("windows", "\n".join(windows.values()))
    return dict(zip(windows, work.table("predict", "model.h5", "windows"), strict=True))


@pytest.mark.parametrize(
    ("pipeline", "window", "step"),
    [
        (LINEAR, 30, 1),
        (LINEAR + '\nstrand = "both"\nthreshold = 0.3', 41, 7),
        (
            'features = [{ method = "kmer", k = 3, canonical = true }, '
            '{ method = "kmer", k = 7, normalize = false }]\n'
            'scale = "minmax"\nselect = { method = "anova", keep = 40 }\n'
            'classifier = { method = "svm", kernel = "linear", probability = true }',
            30,
            3,
        ),
        ('features = "one_hot"\nclassifier = "random_forest"', 30, 5),
    ],
)
def test_a_scan_is_a_prediction_of_every_window(work, pipeline, window, step):
    train(work, pipeline)
    expected = predict_windows(work, window, step)
    options = ("--window", window, "--step", step)
    lines, log = scan(work, *options, "--threshold", 0)
    assert [(name, int(start), strand) for name, start, _, _, _, strand in lines] == list(expected)
    assert {(int(end) - int(start), label) for _, start, end, label, _, _ in lines} == {(window, "yes")}
    scores = np.array([float(row["score:yes"]) for row in expected.values()])
    np.testing.assert_allclose([int(line[4]) for line in lines], 1000 * scores, atol=0.51)
    assert "windows with an ambiguous base" in log
    assert "1 records that are shorter" in log

    hits = [(name, int(start), strand) for name, start, _, _, _, strand in scan(work, *options)[0]]
    assert hits == [place for place, row in expected.items() if row["predicted"] == "yes"]
    assert 0 < len(hits) < len(expected)

    header, *graph = scan(work, *options, "--format", "bedgraph")[0]
    assert header == ["track type=bedGraph"]
    np.testing.assert_allclose(
        [float(line[3]) for line in graph], scores.reshape(-1, 2).max(axis=1), atol=1e-4
    )
    assert graph[0][:3] == ["one", str((window - step) // 2), str((window - step) // 2 + step)]


@pytest.mark.skipif(not shutil.which("bedtools"), reason="bedtools is missing")
def test_tracks_are_what_bedtools_takes_them_for(work):
    train(work, LINEAR)
    track, messages = scan(work, "--threshold", 0.9, launcher=mpirun(3))
    assert track == scan(work, "--threshold", 0.9, "--threads", 1)[0]
    assert "Scored" not in messages
    scan(work, "--threshold", 0.9, "-o", "hits.bed")
    scan(work, "-o", "scores.bedGraph")

    def bedtools(command):
        return subprocess.check_output(["bedtools", *command.split()], cwd=work.folder, text=True)

    work.write("hits.fa", bedtools("getfasta -s -fi genome.fa -bed hits.bed"))
    assert min(float(row["score:yes"]) for row in work.table("predict", "model.h5", "hits.fa")) > 0.8999
    # Sorted, and without overlaps.
    assert {
        line.split()[3] for line in bedtools("merge -d -1 -c 4 -o count -i scores.bedGraph").splitlines()
    } == {"1"}


def test_a_scan_that_cannot_work_is_refused(work):
    train(work, 'features = "one_hot"\nclassifier = "logistic"')
    assert "cannot take windows of 31 bases" in scan(work, "--window", 31, status=2)[1]
    assert "from 0 to 1" in scan(work, "--threshold", 90, status=2)[1]
    assert "a name of its own" in work.call("scan", "model.h5", "-", stdin=GENOME * 2, status=2).stderr
