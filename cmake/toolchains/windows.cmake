# MinGW-w64, with the libraries that tools/cross/windows.sh gathers.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR x86_64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc)
set(CMAKE_CROSSCOMPILING_EMULATOR wine)

get_filename_component(prefix "${CMAKE_CURRENT_LIST_DIR}/../../build/windows/prefix/Library" ABSOLUTE)
set(CMAKE_FIND_ROOT_PATH "${prefix}")
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_PREFIX_PATH /)
set(PKG_CONFIG_USE_CMAKE_PREFIX_PATH OFF)
set(ENV{PKG_CONFIG_LIBDIR} "${prefix}/lib/pkgconfig")

# The libraries use the Universal C Runtime, and a FILE cannot pass from one runtime to another.
set(CMAKE_C_FLAGS_INIT "-D_UCRT \"-specs=${prefix}/ucrt.specs\"")
set(CMAKE_EXE_LINKER_FLAGS_INIT -static-libgcc)
set(CMAKE_SHARED_LINKER_FLAGS_INIT -static-libgcc)
