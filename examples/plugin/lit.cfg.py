"""`lit .` runs the `// RUN:` lines of each .mlir file. It needs `pip install lit filecheck`."""

import os
import shutil
import sysconfig

import lit.formats

config.name = "my-plugin"
config.test_format = lit.formats.ShTest()
config.suffixes = [".mlir"]
config.excludes = ["build"]
config.test_source_root = os.path.dirname(__file__)
config.test_exec_root = os.path.join(config.test_source_root, "build")

path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
config.environment["PATH"] = path
if not shutil.which("FileCheck", path=path):
    config.substitutions.append((r"\bFileCheck\b", "filecheck"))

# lit hides most of the environment, and irtool finds its cache of parse tables through these.
for variable in ("HOME", "XDG_CACHE_HOME"):
    if variable in os.environ:
        config.environment[variable] = os.environ[variable]
