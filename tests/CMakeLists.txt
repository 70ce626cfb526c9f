pkg_check_modules(CHECK REQUIRED IMPORTED_TARGET check)
# Debian's Python packages belong to its own interpreter, whatever comes first on the PATH.
find_program(TEXKIT_PYTHON python3 HINTS /usr/bin REQUIRED)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC . "${PROJECT_SOURCE_DIR}/libtex/src")
# Optimising a suite takes longer than running it.
target_compile_options(test_support PUBLIC -O0 -Wall -Wextra)
# Wine shows this machine's files on its drive Z.
target_compile_definitions(test_support PUBLIC TEXKIT_PROGRAM="$<TARGET_FILE:texkit>"
                           TEXKIT_SOURCE_DIR="$<$<PLATFORM_ID:Windows>:Z:>${PROJECT_SOURCE_DIR}")
target_link_libraries(test_support PUBLIC tex_static PkgConfig::CHECK PkgConfig::TEXKIT_LIBRARIES m)

if(CMAKE_CROSSCOMPILING)
  include(cross/suites.cmake)
  return()
endif()

# Each FOLDER/test_NAME.c or .py is the test FOLDER_NAME. Exit status 77 means skipped.
file(GLOB suites CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */test_*.c */test_*.py)
foreach(suite IN LISTS suites)
  string(REGEX REPLACE "(.*)/test_(.*)\\..*" "\\1_\\2" name ${suite})
  if(suite MATCHES "\\.c$")
    add_executable(${name} ${suite})
    target_link_libraries(${name} PRIVATE test_support)
    add_test(NAME ${name} COMMAND ${name})
  else()
    add_test(NAME ${name} COMMAND ${TEXKIT_PYTHON} -B "${CMAKE_CURRENT_SOURCE_DIR}/${suite}")
  endif()
  set(environment "TEXKIT=$<TARGET_FILE:texkit>" "TEXKIT_SANITIZE=${TEXKIT_SANITIZE}"
                  "PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}/support")
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 ENVIRONMENT "${environment}")
endforeach()

# Without libFuzzer, each fuzz target replays its corpus as a test.
file(GLOB fuzzers CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" fuzz/fuzz_*.c)
foreach(source IN LISTS fuzzers)
  string(REGEX REPLACE "fuzz/fuzz_(.*)\\.c" "\\1" parser ${source})
  add_executable(fuzz_${parser} ${source})
  target_link_libraries(fuzz_${parser} PRIVATE test_support)
  if(TEXKIT_FUZZ)
    target_link_options(fuzz_${parser} PRIVATE -fsanitize=fuzzer)
  else()
    target_sources(fuzz_${parser} PRIVATE fuzz/replay.c)
    add_test(NAME fuzz_${parser}
             COMMAND fuzz_${parser} "${CMAKE_CURRENT_SOURCE_DIR}/fuzz/corpus/${parser}")
  endif()
endforeach()

# What a folder's suites need beyond that.
file(GLOB extras CONFIGURE_DEPENDS */extra.cmake)
foreach(extra IN LISTS extras)
  include(${extra})
endforeach()
include(labels.cmake)
