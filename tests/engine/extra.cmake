# Mesa draws the preview's sphere with our shaders, for a test and for the frame benchmark.
pkg_check_modules(OSMESA REQUIRED IMPORTED_TARGET osmesa)
add_library(test_mesa STATIC engine/mesa.c)
target_link_libraries(test_mesa PUBLIC test_support PkgConfig::OSMESA)

add_executable(mesa_draw engine/mesa_draw.c)
add_executable(bench_frame "${PROJECT_SOURCE_DIR}/tools/bench/frame.c")
target_link_libraries(mesa_draw PRIVATE test_mesa)
target_link_libraries(bench_frame PRIVATE test_mesa)
set_property(TEST engine_truth APPEND PROPERTY ENVIRONMENT "MESA_DRAW=$<TARGET_FILE:mesa_draw>")
