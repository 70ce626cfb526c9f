file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.c)
if(WIN32)
  list(FILTER sources EXCLUDE REGEX "/src/platform/posix/")
else()
  list(FILTER sources EXCLUDE REGEX "/src/platform/windows/")
endif()
file(GLOB_RECURSE presets CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/presets/*.json")

# The list is a dependency too, so that removing a preset is noticed.
file(CONFIGURE OUTPUT presets.txt CONTENT "${presets}")
add_custom_command(
  OUTPUT builtin_presets.c
  COMMAND ${CMAKE_COMMAND} "-DPRESETS=${PROJECT_SOURCE_DIR}/presets" -DOUTPUT=builtin_presets.c
          -P "${PROJECT_SOURCE_DIR}/cmake/EmbedPresets.cmake"
  DEPENDS ${presets} "${CMAKE_CURRENT_BINARY_DIR}/presets.txt"
          "${PROJECT_SOURCE_DIR}/cmake/EmbedPresets.cmake"
  VERBATIM)

# Shaders and weights.
file(GLOB_RECURSE embedded CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/src" src/*)
list(FILTER embedded EXCLUDE REGEX "(\\.(c|h|cpp)|~)$|(^|/)\\.")
file(CONFIGURE OUTPUT embedded.txt CONTENT "${embedded}")
list(TRANSFORM embedded PREPEND "${CMAKE_CURRENT_SOURCE_DIR}/src/")
add_custom_command(
  OUTPUT embedded_files.c
  COMMAND ${CMAKE_COMMAND} "-DFOLDER=${CMAKE_CURRENT_SOURCE_DIR}/src" -DLIST=embedded.txt
          -DOUTPUT=embedded_files.c -P "${PROJECT_SOURCE_DIR}/cmake/EmbedFiles.cmake"
  DEPENDS ${embedded} "${CMAKE_CURRENT_BINARY_DIR}/embedded.txt"
          "${PROJECT_SOURCE_DIR}/cmake/EmbedFiles.cmake"
  VERBATIM)

add_library(tex_objects OBJECT ${sources} builtin_presets.c embedded_files.c)
set_target_properties(tex_objects PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(tex_objects PRIVATE include src)
target_include_directories(tex_objects SYSTEM PRIVATE ${TEXKIT_STB_INCLUDE_DIR})
target_compile_options(tex_objects PRIVATE ${TEXKIT_WARNINGS})
if(CMAKE_C_COMPILER_ID STREQUAL GNU)
  target_compile_options(tex_objects PRIVATE -fno-semantic-interposition)
endif()
target_link_libraries(tex_objects PRIVATE PkgConfig::TEXKIT_LIBRARIES)
if(WIN32)
  target_compile_definitions(tex_objects PRIVATE TEX_BUILDING_LIBRARY)
endif()
set(objects $<TARGET_OBJECTS:tex_objects>)

# The adapters for libraries whose headers are C++. The C compiler's driver builds them, so that a
# project in plain C can still add this one.
file(GLOB_RECURSE adapters CONFIGURE_DEPENDS src/*.cpp)
if(NOT TEXKIT_ASTC)
  list(FILTER adapters EXCLUDE REGEX "/astc[^/]*$")
endif()
if(NOT TEXKIT_OPENEXR)
  list(FILTER adapters EXCLUDE REGEX "/exr[^/]*$")
endif()
if(adapters)
  add_library(tex_adapters OBJECT ${adapters})
  set_source_files_properties(${adapters} PROPERTIES LANGUAGE C)
  set_property(TARGET tex_adapters PROPERTY C_STANDARD)
  set_target_properties(tex_adapters PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_include_directories(tex_adapters PRIVATE include src)
  target_include_directories(tex_adapters SYSTEM PRIVATE ${TEXKIT_ASTC_INCLUDE_DIR}
                             ${TEXKIT_LIBRARIES_INCLUDE_DIRS})
  set(warnings ${TEXKIT_WARNINGS})
  list(FILTER warnings EXCLUDE REGEX prototypes)
  target_compile_options(tex_adapters PRIVATE -xc++ -std=c++14 -fvisibility-inlines-hidden ${warnings})
  list(APPEND objects $<TARGET_OBJECTS:tex_adapters>)
endif()

add_library(tex_static STATIC ${objects})
add_library(tex SHARED ${objects})
# Callers hold params structs by value, so the soname changes whenever one grows.
set_target_properties(tex PROPERTIES SOVERSION 3)
foreach(library tex tex_static)
  add_library(texkit::${library} ALIAS ${library})
  set_target_properties(${library} PROPERTIES OUTPUT_NAME tex)
  target_include_directories(${library} INTERFACE
                             "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
  # Plain flags, so that the installed package has nothing to look for.
  target_link_libraries(${library} PRIVATE ${TEXKIT_LIBRARIES_LDFLAGS} ${TEXKIT_SYSTEM_LIBRARIES})
endforeach()
