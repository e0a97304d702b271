"""Writes fixtures/wilcoxon.csv. It needs SciPy 1.15 or later: the default method was different before."""

import warnings
from pathlib import Path

import numpy as np
import scipy
from scipy.stats import wilcoxon


def main() -> None:
    warnings.simplefilter("ignore")
    random = np.random.default_rng(1)
    lines = [f"# SciPy {scipy.__version__}: p for two-sided, greater and less, and then the differences"]
    for size in (2, 3, 5, 10, 13, 14, 25, 50, 51, 100):
        distinct = random.permutation(np.arange(1, size + 1)) * random.choice([-1, 1], size, p=[0.3, 0.7])
        tied = random.choice([-2, -1, 1, 2, 3], size)
        for differences in (distinct, abs(distinct), tied, np.append(distinct[1:], 0), tied - 1, 0 * tied):
            p_values = [
                wilcoxon(differences.astype(float), alternative=side).pvalue
                for side in ("two-sided", "greater", "less")
            ]
            lines.append(",".join(str(number) for number in [*p_values, *differences]))
    (Path(__file__).parent.parent / "fixtures/wilcoxon.csv").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
