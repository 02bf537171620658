# shellcheck shell=bash
# Sourced by scripts/test: gets the libraries of another platform into build/cross/PLATFORM.
# They come from the Debian mirrors that this machine uses, and nothing of them is installed.

cross=$PWD/build/cross

# cross_apt PLATFORM ARGUMENT...: apt-get with lists of its own, of packages for Arm or of sources.
cross_apt() {
    local state=$cross/apt-$1 kind=deb-src
    local apt=(apt-get -qq -o Dir::Etc::SourceList="$state/sources.list" -o Dir::Etc::SourceParts=-
        -o Dir::State::Lists="$state/lists" -o Dir::State::status=/dev/null -o Dir::Cache="$state"
        -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o APT::Sandbox::User="$(id -un)"
        -o Acquire::Languages=none -o Acquire::IndexTargets::deb::DEP-11::DefaultEnabled=false
        -o Acquire::Retries=3)
    [[ $1 != arm64 ]] || kind=deb
    mkdir -p "$state/lists/partial"
    # shellcheck disable=SC2016
    apt-get indextargets --no-release-info --format '$(REPO_URI) $(RELEASE) $(COMPONENT)' |
        awk -v kind=$kind '$2 ~ /^bookworm(-updates|-security)?$/ && $3 == "main" { print kind, $0 }' |
        sort -u >"$state/sources.list"
    "${apt[@]}" update
    "${apt[@]}" "${@:2}" >/dev/null
}

# need_libraries PLATFORM GROUP...: gets the missing ones of those groups of scripts/packages.txt.
need_libraries() (
    local platform=$1 folder=$cross/$1 name missing=()
    for name in $(packages_of "${@:2}"); do
        [[ -e $folder/done/$name ]] || missing+=("$name")
    done
    ((${#missing[@]})) || return 0

    echo "Getting for $platform: ${missing[*]}"
    rm -rf "$folder/work"
    mkdir -p "$folder"/{work,done}
    cd "$folder/work" || exit
    "get_for_$platform" "${missing[@]}"
    cd ../done && touch "${missing[@]}" && rm -rf ../work
)

get_for_arm64() {
    local prefix=$cross/arm64
    cross_apt arm64 download "$@"
    printf '%s\n' ./*.deb | xargs -I{} dpkg-deb --extract {} "$prefix"
    # Links that named their targets from the root now name them from here.
    find "$prefix" -type l -lname '/*' -printf '%l %p\n' |
        while read -r target link; do ln -sfn "$prefix$target" "$link"; done
}

get_for_windows() {
    local prefix=$cross/windows toolchain=$cross/../../cmake/cross/windows.cmake name source options
    cross_apt windows source "$@"
    for name; do
        source=$(echo "$name"-*/)
        case $name in
        libuv1) options=(-DLIBUV_BUILD_TESTS=OFF) ;;
        libcbor) options=(-DWITH_EXAMPLES=OFF -DSANITIZE=OFF) ;;
        xxhash)
            sed -i 's/^prefix=.*/prefix=@PREFIX@/' "$source/libxxhash.pc.in" # Debian's says /usr
            source+=cmake_unofficial options=(-DXXHASH_BUILD_XXHSUM=OFF)
            ;;
        cmocka) options=(-DWITH_EXAMPLES=OFF -DPICKY_DEVELOPER=OFF) ;;
        json-c) options=(-DBUILD_TESTING=OFF -DBUILD_STATIC_LIBS=OFF -DDISABLE_WERROR=ON) ;;
        expat)
            source+=expat options=(-DEXPAT_BUILD_{TOOLS,EXAMPLES,TESTS,DOCS}"=OFF")
            sed -i 's/^#cmakedefine XML_DTD$/& 1/' "$source/expat_config.h.cmake" # for Debian's patches
            ;;
        libzip) options=(-DBUILD_{TOOLS,REGRESS,EXAMPLES,DOC}"=OFF" -DENABLE_{BZIP2,LZMA}"=OFF") ;;
        esac
        {
            cmake -G Ninja -S "$source" -B "built-$name" --toolchain "$toolchain" "${options[@]}" \
                -DCMAKE_POLICY_VERSION_MINIMUM=3.5 \
                -DBUILD_SHARED_LIBS=ON -DCMAKE_INSTALL_PREFIX="$prefix" &&
                cmake --build "built-$name" --parallel "$(nproc)" && cmake --install "built-$name"
        } >"$name.log" 2>&1 || { tail -n 40 "$name.log" >&2 && return 1; }
    done
}

# need_emulation VARIANT: sets $python to one that starts the variant's programs in their emulator.
need_emulation() {
    local venv=$PWD/build/$1/venv
    python=$venv/bin/python3
    [[ -e $python ]] || python3 -m venv --without-pip "$venv"
    printf '%s\n' "$PWD"/build/venv/lib/*/site-packages "$PWD/tests/platforms" 'import emulation' \
        >"$(echo "$venv"/lib/*/site-packages)/emulation.pth"
    [[ $1 != windows* ]] || start_wine "$PWD/build/$1"
}

# start_wine BUILD: a Windows of the project's own, with no screen, until the script ends.
start_wine() {
    export WINEPREFIX=$cross/wine WINEDEBUG=-all LC_ALL=C.UTF-8 DISPLAY='' WAYLAND_DISPLAY=''
    export WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe,winedbg.exe='
    export WINEPATH="$1/src;$cross/windows/bin;/usr/x86_64-w64-mingw32/lib"
    WINEPATH+=";$(dirname "$(x86_64-w64-mingw32-gcc -print-libgcc-file-name)")"
    mkdir -p "$WINEPREFIX"
    # The services that the first program starts would keep its output open.
    /usr/lib/wine/wineserver64 --persistent >/dev/null 2>&1 || true
    trap '/usr/lib/wine/wineserver64 --kill || true' EXIT
    /usr/lib/wine/wine64 cmd /c exit >/dev/null 2>&1 </dev/null
}
