# Script: writes the files that LIST names, relative to FOLDER, as the C file OUTPUT.
file(READ "${LIST}" files)
set(arrays "")
set(entries "")
foreach(file IN LISTS files)
  string(MAKE_C_IDENTIFIER "${file}" name)
  file(READ "${FOLDER}/${file}" hex HEX)
  string(REGEX REPLACE ".." "\\\\x\\0" bytes "${hex}")
  string(APPEND arrays "static const _Alignas(32) char ${name}[] = \"${bytes}\";\n")
  string(APPEND entries "    {\"${file}\", ${name}, sizeof ${name} - 1},\n")
endforeach()
file(WRITE "${OUTPUT}" "#include \"core/embedded.h\"\n\n${arrays}\n"
                       "const tex_embedded tex_embedded_files[] = {\n${entries}    {0},\n};\n")
