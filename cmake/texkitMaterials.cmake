# texkit_add_materials(<target> MATERIALS <file>... OUTPUT_DIRECTORY <folder>
#                      [ENGINE <engine>] [FORMAT <format>])
#
# Adds a target, built by default, that keeps the materials' textures up to date. Materials are
# relative to the current source folder, and the output to the current build folder.
function(texkit_add_materials target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "OUTPUT_DIRECTORY;ENGINE;FORMAT" "MATERIALS")
  if(arg_UNPARSED_ARGUMENTS OR NOT arg_MATERIALS OR NOT arg_OUTPUT_DIRECTORY)
    message(FATAL_ERROR "Use texkit_add_materials(<target> MATERIALS <file>... "
                        "OUTPUT_DIRECTORY <folder> [ENGINE <engine>] [FORMAT <format>])")
  endif()
  get_filename_component(folder "${arg_OUTPUT_DIRECTORY}" ABSOLUTE
                         BASE_DIR "${CMAKE_CURRENT_BINARY_DIR}")
  set(flags "")
  if(arg_ENGINE)
    list(APPEND flags --engine ${arg_ENGINE})
  endif()
  if(arg_FORMAT)
    list(APPEND flags --format ${arg_FORMAT})
  endif()
  # It runs on every build: texkit judges by content, so it also notices a deleted or edited output,
  # and leaves the times of current ones alone.
  add_custom_target(${target} ALL
    COMMAND texkit::texkit build ${arg_MATERIALS} -o "${folder}" ${flags} --quiet
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    VERBATIM)
endfunction()
