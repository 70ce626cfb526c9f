file(GLOB term_sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/tools/texkit/term/*.c")
target_sources(term_display PRIVATE ${term_sources})
target_include_directories(term_display PRIVATE "${PROJECT_SOURCE_DIR}/tools/texkit")
target_link_libraries(term_display PRIVATE PkgConfig::TEXKIT_PROGRAM_LIBRARIES)
