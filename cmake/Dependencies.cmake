find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)

set(TEXKIT_LIBRARY_MODULES libpng libjpeg libtiff-4 libisal libcjson libxxhash)

# A build without one of these refuses its format by name. Code sees TEX_HAS_NAME as 0 or 1.
macro(texkit_optional name purpose)
  option(TEXKIT_${name} "${purpose}" ON)
  add_compile_definitions(TEX_HAS_${name}=$<BOOL:${TEXKIT_${name}}>)
  if(TEXKIT_${name})
    list(APPEND TEXKIT_LIBRARY_MODULES ${ARGN})
  endif()
endmacro()
texkit_optional(OPENEXR "Read OpenEXR files" OpenEXR)
texkit_optional(WEBP "Read WebP files" libwebp)
texkit_optional(ZSTD "Read and write KTX2 files with Zstandard" libzstd)
texkit_optional(ASTC "Read and write ASTC blocks")

pkg_check_modules(TEXKIT_LIBRARIES REQUIRED IMPORTED_TARGET ${TEXKIT_LIBRARY_MODULES})
pkg_check_modules(TEXKIT_PROGRAM_LIBRARIES REQUIRED IMPORTED_TARGET libcjson libsixel)
# Only stb's headers are used: its adapters compile just the parts that they need.
find_path(TEXKIT_STB_INCLUDE_DIR stb/stb_image.h REQUIRED)
# libastcenc has no pkg-config file.
if(TEXKIT_ASTC)
  find_path(TEXKIT_ASTC_INCLUDE_DIR astcenc.h REQUIRED)
  list(APPEND TEXKIT_LIBRARIES_LDFLAGS -lastcenc)
endif()
