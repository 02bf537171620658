#!/bin/bash
# fresh.sh PYTHON: builds a wheel from a git URL of the project, and uses it in a new environment
# that has no other package, with a library that is compiled against its headers.
set -euxo pipefail

project=$(realpath "$(dirname "$0")/../..")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

mkdir origin
cp -r "$project"/{CMakeLists.txt,LICENSE,pyproject.toml,.gitignore,cmake,docs,include,python,src} origin
git -C origin init -qb main
git -C origin add .
git -C origin -c user.name=test -c user.email=test@example.org commit -qm "Copy the project"

# It is not optimised, and has the build backend of PYTHON, so that it is quick and needs no network.
SKBUILD_CMAKE_BUILD_TYPE=None "$1" -m pip wheel --quiet --disable-pip-version-check \
    --no-build-isolation --no-deps "git+file://$scratch/origin"
rm -rf origin
"$1" -m venv --without-pip fresh
"$1" -m pip --python fresh/bin/python install --quiet --no-index tactus-*-cp310-abi3-*.whl

"${CC:-cc}" -shared -fPIC -I"$(fresh/bin/python -m tactus include)" \
    "$project"/examples/espresso/{library,controller,pump,tank}.c -o libespresso.so
fresh/bin/python - <<'PYTHON'
import pathlib, tactus

assert pathlib.Path(tactus.__file__).with_name("py.typed").exists()
sim = tactus.Simulation()
sim.load("libespresso.so")
sim.add("Pump", "pump", nominal_flow=2)
flow = sim.watch("pump.flow")
sim.schedule("pump.command", "On", at="1min")
assert (flow.wait(), sim.now) == (2, "60s")
try:
    flow.to_pandas()
except ModuleNotFoundError as missing:
    assert "pip install pandas" in str(missing)
else:
    raise AssertionError("the environment is not empty")
PYTHON
