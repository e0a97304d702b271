"""Reading FASTA, predicting and scanning, beside what a Python script would do."""

import gzip
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
from embeddings import PROMOTERS, read_promoters
from encoding import kmer_frequencies
from harness import ROOT, SEQSWEEP, Result, print_rows, timed
from sklearn.linear_model import LogisticRegression

WINDOW = 81
SAMPLE = 5000


def read_genome(folder: Path) -> tuple[Path, str]:
    (path,) = (folder / "data/genomes").glob("*.gz")
    return path, "".join(gzip.decompress(path.read_bytes()).decode().splitlines()[1:])


def write_fasta(path: Path, genome: str, length: int, copies: int) -> None:
    records = [genome[start : start + length] for start in range(0, len(genome) - length + 1, length)]
    wrapped = ["\n".join(record[start : start + 70] for start in range(0, length, 70)) for record in records]
    with path.open("w") as file:
        for copy in range(copies):
            file.writelines(f">c{copy}_{number}\n{record}\n" for number, record in enumerate(wrapped))


def reading(folder: Path) -> None:
    """Through the library: from the file to a data set in memory. The median of five."""
    genome = read_genome(folder)[1]
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "records.fa")
        for length, copies in ((len(genome), 40), (1000, 4), (1000, 40), (WINDOW, 40)):
            write_fasta(path, genome, length, copies)
            tries = [
                float(subprocess.check_output([ROOT / "build/seqsweep_reading", path])) for _ in range(5)
            ]
            seconds = float(np.median(tries))
            start = time.perf_counter()
            records = [record.partition("\n") for record in path.read_text().split("\n>")]
            _ = [(header, bases.replace("\n", "").upper()) for header, _, bases in records]
            peer = Result(time.perf_counter() - start, None, "the peer checks no letter")
            size = path.stat().st_size / 1e6
            ours = Result(
                seconds,
                None,
                f"{size / seconds:.0f} MB a second, from {size / max(tries):.0f} to {size / min(tries):.0f}",
            )
            print_rows(f"{size:.0f} MB, records of {length}", ours, {"Python": peer})


def scanning(folder: Path) -> None:
    """The peer encodes with NumPy and predicts with scikit-learn, and is timed on a sample of windows."""
    path, genome = read_genome(folder)
    sequences, y = read_promoters(folder)
    with tempfile.TemporaryDirectory() as scratch:
        job, model, records, larger = (
            Path(scratch, name) for name in ("job", "model.h5", "records", "larger")
        )
        write_fasta(records, genome, WINDOW, 10)
        write_fasta(larger, genome, len(genome), 10)
        windows = 2 * (len(genome) - WINDOW + 1)
        for lengths in ([1, 2, 3, 4], [1, 2, 3, 4, 5, 6]):
            features = f'features = {{ method = "kmer", k = {lengths} }}\nscale = "standard"'
            job.write_text(f'{PROMOTERS}[[pipeline]]\nname = "p"\n{features}\nclassifier = "logistic"')
            timed(SEQSWEEP, "train", job, "--data-dir", folder, "-o", model)
            fitted = LogisticRegression().fit(kmer_frequencies(sequences[::4], *lengths), y[::4])
            start = time.perf_counter()
            fitted.predict_proba(
                kmer_frequencies([genome[i : i + WINDOW] for i in np.arange(SAMPLE)], *lengths)
            )
            each = (time.perf_counter() - start) / SAMPLE
            for work, count, command in (
                ("scan E. coli, BED", windows, ("scan", model, path)),
                ("scan E. coli, bedGraph", windows, ("scan", model, path, "--format", "bedgraph")),
                ("scan ten copies, BED", 10 * windows, ("scan", model, larger)),
                ("predict 573,000 records", len(genome) // WINDOW * 10, ("predict", model, records)),
            ):
                ours = timed(SEQSWEEP, *map(str, command))
                print_rows(
                    f"{work}, k up to {lengths[-1]}", ours, {"scikit-learn": Result(each * count, None)}
                )
