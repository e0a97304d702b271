"""Encoders against iLearnPlus's output and against their definitions, through `encode`."""

import csv
import io
import re

import h5py
import numpy as np
import pytest
from conftest import ROOT, SPLICE
from sequences import dna
from sklearn.datasets import load_svmlight_file

# The manual's table is what is tested, with the reference's other settings beside it.
SPELLINGS = dict(
    re.findall(r"^\| (\w+) \| `(.+)` \|$", (ROOT / "docs/ilearnplus.md").read_text(), re.MULTILINE)
)
SPELLINGS |= {f"Kmer_k{k}": f'{{ method = "kmer", k = {k} }}' for k in (1, 2, 4)}
SPELLINGS |= {
    "RCKmer_k4": '{ method = "kmer", k = 4, canonical = true }',
    "Subsequence_delta0": '{ method = "subsequence", delta = 0 }',
    "PseDNC_l10_w0.5": '{ method = "pse_dnc", lambda = 10, weight = 0.5 }',
    "PSTNPss_split": SPELLINGS["PSTNPss"],
}
LABELLED = {"PSTNPss": "input_labelled.fa", "PSTNPss_split": "input_labelled_split.fa"}


def write_job(work, features, data='file = "x.fa", label = "header"'):
    work.write(
        "job.toml",
        f'data = {{ {data} }}\npipeline = {{ name = "p", features = {features}, classifier = "lda" }}',
    )


def encode(work, features, *sequences):
    """For each sequence, its values that are not zero, by name."""
    work.write("x.fa", "".join(f">r{row % 2}\n{bases}\n" for row, bases in enumerate(sequences)))
    write_job(work, features)
    return [
        {name: float(value) for name, value in list(row.items())[2:] if float(value)}
        for row in work.table("encode", "job.toml")
    ]


def test_pstnp_pads_and_crops_as_one_would_by_hand(work):
    random = np.random.default_rng(3)
    uneven = [dna(random, 9 + row % 5) for row in range(60)]
    by_hand = encode(work, '{ method = "pstnp", k = 1 }', *(bases[:11].ljust(11, "N") for bases in uneven))
    assert all(by_hand)
    assert encode(work, '{ method = "pstnp", k = 1, length = 11 }', *uneven) == by_hand


def test_every_reference_file_has_a_spelling(public_data):
    assert {
        file.name.removesuffix(".csv") for file in (public_data / "reference/encoders").glob("*.csv")
    } == set(SPELLINGS)


@pytest.mark.parametrize("name", SPELLINGS)
def test_matches_ilearnplus(work, public_data, name):
    folder = public_data / "reference/encoders"
    rule = "ilearn" if name in LABELLED else "last_word"
    write_job(work, SPELLINGS[name], f'file = "{folder / LABELLED.get(name, "input.fa")}", label = "{rule}"')
    header, *rows = csv.reader(io.StringIO(work.call("encode", "job.toml", "--pipeline", "p").stdout))
    expected = {
        row[0]: row[1:] for row in list(csv.reader(io.StringIO((folder / f"{name}.csv").read_text())))[1:]
    }
    assert len(set(header)) == len(header)
    assert len(rows) == len(expected)
    for row in rows:
        np.testing.assert_allclose(
            np.array(row[2:], float), np.array(expected[row[0]], float), rtol=2e-7, atol=1e-12
        )


