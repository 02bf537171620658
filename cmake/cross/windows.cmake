# Builds for Windows on x86-64 with MinGW-w64, and runs programs under Wine.
# `scripts/test windows` builds the libraries that this looks for.

set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR x86_64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++)

cmake_path(SET root NORMALIZE ${CMAKE_CURRENT_LIST_DIR}/../../build/cross/windows)
set(CMAKE_FIND_ROOT_PATH ${root} /usr/x86_64-w64-mingw32)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(ENV{PKG_CONFIG_LIBDIR} ${root}/lib/pkgconfig:/usr/x86_64-w64-mingw32/lib/pkgconfig)

set(CMAKE_CROSSCOMPILING_EMULATOR /usr/lib/wine/wine64)
