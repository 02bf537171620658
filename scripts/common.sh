# shellcheck shell=bash
# Sourced by every script: moves to the top of the project, and installs what a job lacks.

set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# packages_of GROUP...: the packages of those groups of scripts/packages.txt.
packages_of() {
    awk -v groups=" $* " '/^[a-z]/ && index(groups, " " $1 " ") { $1 = ""; print }' scripts/packages.txt
}

# need GROUP...: installs those of them that are missing.
need() {
    local package missing=()
    for package in $(packages_of "$@"); do
        [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0

    echo "Installing with apt-get: ${missing[*]}"
    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
    ((EUID == 0)) || apt=(sudo "${apt[@]}")
    "${apt[@]}" update
    "${apt[@]}" install --no-install-recommends "${missing[@]}" >/dev/null
}

# Puts build/venv first on the PATH, with the packages of scripts/requirements.txt in it.
need_venv() {
    need python
    if ! cmp -s scripts/requirements.txt build/venv/requirements.txt; then
        echo "Installing scripts/requirements.txt into build/venv"
        python3 -m venv build/venv
        build/venv/bin/pip install --quiet --disable-pip-version-check -r scripts/requirements.txt
        cp scripts/requirements.txt build/venv/
    fi
    PATH=$PWD/build/venv/bin:$PATH
}

# configure VARIANT [OPTION...]: sets $build to the variant's folder, and has CMake prepare it.
# Warnings are errors when $CI is set.
configure() {
    local options=("${@:2}") compilers=() checked=(-DCMAKE_BUILD_TYPE=Debug '-DCMAKE_C_FLAGS_DEBUG=-O1 -g1')
    local crossing=(--toolchain "$PWD/cmake/cross/${1%-quick}.cmake" -DTACTUS_{INSTALL,PYTHON}"=OFF")
    build=build/$1
    case $1 in
    release) build=build options+=(-DCMAKE_BUILD_TYPE=Release) ;;
    asan)
        compilers=(CC=clang CXX=clang++)
        options+=("${checked[@]}" '-DTACTUS_SANITIZE=address,undefined' -DTACTUS_FUZZ=ON)
        ;;
    tsan) options+=("${checked[@]}" -DTACTUS_SANITIZE=thread) ;;
    coverage)
        options+=("${checked[@]}" -DTACTUS_INSTALL=OFF '-DCMAKE_C_FLAGS=--coverage -fprofile-update=atomic')
        ;;
    arm64 | windows) options+=("${checked[@]}" "${crossing[@]}") ;;
    arm64-quick | windows-quick)
        options+=("${crossing[@]}" -DCMAKE_BUILD_TYPE=None -DCMAKE_DISABLE_FIND_PACKAGE_Python3=ON)
        ;;
    *) echo "No variant is named '$1': scripts/test lists them" >&2 && exit 2 ;;
    esac
    [[ -z ${CI:-} ]] || options+=(-DTACTUS_WERROR=ON)
    # A new folder uses Ninja, and an old one keeps its generator.
    env "${compilers[@]}" CMAKE_GENERATOR=Ninja cmake -B "$build" "${options[@]}" >/dev/null
}

# compile TARGET...: builds those targets of the configured variant.
compile() {
    cmake --build "$build" --parallel "$(nproc)" --target "$@"
}

# Runs a command with addresses not randomised, where that is allowed: on kernels with 32 bits of
# mmap entropy, programs under the sanitizers of gcc 12 and clang 14 crash as they start.
with_fixed_addresses() {
    if setarch -R true 2>/dev/null; then setarch -R "$@"; else "$@"; fi
}
