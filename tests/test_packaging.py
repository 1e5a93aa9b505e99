import os
import re
import subprocess
import sys
import tomllib
import zipfile

from support import ROOT


def test_a_wheel_built_from_the_sdist_runs_the_main_job_from_another_folder(tmp_path, irtool):
    build = [sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, ROOT]
    subprocess.run(build, check=True, capture_output=True)
    (wheel,) = tmp_path.glob("*.whl")
    site = tmp_path / "site"
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(site)
    assert (site / "irtool/py.typed").exists()
    assert sorted(os.listdir(site / "irtool/grammar")) == sorted(os.listdir(ROOT / "grammar"))

    arguments = [ROOT / "examples/same_pad.mlir", "-p", "builtin.module(func.func(merge-pads))"]
    program = "import irtool.cli.opt as opt; print(opt.__file__); opt.main()"
    done = subprocess.run(
        [sys.executable, "-u", "-c", program, *arguments],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(site), "XDG_CACHE_HOME": str(tmp_path / "cache")},
        capture_output=True,
        text=True,
    )
    assert done.stdout == f"{site}/irtool/cli/opt.py\n" + irtool("", *arguments).stdout


def test_nothing_asks_a_registry_for_irtool():
    """The package of that name is not this project."""
    for path in (ROOT / "pyproject.toml", *ROOT.glob("examples/**/pyproject.toml")):
        project = tomllib.loads(path.read_text())["project"]
        groups = [
            project.get("dependencies", []),
            *project.get("optional-dependencies", {}).values(),
        ]
        assert not [each for group in groups for each in group if re.match(r"irtool\b", each)]
    for pattern in ("*.md", "docs/**/*.md", "examples/**/*.py", "irtool/**/*.py"):
        for path in ROOT.glob(pattern):
            text = path.read_text(encoding="utf-8")
            assert not re.search(r"""pip install (-\S+ )*['"]?irtool(?!\S* @)""", text), path


def test_the_dev_extra_has_all_that_opencl_needs():
    extras = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"][
        "optional-dependencies"
    ]
    assert set(extras["opencl"]) <= set(extras["dev"])
