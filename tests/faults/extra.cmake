# It runs before a sanitizer has started, so it is built without one.
add_library(inject_faults MODULE faults/inject.c)
target_compile_options(inject_faults PRIVATE -fno-sanitize=all)
target_link_options(inject_faults PRIVATE -fno-sanitize=all)
target_link_libraries(inject_faults PRIVATE ${CMAKE_DL_LIBS})
set_property(TEST faults_allocations faults_process APPEND
             PROPERTY ENVIRONMENT "TEXKIT_INJECT=$<TARGET_FILE:inject_faults>")
