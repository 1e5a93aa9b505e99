import os
import subprocess
import sys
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
