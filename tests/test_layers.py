"""A layer includes only itself and the layers below it."""

import re

from conftest import ROOT

LAYERS = ["base", "numeric", "data", "methods", "experiment", "store", "run", "analysis", "cli"]
PUBLIC = {
    "base": "cache checkpoint digest error fields indices parameters random serialization value",
    "numeric": "feature_matrix",
    "data": "dataset joined_table records sequences splitter",
    "methods": "classifier encoder ensemble method model registry selector step",
    "cli": "program",
}
LAYER_OF_PUBLIC = {f"seqsweep/{name}.hpp": layer for layer, names in PUBLIC.items() for name in names.split()}
OWNERS = {r"hdf5\.h": "store", r"(boost/)?mpi\b": "run", r"hwy/": "numeric", r"Eigen/|cblas": "numeric"}


def layer_of(path):
    return LAYER_OF_PUBLIC[path] if path.startswith("seqsweep/") else path.split("/")[0]


def violations(path, text):
    layer = layer_of(path)
    for included in re.findall(r'#include "(\w+/.+)"', text):
        target = layer_of(included)
        is_private_in_public = path.startswith("seqsweep/") and not included.startswith("seqsweep/")
        if (
            LAYERS.index(target) > LAYERS.index(layer)
            or (layer, target) == ("analysis", "run")
            or is_private_in_public
        ):
            yield path, included
    for included in re.findall(r"#include <(.+)>", text):
        if any(re.match(library, included) and layer != owner for library, owner in OWNERS.items()):
            yield path, included


def test_no_include_goes_against_the_order():
    files = {
        str(file.relative_to(top)): file
        for top in (ROOT / "src", ROOT / "include")
        for file in top.rglob("*.?pp")
    }
    assert len(files) > 100
    assert [found for path, file in files.items() for found in violations(path, file.read_text())] == []


def test_the_check_notices_one():
    assert list(violations("data/x.cpp", '#include "seqsweep/model.hpp"\n#include <hdf5.h>')) == [
        ("data/x.cpp", "seqsweep/model.hpp"),
        ("data/x.cpp", "hdf5.h"),
    ]
