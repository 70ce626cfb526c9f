# Gives texkit::texkit (the program), texkit::tex, texkit::tex_static and texkit_add_materials().
include("${CMAKE_CURRENT_LIST_DIR}/texkitTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/texkitMaterials.cmake")