@pytest.mark.parametrize(
    ("features", "bases", "expected"),
    [
        ('{ method = "kmer", k = 2 }', "acNGU", {"AC": 0.5, "GT": 0.5}),
        ('{ method = "kmer", k = 7, normalize = false }', "A" * 8, {"A" * 7: 2}),
        ('{ method = "gapped", gaps = 1 }', "ANCGN", {"A.C": 1}),
        (
            '{ method = "gapped", shape = "2+1", gaps = 2, normalize = false }',
            "ACGTAC",
            {"AC..A": 1, "CG..C": 1},
        ),
        ('{ method = "gapped", shape = "X_XX__X" }', "ACGTACG", {"A.GT..G": 1}),
        (
            '"composition"',
            "GGGCAN",
            {"gc": 0.8, "gc_skew": 0.5, "at_skew": 1, "at_gc_ratio": 0.25, "length": 6},
        ),
        ('"codon"', "ATGNNAGCTGC", {"codon:ATG": 0.5, "codon:GCT": 0.5}),
        (
            '{ method = "codon", frame = 1, measure = "rscu" }',
            "AGCTGCCTGG",
            {"codon:GCT": 2, "codon:GCC": 2, "codon:TGG": 1},
        ),
        ('"z_curve"', "ANNC", {"z_curve:y": 1}),
        (
            '{ method = "pse_correlation", lambda = 2, properties.p = [0, 1, 3, 7] }',
            "ACNT",
            {"tier1": 1, "tier2": 36},
        ),
        (
            '{ method = "autocovariance", lag = 1, properties.p = { T = 9, G = 9, C = 3, A = 1 } }',
            "ACNAC",
            {"p~p:lag1": -1},
        ),
        ('{ method = "one_hot", length = 2 }', "ACGT", {"A@1": 1, "C@2": 1}),
        ('{ method = "one_hot", length = 2, align = "center" }', "ACGT", {"C@1": 1, "G@2": 1}),
        (
            '{ method = "running_share", length = 4, align = "right" }',
            "AC",
            {"running_share@3": 1, "running_share@4": 0.5},
        ),
    ],
)
def test_small_cases(work, features, bases, expected):
    assert encode(work, features, bases) == [pytest.approx(expected)]


@pytest.mark.parametrize(
    ("features", "words"),
    [
        ('{ method = "pse_dnc", lambda = 5 }', ["('short') has 4 bases", "needs 7"]),
        ('{ method = "gapped", shape = "1-1" }', ["job.toml:2", "not a shape"]),
        ('{ method = "profile", properties = "eiipp" }', ["Did you mean 'eiip'?"]),
        ('{ method = "profile", properties.p = [1, 2, 3] }', ["has 3"]),
        ('{ method = "kmer", share = 0 }', ["no features"]),
    ],
)
def test_refusals(work, features, words):
    work.write("x.fa", ">long\nACGTACGTAC\n>short\nACGT\n")
    write_job(work, features)
    message = work.call("encode", "job.toml", status=2).stderr
    assert [word for word in words if word not in message] == [], message


def test_a_matrix_that_cannot_fit_is_refused_with_its_size(work):
    features = '{ method = "profile", properties = "di_15", length = 10_000_000 }'
    job = f'data.file = "{SPLICE}"\npipeline = {{ name = "p", features = {features}, classifier = "lda" }}'
    assert "would need about 3823.2 GB" in work.refusal(job)


def test_the_three_formats_hold_the_same_matrix(work):
    """The matrix is wide enough to come in several pieces."""
    write_job(work, '[{ method = "kmer", k = 4 }, "one_hot", "composition"]', f'file = "{SPLICE}"')
    for name in ("x.csv", "x.libsvm", "x.h5"):
        work.call("encode", "job.toml", "-o", name)
    header, *rows = csv.reader(io.StringIO((work.folder / "x.csv").read_text()))
    values = np.array([row[2:] for row in rows], np.float32)
    sequences = [line.split("\t")[2] for line in SPLICE.read_text().splitlines()[1:]]
    np.testing.assert_array_equal(
        values[:, header.index("G@31") - 2], [bases[30] == "G" for bases in sequences]
    )
    x, y = load_svmlight_file(str(work.folder / "x.libsvm"), dtype=np.float32, zero_based=False)
    np.testing.assert_array_equal(x.toarray(), values)
    with h5py.File(work.folder / "x.h5") as file:
        np.testing.assert_array_equal(file["values"], values)
        assert list(file["columns"].asstr()[:]) == header[2:]
        assert (
            list(file["label"].asstr()[:])
            == [row[1] for row in rows]
            == [["ei", "ie", "n"][int(label)] for label in y]
        )
