# shellcheck shell=bash
# Sourced by every script: moves to the top of the project, and installs what a job lacks.

set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# need GROUP...: installs the missing packages of those groups of scripts/packages.txt.
need() {
    local group package packages missing=()
    while read -r group packages; do
        [[ " $* " == *" $group "* ]] || continue
        for package in $packages; do
            [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
                missing+=("$package")
        done
    done < <(grep '^[a-z]' scripts/packages.txt)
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

# configure FOLDER [OPTION...]: a new folder uses Ninja, and an old one keeps its generator.
configure() {
    CMAKE_GENERATOR=Ninja cmake --log-level=NOTICE -B "$@" >/dev/null
}

# build/asan: clang with ASan, UBSan and libFuzzer's instrumentation.
configure_asan() {
    CC=clang CXX=clang++ configure build/asan -DTACTUS_WERROR=ON -DTACTUS_FUZZ=ON \
        -DTACTUS_SANITIZE=address,undefined -DCMAKE_BUILD_TYPE=Debug -DCMAKE_C_FLAGS_DEBUG='-O1 -g1'
}

# Runs a command with addresses not randomised, where that is allowed: on kernels with 32 bits of
# mmap entropy, programs under the sanitizers of gcc 12 and clang 14 crash as they start.
with_fixed_addresses() {
    if setarch -R true 2>/dev/null; then setarch -R "$@"; else "$@"; fi
}
