# Builds for Linux on AArch64 with Debian's cross compiler, and runs programs under qemu-user.
# `scripts/test arm64` unpacks the libraries that this looks for.

set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)

cmake_path(SET root NORMALIZE ${CMAKE_CURRENT_LIST_DIR}/../../build/cross/arm64)
set(lib ${root}/usr/lib/aarch64-linux-gnu)
set(ENV{PKG_CONFIG_SYSROOT_DIR} ${root})
set(ENV{PKG_CONFIG_LIBDIR} ${lib}/pkgconfig:${lib}/openmpi/lib/pkgconfig)
set(CMAKE_C_STANDARD_INCLUDE_DIRECTORIES ${root}/usr/include ${root}/usr/include/aarch64-linux-gnu)
set(CMAKE_CXX_STANDARD_INCLUDE_DIRECTORIES ${CMAKE_C_STANDARD_INCLUDE_DIRECTORIES})
set(CMAKE_EXE_LINKER_FLAGS_INIT -Wl,-rpath-link,${lib}:${root}/lib/aarch64-linux-gnu)
set(CMAKE_LIBRARY_PATH ${lib} ${root}/lib/aarch64-linux-gnu)

set(CMAKE_CROSSCOMPILING_EMULATOR ${CMAKE_CURRENT_LIST_DIR}/run-arm64)
