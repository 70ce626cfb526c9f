# Which suites each preset runs. Release runs them all.

# These score quality or compare pictures, which a sanitizer cannot change. Other suites take the
# same code through AddressSanitizer.
set(quality "_quality$" "^check_materials$" "^engine_truth$" "^io_gpu_samples$" "^maps_joints_data$"
            "^ramp_gimp_data$")

# Only these run under ThreadSanitizer. Between them they reach every loop that is shared out. The
# viewer and the editor start no thread of their own, and TSan holds back the signals that they await.
set(threads "_threads$" "kernels$" "^core_strips$" "^faults_process$" "^cli_build$" "^import_sets$"
            "^check_audit$" "^material_builds$" "^io_(gpu_files|png)$" "^maps_carry$"
            "^pixel_(blur|cutout|green|mips|resize)$" "^render_shading$" "^bake_(exact|texels)$")

add_custom_target(threads_suites DEPENDS texkit inject_faults)
get_directory_property(tests TESTS)
foreach(label quality threads)
  list(JOIN ${label} "|" pattern)
  set(labelled ${tests})
  list(FILTER labelled INCLUDE REGEX "${pattern}")
  set_property(TEST ${labelled} APPEND PROPERTY LABELS ${label})
  foreach(name IN LISTS labelled)
    if(label STREQUAL "threads" AND TARGET ${name})
      add_dependencies(threads_suites ${name})
    endif()
  endforeach()
endforeach()

# The longest starts first, so that no core waits for it at the end.
set_property(TEST faults_allocations PROPERTY COST 100)
