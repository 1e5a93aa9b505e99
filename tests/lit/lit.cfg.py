"""Runs the `// RUN:` lines of each .mlir file here, with the tools beside this Python."""

import os
import shlex
import shutil
import sysconfig

import lit.formats

config.name = "irtool"
config.test_format = lit.formats.ShTest()
config.suffixes = [".mlir", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = os.path.dirname(__file__)
config.test_exec_root = os.path.join(config.test_source_root, "..", "..", "build", "lit")

scripts = sysconfig.get_path("scripts")
tools = {
    "irtool": os.path.join(scripts, "irtool"),
    "irtool-run": os.path.join(scripts, "irtool-run"),
    "FileCheck": os.path.join(scripts, "filecheck"),
}
if mlir_opt := shutil.which("mlir-opt-22"):
    config.available_features.add("mlir-opt")
    tools["mlir-opt"] = mlir_opt
elif os.environ.get("CI"):
    lit_config.fatal("mlir-opt-22 is not installed (Debian: mlir-22-tools)")

for name, path in tools.items():
    config.substitutions.append((rf"(?<![\w./=-]){name}(?![\w./-])", shlex.quote(path)))

# lit hides most of the environment, and without these each run would rebuild the parse tables.
config.environment["IRTOOL_TRACEBACK"] = "1"
for variable in ("HOME", "XDG_CACHE_HOME"):
    if variable in os.environ:
        config.environment[variable] = os.environ[variable]
