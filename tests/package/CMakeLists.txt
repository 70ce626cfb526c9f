# A game that uses texkit: installed, or fetched from TEXKIT_REPOSITORY.
cmake_minimum_required(VERSION 3.21)
project(game C)

if(TEXKIT_REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(texkit GIT_REPOSITORY "${TEXKIT_REPOSITORY}" GIT_TAG "${TEXKIT_COMMIT}")
  FetchContent_MakeAvailable(texkit)
else()
  find_package(texkit 1.0 REQUIRED)
endif()

foreach(library tex tex_static)
  add_executable(game_${library} game.c)
  target_link_libraries(game_${library} PRIVATE texkit::${library})
endforeach()

texkit_add_materials(textures MATERIALS toon.json OUTPUT_DIRECTORY textures ENGINE glsl)
