"""From a user's files to a job, with their own features too."""

import gzip

import numpy as np
import pytest
import tomllib

RANDOM = np.random.default_rng(1)


def sequences(count, letters="ACGT"):
    return ["".join(RANDOM.choice(list(letters), 25)) for _ in range(count)]


HOT, COLD = sequences(30, "ACGTGC"), sequences(30, "ACGTAT")
LABELLED = [(f"r{row}", "hot" if row < 30 else "cold", bases) for row, bases in enumerate(HOT + COLD)]


def fasta(members):
    return "".join(f">s{row}\n{bases}\n" for row, bases in enumerate(members))


def lines(template, rows=LABELLED):
    return "".join(template.format(*row) for row in rows)


def kmers(work, content, k, normalize="false"):
    work.write("x.fa", content)
    features = f'{{ method = "kmer", k = {k}, normalize = {normalize} }}'
    work.write(
        "job.toml",
        f'data.classes.a = "x.fa"\npipeline = {{ name = "p", features = {features}, classifier = "svm" }}',
    )
    return [
        {word: float(count) for word, count in row.items() if word not in ("id", "label") and float(count)}
        for row in work.table("encode", "job.toml")
    ]


def test_small_cases(work):
    assert kmers(work, ">r\nAAAa\n", 3) == [{"AAA": 2}]
    assert kmers(work, ">r\r\nAC\r\nGT\r\n", 2) == [{"AC": 1, "CG": 1, "GT": 1}]
    assert (
        kmers(work, ">r\nACNGT\n", 2, "true")
        == kmers(work, ">r\nACNRGT\n", 2, "true")
        == [{"AC": 0.5, "GT": 0.5}]
    )
    assert kmers(work, ">r\nACGU\n", 2) == kmers(work, ">r\nACGT\n", 2)
    assert kmers(work, ">r\n" + "A" * 2999 + "C", 3) == [{"AAA": 2997, "AAC": 1}]
    for content, words in [
        (">good\nACGT\n>mine\nACXGT\n", "x.fa:4: record 'mine' has 'X'"),
        (">good\nACGT\n>mine\nA\n", "('mine') has 1 bases"),
    ]:
        work.write("x.fa", content)
        assert words in work.call("encode", "job.toml", status=2).stderr


def test_long_lines_of_any_letters_read_as_short_ones_do(work):
    letters = list("ACGTacgt" * 20 + "UuNnRy")
    records = ["".join(RANDOM.choice(letters, length)) for length in range(5, 120)]
    by_letter = kmers(work, fasta("\n".join(bases) for bases in records), 3)
    assert kmers(work, fasta(records), 3) == by_letter


def test_input_past_a_limit_is_refused(work):
    def job(classifier='"svm"', more=""):
        pipeline = f'pipeline = {{ name = "p", features = "kmer", classifier = {classifier} }}'
        return f'data.classes = {{ a = "x", b = "x" }}\n{more}\n{pipeline}'

    work.write("x", gzip.compress(b">long\n") + gzip.compress(b"ACGT" * 250_000 + b"\n") * 101)
    assert "'long' has more than 100000000 bases" in work.refusal(job())
    assert "nest more than 32 deep" in work.refusal(
        job('"v"', 'classifiers.v = { method = "voting", estimators = "v" }')
    )
    assert "nested" in work.refusal(job("[" * 5000 + "]" * 5000))
    thousand = "{ grid = { from = 1, to = 1000, step = 1 } }"
    assert "combinations" in work.refusal(job(f'{{ method = "svm", c = {thousand}, gamma = {thousand} }}'))


FILES = {
    "a file a class": {"hot.fa": fasta(HOT), "cold.txt.gz": gzip.compress("\n".join(COLD).encode())},
    "with a test set": {
        "hot_train.fa": fasta(HOT),
        "cold_train.fa": fasta(COLD),
        "Test-hot.fa": fasta(sequences(5)),
        "Test-cold.fa": fasta(sequences(5)),
    },
    "a folder a class": {"hot/reads.fa": fasta(HOT), "cold/reads.fa": fasta(COLD)},
    "a table": {'it\'s "mine".csv': "Title\nID;Class;Seq\n" + lines("{};{};{}\n")},
    "last words": {"all.fa": lines(">{} from here {}\n{}\n")},
    "iLearn": {"all.fa": lines(">{}|{}|training\n{}\n")},
    "a label file": {"labels.txt": lines("{1}\n"), "all.fa": lines(">{0}\n{2}\n")},
    "numbers": {
        "n.tsv": "x\ty\tlabel\n"
        + "".join(f"{row}\t{row % 7}\t{label}\n" for row, (_, label, _) in enumerate(LABELLED))
    },
}


@pytest.mark.parametrize("form", FILES)
def test_init_writes_a_job_that_runs(work, form):
    for name, content in FILES[form].items():
        (work.folder / name).parent.mkdir(exist_ok=True)
        work.write(name, content)
    (work.folder / "jobs").mkdir()
    work.call("init", *FILES[form], "-o", "jobs/first.toml")
    work.call("run", "jobs/first.toml", "-o", work.store)
    assert tomllib.loads((work.folder / "jobs/first.toml").read_text())["pipeline"][0]["preset"] == "auto"
    rows = work.export("predictions")
    assert {row["label"] for row in rows} == {"hot", "cold"}
    assert len({row["row"] for row in rows}) == (70 if "test" in form else 60)
    assert np.mean([row["label"] == row["predicted"] for row in rows]) > 0.75


