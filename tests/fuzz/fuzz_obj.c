/* The input is read as an OBJ file, and again as its MTL. */
#include "fuzz/mesh.h"
#include "mesh/obj/obj.h"

/* A folder that does not exist, so that relative paths lead nowhere. */
#define FOLDER "/nowhere/"

static tex_status read_as_library(tex_mesh_builder *builder, const char *text, size_t size,
                                  tex_error *error) {
    (void)size;
    tex_mtl_library library = {0};
    tex_mtl_add_text(&library, text, FOLDER "m.mtl");
    tex_mesh_material *material = NULL;
    tex_status status = tex_mtl_sort(&library, builder, error);
    if (status == TEX_OK)
        status = tex_mtl_use(&library, builder, (tex_obj_word){"a", 1}, &material, error);
    tex_mtl_free(&library);
    return status;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_mesh(tex_read_obj, FOLDER "m.obj", data, size);
    fuzz_mesh(read_as_library, FOLDER "m.obj", data, size);
    return 0;
}
