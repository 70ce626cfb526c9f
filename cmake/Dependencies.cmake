find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)

set(TEXKIT_LIBRARY_MODULES libpng libjpeg libtiff-4 libisal libcjson libxxhash)
pkg_check_modules(TEXKIT_LIBRARIES REQUIRED IMPORTED_TARGET ${TEXKIT_LIBRARY_MODULES})
pkg_check_modules(TEXKIT_PROGRAM_LIBRARIES REQUIRED IMPORTED_TARGET libcjson libsixel)
# Only stb's headers are used: its adapters compile just the parts that they need.
find_path(TEXKIT_STB_INCLUDE_DIR stb/stb_image.h REQUIRED)
