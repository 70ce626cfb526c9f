# The suites of a cross build, which run under an emulator.
file(GLOB suites CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */test_*.c)
if(WIN32)
  target_compile_options(test_support PUBLIC -Wno-format)
  # Those that call only the library. The program has a suite of its own, below.
  list(FILTER suites EXCLUDE REGEX "^(cli|term)/|_quality")
else()
  list(FILTER suites INCLUDE REGEX "^platform/|kernels")
  # Under qemu, a child that cannot start is not told from one that fails.
  list(REMOVE_ITEM suites platform/test_posix.c platform/test_windows.c)
endif()
foreach(suite IN LISTS suites)
  file(STRINGS ${suite} needs_posix REGEX "[^a-z_]shell\\(|^#include <(sys/|unistd|pthread|glob|poll)")
  if(WIN32 AND needs_posix)
    continue()
  endif()
  string(REGEX REPLACE "(.*)/test_(.*)\\.c" "\\1_\\2" name ${suite})
  add_executable(${name} ${suite})
  target_link_libraries(${name} PRIVATE test_support)
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()

function(add_cross_suite name)
  add_test(NAME cross_${name} COMMAND ${TEXKIT_PYTHON} -B "${CMAKE_CURRENT_SOURCE_DIR}/cross/${name}.py")
  list(JOIN CMAKE_CROSSCOMPILING_EMULATOR "\t" emulator)
  set_property(TEST cross_${name} PROPERTY ENVIRONMENT "TEXKIT=${TEXKIT_NATIVE}"
               "TEXKIT_FOREIGN=${emulator}\t$<TARGET_FILE:texkit>"
               "PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}/support")
  set_property(TEST cross_${name} PROPERTY COST 100)
endfunction()

add_cross_suite(mixed_team)
if(WIN32)
  add_cross_suite(windows)
endif()
