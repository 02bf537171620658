#!/bin/bash
# check.sh CHECK BUILD LIBRARY...: runs one function below, in a folder outside the project.
set -euxo pipefail

project=$(realpath "$(dirname "$0")/../..")
build=$2
libraries=("${@:3}")
prefix=$build/tests/install/prefix
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

cp -r "$project/tests/install/user" .
cp "$project/examples/delayed_multiplier.c" user/main.c
cp user/main.c user/main.cpp
cp -r "$project"/examples/{espresso,espresso_server.c} user

prints_14() {
    "$@" | tail -n 1 | grep -w 14
}

build_user() {
    cmake -S user -B out "$@"
    cmake --build out --parallel 2
    prints_14 out/c_user
    prints_14 out/cxx_user
    out/host out/libespresso.so | grep "model Pump"
}

installed() {
    find "$prefix" -name "$1" | grep .
}

# What is installed is then moved, so no check can pass by a path fixed at installation.
check_install() {
    cmake --install "$build" --prefix "$scratch/first"
    rm -rf "$prefix"
    mv first "$prefix"
    installed tactus-gdb.py
}

check_headers() {
    local flags=(-fsyntax-only -Wall -Wextra -Wpedantic -Werror "-I$prefix/include")
    for header in "$prefix"/include/tactus/*.h; do
        echo "#include <tactus/${header##*/}>" >"${header##*/}.c"
    done
    "$CC" -std=c11 "${flags[@]}" ./*.c
    "$CXX" -xc++ -std=c++17 "${flags[@]}" ./*.c
}

# The name of a type's description is pasted together, so it is in no header as such.
check_exports() {
    grep -rhoE '\btac_\w+' "$prefix/include" |
        sed 'p; s/^/tac__type_/p; s/^tac__type_/tac__TAC_MODEL_/' | sort -u >declared
    for library in "${libraries[@]}"; do
        nm -Dj --defined-only "$(installed "lib$library.so")" | sed '/^TACTUS/d' >exported
        sed '/^tac__.*@@TACTUS_PRIVATE$/d; s/@@TACTUS$//' exported | sort >public
        nm -gj --defined-only "$(installed "lib$library.a")" | sed -n '/^tac_[a-z]/p' | sort >defined
        comm -23 public declared | diff /dev/null - # exported, but in no header
        comm -23 defined public | diff /dev/null -  # named as public, but not exported
    done
    readelf -d "$(installed libtactus.so)" | grep NEEDED | sed -E '/\[(lib(uv|m|c)\.|ld-)/d' |
        diff /dev/null -
}

check_cmake_package() {
    local components=("${libraries[@]#tactus_}")
    build_user -DCMAKE_PREFIX_PATH="$prefix" -DCOMPONENTS="$(IFS=';' && echo "${components[*]}")"
    prints_14 out/shared_user
    [[ " ${components[*]} " != *" fmi "* ]] || "$prefix/bin/tactus" describe out/machine.fmu | grep flow_rate
    out/shared_host out/libespresso.so | grep "model Pump"
    if cmake -B out -S user -DCOMPONENTS=unheard_of 2>refusal; then false; fi
    grep "no usable component unheard_of" refusal
}

check_pkg_config() {
    local flags folder
    folder=$(dirname "$(installed tactus.pc)")
    read -ra flags < <(PKG_CONFIG_PATH=$folder pkg-config --cflags --libs "${libraries[@]}")
    "$CC" user/main.c "${flags[@]}" -o shared
    prints_14 env LD_LIBRARY_PATH="$folder/.." ./shared
    read -ra flags < <(PKG_CONFIG_PATH=$folder pkg-config --static --cflags --libs tactus)
    "$CC" user/main.c "${flags[@]/#-ltactus/-l:libtactus.a}" -o static
    prints_14 ./static
}

# As on a machine with libuv alone: pkg-config knows of neither cmocka nor any optional library.
check_fetch_content() {
    mkdir origin modules
    cp -r "$project"/{CMakeLists.txt,cmake,include,src} origin
    git -C origin init -qb main
    git -C origin add .
    git -C origin -c user.name=test -c user.email=test@example.org commit -qm "Copy the project"
    cp "$(pkg-config --variable=pcfiledir libuv)/libuv.pc" modules
    PKG_CONFIG_LIBDIR=$PWD/modules PKG_CONFIG_PATH='' build_user -DURL="file://$PWD/origin" 2>&1 | tee log
    grep "Leaving out tactus_codec, for want of libcbor" log
}

check_cpack() {
    cpack --config "$build/CPackConfig.cmake" -B .
    dpkg-deb --extract tactus_*.deb deb
    grep -rh '^Requires.private' deb --include='*.pc' | grep -oE ' [a-z][^ ,]*' >needs
    local module package
    while read -r module; do
        package=$(dpkg-query --search "*/pkgconfig/$module.pc" | cut -d: -f1)
        dpkg-deb --field tactus_*.deb Depends | grep -E "(^| )$package(,|$)"
    done <needs
    mkdir tarball
    tar -xf tactus-*.tar.gz -C tarball --strip-components=1
    diff <(cd deb/usr && find . | sort) <(cd tarball && find . | sort)
    build_user -DCMAKE_PREFIX_PATH="$PWD/deb/usr"
}

"check_$1"
