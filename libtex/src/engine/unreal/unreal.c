/* Unreal's materials and import settings live in binary assets, so it gets the textures alone. */
#include "engine/engine.h"

static const tex_container_rules gpu_files = {
    .remark = "Unreal compresses textures itself when it imports them, so a PNG serves it better"};

const tex_engine_descriptor tex_unreal_engine = {
    .title = "Unreal",
    .packing = TEX_PACKING_ORM,
    .green = TEX_GREEN_DOWN,
    .dds = &gpu_files,
    .ktx2 = &gpu_files,
    .classic = {.stock_shader = true},
    .pbr = {.stock_shader = true},
};
