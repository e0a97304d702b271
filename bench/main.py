"""Times seqsweep beside its peers, on one core each and on the same folds. Prints a Markdown table."""

import argparse
import os
import sys
import warnings
from collections.abc import Callable
from pathlib import Path

import catalogue
import commands
import convolutions
import daal4py
import embeddings
import encoders
import kernels
import own_data
import propensities
import scaling
import sp1
import string_kernels
import trees
import wolves
import yeast
from harness import ROOT, print_header, print_verdict

# Each benchmark, and the data that it needs besides the shipped set.
BENCHMARKS: dict[str, tuple[Callable[[Path], None], str]] = {
    "wolves": (wolves.fitness, ""),
    "cores": (scaling.cores, ""),
    "small-methods": (catalogue.SMALL.compare, "ctcf"),
    "large-methods": (catalogue.LARGE.compare, "6ma"),
    "pstnp": (propensities.table, "6ma"),
    "string-kernels": (string_kernels.table, "ctcf"),
    "scheduler": (scaling.scheduler, "ctcf"),
    "commands": (commands.table, "6ma"),
    "sp1": (sp1.table, "sp1"),
    "grid": (kernels.nested_grid, "promoters"),
    "jackknife": (kernels.jackknife, "yeast"),
    "large-svm": (kernels.large, "core_promoters"),
    "small-trees": (trees.small, "sp1"),
    "real-trees": (trees.continuous, "yeast"),
    "large-trees": (trees.large, "core_promoters"),
    "encoders": (encoders.encoders, "promoters"),
    "yeast": (yeast.papers, "yeast"),
    "fasttext": (embeddings.speed, "promoters"),
    "fasttext-levels": (embeddings.accuracy, "promoters"),
    "promoter-cnn": (convolutions.paper, "promoters"),
    "one-hot-cnn": (convolutions.one_hot, "core_promoters"),
    "reading": (own_data.reading, "genomes"),
    "scanning": (own_data.scanning, "genomes"),
    "records": (scaling.records, "6ma"),
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench/run", description=__doc__)
    parser.add_argument("names", nargs="*", choices=list(BENCHMARKS), help="the default is all")
    parser.add_argument("--data-dir", type=Path, default=ROOT / "jobs", help="the folder that holds data/")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    daal4py.daalinit(1)
    all_cores = os.sched_getaffinity(0)
    print_header()
    for name in arguments.names or BENCHMARKS:
        benchmark, needed = BENCHMARKS[name]
        if needed and not (arguments.data_dir / "data" / needed).is_dir():
            print(
                f"Skipped {name}: no data/{needed} in {arguments.data_dir}. See docs/performance.md.",
                file=sys.stderr,
            )
            continue
        os.sched_setaffinity(0, all_cores if name in ("cores", "scheduler") else {min(all_cores)})
        benchmark(arguments.data_dir.resolve())
    print_verdict()


if __name__ == "__main__":
    main()
