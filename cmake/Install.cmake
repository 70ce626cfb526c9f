include(CMakePackageConfigHelpers)

set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/texkit")
set(data_folder "${CMAKE_INSTALL_DATADIR}/texkit")

install(TARGETS texkit tex tex_static EXPORT texkit INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY libtex/include/ TYPE INCLUDE)
install(DIRECTORY presets/schemas presets/materials DESTINATION ${data_folder})
install(FILES README.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)

install(EXPORT texkit NAMESPACE texkit:: FILE texkitTargets.cmake DESTINATION ${package_folder})
write_basic_package_version_file(texkitConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/texkitConfig.cmake cmake/texkitMaterials.cmake
              "${PROJECT_BINARY_DIR}/texkitConfigVersion.cmake"
        DESTINATION ${package_folder})

# Relative to the .pc file itself, so that the prefix may be chosen at install time.
cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_INCLUDEDIR
           BASE_DIRECTORY "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" OUTPUT_VARIABLE pc_to_include)
list(JOIN TEXKIT_LIBRARIES_LDFLAGS " " pc_private_libraries)
configure_file(cmake/texkit.pc.in texkit.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/texkit.pc" DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

# texkit writes these itself, from the tables that its flags come from.
function(install_manual form name destination)
  set(output "${PROJECT_BINARY_DIR}/manual/${name}")
  add_custom_command(OUTPUT "${output}" COMMAND texkit manual ${form} > "${output}" DEPENDS texkit)
  add_custom_target(texkit_manual_${form} ALL DEPENDS "${output}")
  install(FILES "${output}" DESTINATION ${destination})
endfunction()

if(NOT CMAKE_CROSSCOMPILING)
  file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/manual")
  install_manual(man texkit.1 ${CMAKE_INSTALL_MANDIR}/man1)
  install_manual(bash texkit ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
  install_manual(zsh _texkit ${CMAKE_INSTALL_DATADIR}/zsh/site-functions)
  install_manual(fish texkit.fish ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The texkit maintainers")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
# Linking the static library needs them.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS
    "libpng-dev, libjpeg-dev, libtiff-dev, libisal-dev, libcjson-dev, libxxhash-dev, \
libopenexr-dev, libwebp-dev, libzstd-dev, libastcenc-dev, liblcms2-dev, libembree-dev")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "assimp-utils, libheif1")
set(CPACK_PRE_BUILD_SCRIPTS "${PROJECT_SOURCE_DIR}/cmake/DebianLayout.cmake")
include(CPack)
