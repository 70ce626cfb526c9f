find_package(PkgConfig REQUIRED)

if(NOT WIN32)
  set(TEXKIT_SYSTEM_LIBRARIES -pthread m ${CMAKE_DL_LIBS})
endif()

set(TEXKIT_LIBRARY_MODULES libpng libjpeg libtiff-4 libisal libcjson libxxhash lcms2)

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
texkit_optional(HEIF "Read HEIC and AVIF files")
texkit_optional(EMBREE "Bake maps from meshes")

option(TEXKIT_SIXEL "Draw in the terminal with sixels" ON)
set(program_modules libcjson)
if(TEXKIT_SIXEL)
  list(APPEND program_modules libsixel)
endif()

pkg_check_modules(TEXKIT_LIBRARIES REQUIRED IMPORTED_TARGET ${TEXKIT_LIBRARY_MODULES})
pkg_check_modules(TEXKIT_PROGRAM_LIBRARIES REQUIRED IMPORTED_TARGET ${program_modules})
target_compile_definitions(PkgConfig::TEXKIT_PROGRAM_LIBRARIES
                           INTERFACE TEX_HAS_SIXEL=$<BOOL:${TEXKIT_SIXEL}>)
# Only stb's headers are used: its adapters compile just the parts that they need.
find_path(TEXKIT_STB_INCLUDE_DIR stb/stb_image_write.h REQUIRED)
# libastcenc has no pkg-config file.
if(TEXKIT_ASTC)
  find_path(TEXKIT_ASTC_INCLUDE_DIR astcenc.h REQUIRED)
  list(APPEND TEXKIT_LIBRARIES_LDFLAGS -lastcenc)
endif()
if(TEXKIT_OPENEXR)
  list(APPEND TEXKIT_LIBRARIES_LDFLAGS -lstdc++)
endif()
# libheif brings large codecs, so it is loaded when first needed, and only its header is used here.
if(TEXKIT_HEIF)
  find_path(TEXKIT_HEIF_INCLUDE_DIR libheif/heif.h REQUIRED)
  include_directories(SYSTEM ${TEXKIT_HEIF_INCLUDE_DIR})
endif()
# Embree's own CMake package would hide its flags from texkit.pc.
if(TEXKIT_EMBREE)
  find_library(TEXKIT_EMBREE_LIBRARY NAMES embree4 embree3 REQUIRED)
  string(REGEX REPLACE ".*embree([34])[^/]*$" "\\1" embree_major "${TEXKIT_EMBREE_LIBRARY}")
  find_path(TEXKIT_EMBREE_INCLUDE_DIR embree${embree_major}/rtcore.h REQUIRED)
  include_directories(SYSTEM ${TEXKIT_EMBREE_INCLUDE_DIR})
  add_compile_definitions(TEX_EMBREE_MAJOR=${embree_major})
  list(APPEND TEXKIT_LIBRARIES_LDFLAGS "${TEXKIT_EMBREE_LIBRARY}")
endif()