def test_four_commands_lead_to_a_track(work):
    work.write("hot.fa", fasta(HOT))
    work.write("cold.fa", fasta(COLD))
    work.write("genome.fa", ">chr1\n" + "AT" * 50 + "GC" * 20 + "AT" * 50)
    job = work.call("init", "hot.fa", "cold.fa").stdout
    assert tomllib.loads(job)["data"]["positive"] == "hot"
    work.run(job)
    assert "<html" in (work.folder / "store.html").read_text()
    work.call("train", "job.toml", "--pipeline", "linear", "-o", "model.h5")
    starts = [int(line.split()[1]) for line in work.call("scan", "model.h5", "genome.fa").stdout.splitlines()]
    assert 75 < min(starts) <= 100 and 115 <= max(starts) < 140


def test_init_says_what_it_cannot_tell(work):
    work.write("one.fa", fasta(HOT))
    assert "cannot tell the labels" in work.call("init", "one.fa", "-o", "job.toml", status=2).stderr
    assert not list(work.folder.glob("job.toml*"))


@pytest.mark.parametrize(
    "files",
    [
        "splice/statlog.tsv",
        "splice/statlog_binary.csv",
        "yeast/hotspots.fasta yeast/coldspots.fasta",
        "yeast/Dataset_final.txt",
        "promoters/promoter.txt promoters/non_promoter.txt",
        "ctcf/CTCF.train.fasta ctcf/CTCF.test.fasta",
        "enhancers/train.tsv enhancers/test.tsv",
        "rfam/train.fasta rfam/test.fasta",
        "gene_families/dog_data.txt",
        "rna_editing/FASTA.txt rna_editing/Label.txt",
    ],
)
def test_init_takes_the_public_sets_as_they_are(work, public_data, files):
    job = tomllib.loads(work.call("init", *(public_data / "data" / name for name in files.split())).stdout)
    assert len(job["evaluation"]) == (2 if "test" in files else 1)


def joined_job(key):
    features = f'["kmer", {{ method = "table", file = "own.csv", key = "{key}" }}]'
    pipeline = f'name = "p", features = {features}, classifier = "decision_tree"'
    return f'data.file = "data.csv"\npipeline = {{ {pipeline} }}'


@pytest.mark.parametrize("key", ["Name", "sequence"])
def test_own_features_join_by_key_from_run_to_prediction(work, key):
    rows = [(name, "ab"[row % 2], bases) for row, (name, _, bases) in enumerate(LABELLED)]
    work.write("data.csv", "id,label,sequence\n" + lines("{},{},{}\n", rows))

    def write_own(told):
        cells = [
            (name if key == "Name" else bases.lower(), told(label), label)
            for name, label, bases in rows[::-1]
        ]
        work.write("own.csv", f"{key.upper()};mine;label\n" + lines("{};{},5;{}\n", cells))

    write_own(lambda label: "ab".index(label))
    work.run(joined_job(key))
    assert work.means("accuracy") == {"p": 1}
    assert work.means("n_features") == {"p": 65}
    assert [row["mine"] for row in work.table("encode", "job.toml")[:2]] == ["0.5", "1.5"]
    work.call("train", "job.toml", "-o", "model.h5")
    assert "--table" in work.call("predict", "model.h5", "data.csv", status=2).stderr
    predicted = work.table("predict", "model.h5", "data.csv", "--table", "own.csv")
    assert [row["predicted"] for row in predicted] == [label for _, label, _ in rows]

    # Results from the earlier numbers are not reused.
    write_own(lambda _: 0)
    work.run(joined_job(key))
    assert work.means("accuracy")["p"] < 0.8


@pytest.mark.parametrize(
    ("data", "own", "words"),
    [
        (LABELLED, lines("{0},1\n", LABELLED[1:]), "no row for record 1 ('r0')"),
        (LABELLED, lines("{0},1\n") + "r3,2\n", "rows 4 and 61 have the same 'id'"),
        (
            [(label, label, bases) for _, label, bases in LABELLED],
            "hot,1\ncold,0\n",
            "one id and different sequences",
        ),
    ],
)
def test_a_join_that_is_in_doubt_is_refused(work, data, own, words):
    work.write("data.csv", "id,label,sequence\n" + lines("{},{},{}\n", data))
    work.write("own.csv", "id,mine\n" + own)
    assert words in work.refusal(joined_job("id"))


def test_no_column_of_labels_is_a_feature_and_no_input_is_replaced(work):
    work.write("data.csv", "id,label,sequence\n" + lines("{},{},{}\n"))
    work.write("own.csv", "id,label,Class,mine\n" + lines("{0},0,1,2\n"))
    work.write("job.toml", joined_job("id"))
    assert list(work.table("encode", "job.toml")[0])[2 + 64 :] == ["mine"]
    work.call("train", "job.toml", "-o", "model.h5")
    for command in (["encode", "job.toml"], ["predict", "model.h5", "data.csv", "--table", "own.csv"]):
        for file in ("data.csv", "own.csv"):
            assert "is the input" in work.call(*command, "-o", file, status=2).stderr


@pytest.mark.parametrize(("other", "positive"), [("neg", "1"), ("0", "1"), ("2", "2"), ("yes", "yes")])
def test_the_positive_class_beside_a_one(work, other, positive):
    rows = [(("1", other)[row % 2], bases) for row, (_, _, bases) in enumerate(LABELLED)]
    work.write("data.csv", "label,sequence\n" + lines("{},{}\n", rows))
    assert f'positive = "{positive}"' in work.call("init", "data.csv").stdout
