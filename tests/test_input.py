"""Files as people save them read alike, and bad input is refused with its cause."""

import gzip
from collections import Counter

import h5py
import numpy as np
import pytest

RANDOM = np.random.default_rng(0)
RECORDS = [(f"r{row}", "ab"[row // 6], "".join(RANDOM.choice(list("ACGT"), 12))) for row in range(12)]


def job(data, features='"one_hot"'):
    pipeline = f'name = "p", features = {features}, classifier = "naive_bayes"'
    return f"data = {{ {data} }}\nevaluation.folds = 2\npipeline = {{ {pipeline} }}\n"


def lines(template, records=RECORDS):
    return "".join(template.format(*record) for record in records)


CLEAN = "id,label,sequence\n" + lines("{},{},{}\n")
FASTA = lines(">{} {}\n{}\n")
TABLE = 'file = "x"'
BY_WORD = 'file = "x", label = "last_word"'

FORMS = {
    "tabs": (TABLE, CLEAN.replace(",", "\t")),
    "semicolons and CRLF": (TABLE, CLEAN.replace(",", ";").replace("\n", "\r\n")),
    "CR": (TABLE, CLEAN.replace("\n", "\r")),
    "aligned by spaces": (TABLE, CLEAN.replace(",", "   ")),
    "title and empty rows": (TABLE, "Data, by label,\n,,\n\n" + CLEAN.replace("\n", "\n,,\n\n")),
    "other case and order": (
        TABLE,
        "Sequence,note,Class,ID\n" + lines('{2},"a, ""b""\nc",{1},{0}\n').lower().replace("t", "u"),
    ),
    "padded": (TABLE, " id , label , sequence \n" + lines(' "{}" , {} , {} \n')),
    "BOM": (TABLE, CLEAN.encode("utf-8-sig")),
    "UTF-16": (TABLE, CLEAN.replace(",", "\t").encode("utf-16")),
    "gzip": (TABLE, gzip.compress(CLEAN.encode())),
    "named columns": (
        TABLE + ', columns = { label = "kind", sequence = 3 }',
        CLEAN.replace("label,sequence", "Kind,DNA"),
    ),
    "no header": (TABLE + ", columns = { id = 1, label = 2, sequence = 3 }", lines("{},{},{}\n")),
    "numbered under a header": (
        TABLE + ", columns = { id = 1, label = 2, sequence = 3 }",
        "My data\n" + CLEAN,
    ),
    "wrapped FASTA": (
        BY_WORD,
        "; notes\n"
        + "".join(
            f">>{i} x>y {label}\r\n{bases[:5]}\r\n\r\n{bases[5:].lower()}\r\n" for i, label, bases in RECORDS
        ),
    ),
    "FASTQ": (BY_WORD, lines("@{} {}\n{}\n+\n@>IIIIIIIII#\n")),
    "regex": ("file = \"x\", label.regex = 'kind=(\\w+)'", lines(">{} kind={};\n{}\n")),
    "iLearn": ('file = "x", label = "ilearn"', lines(">{}|{}|training\n{}\n")),
    "label file": ('file = "x", label_file = "labels"', lines(">{0}\n{2}\n")),
}

REFUSED = [
    ('file = "missing.csv"', CLEAN, ["job.toml:1", "missing.csv"]),
    ('fiel = "x"', CLEAN, ["job.toml:1", "'fiel'", "Did you mean 'file'?"]),
    (TABLE, CLEAN + "short,a,ACGT\n", ["equal length", "('short') has 4 bases"]),
    (TABLE, CLEAN + "rare,c,ACGTACGTACGT\n", ["class 'c' has 1 training record", "2 folds"]),
    (TABLE, CLEAN + "bad,a,ACXGTACGTACG\n", ["x:14", "'bad'", "'X'"]),
    (TABLE, CLEAN + "p,a,MEFILPQMEFIL\n", ["x:14", "protein"]),
    (TABLE, CLEAN + "r,,ACGTACGTACGT\n", ["x:14", "no label"]),
    (TABLE, CLEAN + "r,A,ACGTACGTACGT\n", ["x:14", "'A' differs from 'a'", "x:2"]),
    (TABLE, CLEAN + "r,a,ACGT,ACGT\n", ["x:14", "4 cells"]),
    (TABLE, CLEAN + '"r,a,ACGT\n', ["x:14", "never closed"]),
    (TABLE, CLEAN.replace("label", "lable"), ["x:1", "Did you mean 'lable'?"]),
    (TABLE, "x,label\n1,a\nNA,b\n", ["x:3", "'NA'"]),
    (TABLE, "x;label\n17;a\n2,029;b\n", ["x:3", "decimals or thousands"]),
    (TABLE, "", ["no records"]),
    (TABLE, gzip.compress(CLEAN.encode())[:-20], ["cut off"]),
    (TABLE, FASTA, ["last_word"]),
    (BY_WORD, ">empty a\n" + FASTA, ["x:1", "'empty' has no sequence"]),
    (BY_WORD, "ACGTACGTACGT\n" + FASTA, ["x:1", "before the first"]),
    ('file = "x", label_file = "labels"', FASTA + ">extra\nACGT\n", ["12 labels for the 13 records"]),
    (TABLE + ', positive = "c"', CLEAN, ["no class 'c'"]),
]


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_result(work, form):
    work.write("x", CLEAN)
    work.run(job(TABLE))
    expected = work.predictions_text()
    work.store.unlink()
    data, content = FORMS[form]
    work.write("x", content)
    work.write("labels", lines("{1}\n"))
    work.run(job(data))
    assert work.predictions_text() == expected


@pytest.mark.parametrize(("data", "content", "words"), REFUSED)
def test_bad_input_is_refused_before_any_work(work, data, content, words):
    work.write("x", content)
    work.write("labels", lines("{1}\n"))
    message = work.refusal(job(data))
    assert [word for word in words if word not in message] == [], message


def stored_features(work):
    with h5py.File(work.store) as store:
        return store["features/0/values"][:], list(store["features/0/columns"].asstr()[:])


def test_an_accent_is_one_label_however_it_is_typed(work):
    work.write("x", CLEAN.replace(",a,", ",e\u0301,", 1).replace(",a,", ",\u00e9,"))
    work.run(job(TABLE))
    assert {row["label"] for row in work.export("predictions")} == {"\u00e9", "b"}


def test_decimal_commas(work):
    work.write("x", "u;v;label\n" + "".join(f"{row},5;2;{'ab'[row % 2]}\n" for row in range(8)))
    work.run(job(TABLE, '"table"'))
    assert stored_features(work)[0][3].tolist() == [3.5, 2]


@pytest.mark.parametrize(
    ("code", "bits"),
    [("four", "1000 0100 0010 0001 0000"), ("statlog", "100 010 001 000 000"), ("two_bit", "00 10 11 01 00")],
)
def test_one_hot_codes(work, code, bits):
    work.write("x", ">1 a\nACGTN\n>2 a\nAAAAA\n>3 b\nCCCCC\n>4 b\nGGGGA\n")
    work.run(job(BY_WORD, f'{{ method = "one_hot", code = "{code}" }}'))
    assert "".join(map(str, stored_features(work)[0][0])) == bits.replace(" ", "")


@pytest.mark.parametrize("canonical", [False, True])
def test_kmers_skip_ambiguous_windows(work, canonical):
    records = [(name, label, bases[:5] + "N" + bases[5:] * (1 + len(name))) for name, label, bases in RECORDS]
    work.write("x", lines(">{} {}\n{}\n", records))
    work.run(job(BY_WORD, f'{{ method = "kmer", k = [1, 2, 3], canonical = {str(canonical).lower()} }}'))
    values, names = stored_features(work)
    assert len(names) == (2 + 10 + 32 if canonical else 4 + 16 + 64)
    for (_, _, bases), row in zip(records, values, strict=True):
        windows = {
            k: Counter(bases[i : i + k] for i in range(len(bases) - k + 1) if "N" not in bases[i : i + k])
            for k in (1, 2, 3)
        }
        words = [set(name.split("|")) for name in names]
        expected = [
            sum(windows[len(word)][word] / windows[len(word)].total() for word in pooled) for pooled in words
        ]
        np.testing.assert_allclose(row, expected, rtol=1e-6)
