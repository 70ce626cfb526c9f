set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
if(WIN32)
  add_compile_definitions(_WIN32_WINNT=0x0A00)
  # GCC spills AVX registers as if the stack were aligned for them, which on Windows it is not.
  add_compile_options($<$<C_COMPILER_ID:GNU>:-Wa,-muse-unaligned-vector-move>)
  add_link_options(-Wl,--stack,0x800000)
else()
  add_compile_definitions(_GNU_SOURCE _FILE_OFFSET_BITS=64)
endif()

# No fused multiply-adds, so that plain and SIMD kernels round alike. The other two flags change no
# result, and let loops with square roots and comparisons vectorise.
add_compile_options(-ffp-contract=off -fno-math-errno -fno-trapping-math)

set(TEXKIT_WARNINGS
    -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wdouble-promotion -Wformat=2 -Wundef -Wvla
    -Wstrict-prototypes -Wmissing-prototypes -Wwrite-strings -Wno-overlength-strings)
if(MINGW)
  # It does not know that the Universal C Runtime has %zu, and its isnan warns of every double.
  list(TRANSFORM TEXKIT_WARNINGS REPLACE "^-Wformat=2$" -Wno-format)
  list(APPEND TEXKIT_WARNINGS -Wno-float-conversion)
endif()
if(TEXKIT_WERROR)
  list(APPEND TEXKIT_WARNINGS -Werror)
endif()

if(TEXKIT_SANITIZE)
  add_compile_options(-O1 -fsanitize=${TEXKIT_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${TEXKIT_SANITIZE})
endif()
if(TEXKIT_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
  add_link_options(-fsanitize-link-c++-runtime) # for the C++ adapters
endif()
