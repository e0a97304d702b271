"""The program outside its checkout."""

import os
import re
import shutil
import subprocess

import pytest
from conftest import ROOT, SEQSWEEP


def output(*command, **how):
    finished = subprocess.run(list(map(str, command)), capture_output=True, text=True, **how)
    assert finished.returncode == 0, finished.stdout + finished.stderr
    return finished.stdout


@pytest.mark.skipif(
    not shutil.which("dpkg-shlibdeps") or "CONDA_PREFIX" in os.environ,
    reason="a .deb needs Debian's tools and libraries",
)
def test_the_debian_package_runs_the_quickstart(tmp_path):
    output("cpack", "--config", ROOT / "build/CPackConfig.cmake", "-B", tmp_path)
    (package,) = tmp_path.glob("*.deb")
    assert "libhdf5" in output("dpkg-deb", "--field", package, "Depends")
    output("dpkg-deb", "--extract", package, tmp_path)
    job = tmp_path / "usr/share/seqsweep/jobs/quickstart.toml"
    assert "svm" in output(tmp_path / "usr/bin/seqsweep", "run", job, "--only", "svm", cwd=tmp_path)


def test_an_encoder_from_outside_the_tree_works_like_the_others(tmp_path):
    output("cmake", "--install", ROOT / "build", "--prefix", tmp_path)
    example = tmp_path / "share/seqsweep/examples/encoder"
    output("cmake", "-S", example, "-B", tmp_path / "build", "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={tmp_path}")
    output("cmake", "--build", tmp_path / "build")
    mine = tmp_path / "build/my_seqsweep"
    (tmp_path / "data.csv").write_text(
        "label,sequence\n" + "".join(f"a,CG{'A' * n}T\nb,CA{'G' * n}T\n" for n in range(3, 9))
    )
    pipeline = 'name = "p", features = { method = "longest_run", cap = 7 }, classifier = "decision_tree"'
    (tmp_path / "job.toml").write_text(
        f'data.file = "data.csv"\nevaluation.folds = 2\npipeline = {{ {pipeline} }}'
    )
    assert "1.0000" in output(mine, "run", "job.toml", cwd=tmp_path)
    assert output(mine, "encode", "job.toml", cwd=tmp_path).endswith("12,b,1,1,7,1\n")
    output(mine, "train", "job.toml", "-o", "model.h5", cwd=tmp_path)
    assert ",a," in output(mine, "predict", "model.h5", input="AAAAAC\n", cwd=tmp_path)
    plain = subprocess.run(
        [SEQSWEEP, "predict", "model.h5", "data.csv"], cwd=tmp_path, capture_output=True, text=True
    )
    assert plain.returncode == 2
    assert "longest_run" in plain.stderr


def complete(*words):
    script = 'eval "$("$0" completion bash)"; COMP_WORDS=("$@"); '
    script += 'COMP_CWORD=$(($# - 1)); _seqsweep; echo "${COMPREPLY[@]}"'
    return output("bash", "-c", script, SEQSWEEP, "seqsweep", *words).split()


def test_completion():
    assert complete("pr") == ["predict"]
    assert complete("scan", "model.h5", "--st") == ["--step", "--strand"]
    assert complete("scan", "--format", "bedg") == ["bedgraph"]
    assert complete("export", "store.h5", "pre") == ["predictions"]
    assert complete("export", "st") == complete("run", "") == []


def test_every_command_shows_an_example_with_its_own_options():
    commands = [word for word in complete("") if not word.startswith("-")]
    assert len(commands) > 15
    for command in commands:
        usage, example = output(SEQSWEEP, command, "--help").split(f"Example: seqsweep {command}")
        assert [flag for flag in re.findall(r" (--?[a-z-]+)", example) if flag not in usage] == []
