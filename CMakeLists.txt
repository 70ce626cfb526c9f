cmake_minimum_required(VERSION 3.21)

file(STRINGS libtex/include/tex/api.h version_line REGEX "^#define TEX_VERSION ")
string(REGEX MATCH "[0-9.]+" version "${version_line}")
project(texkit VERSION ${version} LANGUAGES C
        DESCRIPTION "Make, check and preview game textures")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

option(TEXKIT_TESTS "Build the tests" OFF)
option(TEXKIT_WERROR "Treat compiler warnings as errors" OFF)
option(TEXKIT_FUZZ "Link the fuzz targets with libFuzzer (needs Clang)" OFF)
set(TEXKIT_SANITIZE "" CACHE STRING "Sanitizers, as -fsanitize takes them")

include(GNUInstallDirs)
include(cmake/CompilerSettings.cmake)
include(cmake/Dependencies.cmake)

add_subdirectory(libtex)
add_subdirectory(tools)
include(cmake/texkitMaterials.cmake)
if(PROJECT_IS_TOP_LEVEL)
  include(cmake/Install.cmake)
endif()
if(TEXKIT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
