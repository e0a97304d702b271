"""Random DNA, and relatives of it."""

import numpy as np


def dna(random, length, shares=None):
    return "".join(random.choice(list("ACGT"), length, p=shares))


def other_strand(bases):
    return bases[::-1].translate(str.maketrans("ACGT", "TGCA"))


def substituted(bases, places):
    letters = list(bases)
    for place in places:
        letters[place] = "CGTA"["ACGT".index(letters[place])]
    return "".join(letters)


def write_records(work, sequences, labels=None, name="records.csv"):
    labels = np.arange(len(sequences)) % 2 if labels is None else labels
    work.write(
        name,
        "label,sequence\n"
        + "".join(f'"{label}",{bases}\n' for label, bases in zip(labels, sequences, strict=True)),
    )


def write_biased_classes(work, sizes, seed=0, names=None, name="records.csv"):
    """Classes that differ somewhat in their bases and lengths."""
    random = np.random.default_rng(seed)
    y = random.permutation(np.repeat(np.arange(len(sizes)), sizes))
    shares = random.dirichlet([40] * 4, len(sizes))
    sequences = [dna(random, random.integers(40, 80 + 5 * label), shares[label]) for label in y]
    write_records(work, sequences, y if names is None else np.array(names)[y], name)
    return sequences, y
