# Script: writes the JSON under PRESETS as the C file OUTPUT.
set(entries "")
foreach(kind ramp mask normal preview material layer)
  string(TOUPPER ${kind} kind_name)
  file(GLOB files "${PRESETS}/${kind}s/*.json")
  foreach(file IN LISTS files)
    cmake_path(GET file STEM name)
    file(READ "${file}" hex HEX)
    string(REGEX REPLACE ".." "\\\\x\\0" json "${hex}")
    string(APPEND entries "    {TEX_PRESET_${kind_name}, \"${name}\", \"${json}\"},\n")
  endforeach()
endforeach()
file(WRITE "${OUTPUT}"
     "#include \"params/builtin.h\"\n\nconst tex_preset tex_builtin_presets[] = {\n${entries}    {0},\n};\n")
