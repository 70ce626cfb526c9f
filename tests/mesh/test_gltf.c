#include "mesh/meshes.h"

/* A square from (0, 0) to (2, 2), facing +Z, and other arrays for the tests to point at. */
static const struct {
    float vertices[4][12]; /* position, normal, UV, tangent */
    uint16_t indices[6];
    uint8_t strip[4];
    uint8_t byte_uvs[4][2];
    int16_t short_positions[4][3];
    uint8_t sparse_indices[4];
    float sparse_values[2][3];
} arrays = {{{0, 0, 0, 0, 0, 1, 0, 1, 1, 0, 0, 1},
             {2, 0, 0, 0, 0, 1, 1, 1, 1, 0, 0, 1},
             {2, 2, 0, 0, 0, 1, 1, 0, 1, 0, 0, 1},
             {0, 2, 0, 0, 0, 1, 0, 0, 1, 0, 0, 1}},
            {0, 1, 2, 0, 2, 3},
            {0, 1, 3, 2},
            {{0, 255}, {51, 255}, {51, 0}, {0, 0}},
            {{-32768, -32767, 0}, {32767, -32767, 0}, {32767, 32767, 0}, {-32767, 32767, 0}},
            {1, 2},
            {{5, 0, 0}, {5, 7, 0}}};

#define ACCESSOR(view, offset, component, count, type)                                             \
    "{'bufferView':" #view ",'byteOffset':" #offset ",'componentType':" #component                 \
    ",'count':" #count ",'type':'" #type "'"
#define SPARSE                                                                                     \
    ",'sparse':{'count':2,'indices':{'bufferView':1,'byteOffset':48,'componentType':5121},"        \
    "'values':{'bufferView':1,'byteOffset':52}}"

/* clang-format off */
static const char base[] =
    "'asset':{'version':'2.0'},'buffers':[{'uri':'a%20b.bin'}],"
    "'bufferViews':[{'buffer':0,'byteLength':192,'byteStride':48},"
                   "{'buffer':0,'byteOffset':192,'byteLength':76}],"
    "'accessors':["
        ACCESSOR(0, 0, 5126, 4, VEC3) "}," ACCESSOR(0, 12, 5126, 4, VEC3) "},"
        ACCESSOR(0, 24, 5126, 4, VEC2) "}," ACCESSOR(0, 32, 5126, 4, VEC4) "},"
        ACCESSOR(1, 0, 5123, 6, SCALAR) "}," ACCESSOR(1, 12, 5121, 4, SCALAR) "},"
        ACCESSOR(1, 16, 5121, 4, VEC2) ",'normalized':true},"
        ACCESSOR(1, 24, 5122, 4, VEC3) ",'normalized':true},"
        ACCESSOR(0, 0, 5126, 4, VEC3) SPARSE "},"
        "{'componentType':5126,'count':4,'type':'VEC3'" SPARSE "},"
        ACCESSOR(0, 0, 5126, 5, VEC3) "}," ACCESSOR(1, 16, 5121, 3, SCALAR) "},"
        ACCESSOR(0, 24, 5126, 3, VEC2) "}," ACCESSOR(1, 0, 5121, 90000003, SCALAR) "}],"
    "'meshes':[{'primitives':[{'indices':4,"
        "'attributes':{'POSITION':0,'NORMAL':1,'TEXCOORD_0':2,'TANGENT':3}}]}]";
/* clang-format on */

#define MESH(attributes, rest)                                                                     \
    "'meshes':[{'primitives':[{'attributes':{" attributes "}," rest "}]}]"
#define PLAIN "'POSITION':0,'TEXCOORD_0':2"

/* Of two members with one key the first counts, so `members` override the base's. */
static const char *json_with(const char *members) {
    char *text = (char *)text_of("{%s%s%s}", members, members[0] ? "," : "", base);
    for (char *c = strchr(text, '\''); c; c = strchr(c, '\''))
        *c = '"';
    return text;
}

static void write_gltf(const char *members) {
    write_bytes("a b.bin", &arrays, sizeof arrays);
    write_text("m.gltf", json_with(members));
}

static tex_mesh *gltf_with(const char *members) {
    write_gltf(members);
    return load_mesh("m.gltf");
}

static const char *base64_of(const void *bytes, size_t size) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    char text[512] = "";
    for (size_t i = 0; i * 6 < size * 8; i++) {
        size_t value = 0;
        for (size_t bit = i * 6; bit < i * 6 + 6; bit++)
            value = value << 1 |
                    (bit / 8 < size && ((const uint8_t *)bytes)[bit / 8] >> (7 - bit % 8) & 1);
        text[i] = digits[value];
    }
    return text_of("%s%.*s", text, (int)((3 - size % 3) % 3), "==");
}

static tex_buffer glb_with(const char *members) {
    const char *json = json_with(text_of("%s'buffers':[{}]", members));
    const uint32_t length = (uint32_t)(strlen(json) + 3) / 4 * 4;
    const uint32_t head[] = {0x46546C67, 2, 28 + length + sizeof arrays, length, 0x4E4F534A};
    const uint32_t chunk[] = {sizeof arrays, 0x004E4942};
    tex_buffer glb = {0};
    tex_buffer_append(&glb, head, sizeof head);
    tex_buffer_print(&glb, "%-*s", (int)length, json);
    tex_buffer_append(&glb, chunk, sizeof chunk);
    tex_buffer_append(&glb, &arrays, sizeof arrays);
    return glb;
}

static void assert_square(tex_mesh *mesh) {
    ck_assert_uint_eq(mesh->triangle_count, 2);
    ck_assert_uint_eq(mesh->vertex_count, 4);
    for (size_t corner = 0; corner < 6; corner++) {
        const tex_vec3 at = file_position_at(mesh, corner);
        ASSERT_VECTOR(uv_at(mesh, corner), at.x / 2, at.y / 2, 0);
        ASSERT_VECTOR(face_of(mesh, corner / 3), 0, 0, 4);
        ASSERT_VECTOR(normal_at(mesh, corner), 0, 0, 1);
        ASSERT_VECTOR(tangent_at(mesh, corner), 1, 0, 0);
        ck_assert_float_eq(sign_at(mesh, corner), 1);
    }
    tex_mesh_free(mesh);
}

static const char *const squares[] = {
    "",
    MESH(PLAIN, "'indices':4"),
    MESH(PLAIN, "'indices':5,'mode':5"),
    MESH(PLAIN, "'mode':6"),
    "'buffers':[{'uri':'D:\\\\export\\\\a b.bin'}]",
    "'scene':1,'scenes':[{'nodes':[0]},{'nodes':[1]}],'nodes':[{'mesh':0,'scale':[3,3,3]},{'mesh':"
    "0}]",
    "'extensionsUsed':['KHR_draco_mesh_compression'],'extensionsRequired':['KHR_mesh_quantization'"
    "]",
    /* A skeleton at rest places the skin, and its own node does not. */
    "'nodes':[{'mesh':0,'skin':0,'scale':[9,1,1]},{'children':[2]},{}],'skins':[{'joints':[1,2]}]",
    /* A posed one is ignored. */
    "'nodes':[{'mesh':0,'skin':0},{'children':[2]},{'scale':[9,1,1]}],'skins':[{'joints':[2,1]}]",
};

START_TEST(a_square_reads_the_same_however_it_is_stored) {
    assert_square(gltf_with(squares[_i]));
}
END_TEST

START_TEST(a_buffer_may_be_a_data_uri) {
    tex_mesh *mesh =
        gltf_with(text_of("'buffers':[{'uri':'data:application/gltf-buffer;base64,%s'}]",
                          base64_of(&arrays, sizeof arrays)));
    ck_assert_uint_eq(mesh->file_count, 1);
    assert_square(mesh);
}
END_TEST

START_TEST(glb_and_vrm_are_known_by_content) {
    static const char *const members[] = {"", "'extensions':{'VRMC_vrm':{}},",
                                          "'extensions':{'VRM':{}},"};
    tex_buffer glb = glb_with(members[_i]);
    write_bytes("m.png", glb.data, glb.size);
    ck_assert(tex_is_mesh("m.png"));
    tex_mesh *mesh = load_mesh("m.png");
    ck_assert_int_eq(mesh->format, _i == 0 ? TEX_MESH_GLB : TEX_MESH_VRM);
    ASSERT_VECTOR(face_of(mesh, 0), 0, 0, _i == 2 ? -4 : 4);
    tex_mesh_free(mesh);
    for (size_t size = 4; size < glb.size; size += 7) {
        write_bytes("m.glb", glb.data, size);
        ASSERT_FAILS(tex_mesh_load(&mesh, "m.glb", NULL, &last_error), "cut off");
    }
    tex_buffer_free(&glb);
}
END_TEST

START_TEST(normalised_integers_stand_for_fractions) {
    tex_mesh *mesh = gltf_with(MESH("'POSITION':7,'TEXCOORD_0':6", "'indices':4"));
    ASSERT_VECTOR(file_position_at(mesh, 0), -1, -1, 0);
    ASSERT_VECTOR(file_position_at(mesh, 2), 1, 1, 0);
    ASSERT_VECTOR(uv_at(mesh, 2), 0.2, 1, 0);
    tex_mesh_free(mesh);
}
END_TEST

START_TEST(sparse_values_replace_a_view_or_zeros) {
    tex_mesh *mesh = gltf_with(_i ? MESH("'POSITION':9,'TEXCOORD_0':2", "'indices':4")
                                  : MESH("'POSITION':8,'TEXCOORD_0':2", "'indices':4"));
    ASSERT_VECTOR(file_position_at(mesh, 1), 5, 0, 0);
    ASSERT_VECTOR(file_position_at(mesh, 2), 5, 7, 0);
    ASSERT_VECTOR(file_position_at(mesh, 5), 0, _i ? 0 : 2, 0);
    tex_mesh_free(mesh);
}
END_TEST

START_TEST(morph_targets_have_their_default_weights) {
    tex_mesh *mesh = gltf_with(
        text_of("'nodes':[{'mesh':0%s}],'meshes':[{'weights':[0,0.5],'primitives':[{'indices':4,"
                "'attributes':{" PLAIN "},'targets':[{'POSITION':0},{'POSITION':9}]}]}]",
                _i ? ",'weights':[1,0]" : ""));
    ASSERT_VECTOR(file_position_at(mesh, 2), _i ? 4 : 4.5, _i ? 4 : 5.5, 0);
    tex_mesh_free(mesh);
}
END_TEST

/* The child is stretched along X and turned a quarter about Y; its parent then doubles Z. */
START_TEST(nodes_place_their_children) {
    tex_mesh *mesh =
        gltf_with("'nodes':[{'children':[1],'matrix':[1,0,0,0,0,1,0,0,0,0,2,0,10,0,0,1]},"
                  "{'name':'door','mesh':0,'scale':[3,1,1],'rotation':[0,0.70710678,0,0.70710678],"
                  "'translation':[0,1,0]}]");
    ck_assert_str_eq(mesh->parts[0].name, "door");
    ASSERT_VECTOR(file_position_at(mesh, 2), 10, 3, -12);
    ASSERT_VECTOR(normal_at(mesh, 2), 1, 0, 0);
    ASSERT_VECTOR(tangent_at(mesh, 2), 0, 0, -1);
    tex_mesh_free(mesh);
}
END_TEST

START_TEST(a_normal_stays_square_to_a_sheared_face) {
    tex_mesh *mesh = gltf_with("'nodes':[{'mesh':0,'matrix':[1,0,1,0,0,1,0,0,0,0,1,0,0,0,0,1]}]");
    ASSERT_VECTOR(normal_at(mesh, 0), -sqrt(0.5), 0, sqrt(0.5));
    tex_mesh_free(mesh);
}
END_TEST

START_TEST(a_mirrored_instance_keeps_its_front_and_turns_its_sign) {
    tex_mesh *mesh = gltf_with(text_of("'nodes':[{'mesh':0},{'mesh':0,'scale':[-1,1,1]}]%s",
                                       _i ? "," MESH(PLAIN, "'indices':4") : ""));
    ck_assert_uint_eq(mesh->part_count, 2);
    ASSERT_VECTOR(face_of(mesh, 2), 0, 0, 4);
    ASSERT_VECTOR(normal_at(mesh, 6), 0, 0, 1);
    ASSERT_VECTOR(tangent_at(mesh, 6), -1, 0, 0);
    ck_assert_float_eq(sign_at(mesh, 6), -1);
    ck_assert_float_eq(sign_at(mesh, 0), 1);
    tex_mesh_free(mesh);
}
END_TEST

static int first_sample(const tex_mesh_texture *texture) {
    tex_stream *stream = NULL;
    const tex_image *image = NULL;
    ASSERT_OK(tex_mesh_open_image(&stream, texture->image, NULL, &last_error));
    ASSERT_OK(tex_stream_snapshot(stream, &image, &last_error));
    const int sample = sample_at(image, 0, 0, 0);
    tex_stream_close(stream);
    return sample;
}

START_TEST(a_material_keeps_its_factors_and_textures) {
    size_t size = 0;
    write_pixel("a 100%.png", "\x21");
    write_pixel("b.png", "\x42");
    const char *png = read_file("b.png", &size);
    tex_mesh *mesh = gltf_with(text_of(
        "'materials':[{},{'name':'skin\\u001b','alphaMode':'MASK','alphaCutoff':0.25,"
        "'emissiveFactor':[1,0.5,0],'emissiveTexture':{'index':2},"
        "'extensions':{'KHR_materials_emissive_strength':{'emissiveStrength':4}},"
        "'normalTexture':{'index':1,'scale':-2},'occlusionTexture':{'index':1,'texCoord':1},"
        "'pbrMetallicRoughness':{'baseColorFactor':[0.5,0.25,1,0.75],'roughnessFactor':0.125,"
        "'metallicRoughnessTexture':{'index':1},'baseColorTexture':{'index':0,'extensions':{"
        "'KHR_texture_transform':{'offset':[0.5,0.25],'scale':[2,3],'rotation':1.5707963}}}}}],"
        "'textures':[{'source':0,'sampler':0},{'source':1},{'source':2}],"
        "'samplers':[{'wrapS':33071,'wrapT':33648}],"
        "'images':[{'uri':'a%%20100%%25.png'},{'uri':'data:image/png;base64,%s'},{'uri':'no.png'}],"
        "%s",
        base64_of(png, size), MESH(PLAIN, "'indices':4,'material':1")));
    ck_assert_uint_eq(mesh->material_count, 1);
    const tex_mesh_material *skin = mesh->parts[0].material;
    const tex_mesh_texture *maps = skin->textures;
    ck_assert_str_eq(skin->name, "skin?");
    ASSERT_VECTOR(tex_vec3_load(skin->base_color + 1), 0.25, 1, 0.75);
    ASSERT_VECTOR(tex_vec3_load(skin->emission), 0, 0, 0);
    ck_assert(skin->pbr && skin->roughness == 0.125F && skin->metallic == 1);
    ck_assert(skin->alpha == TEX_MESH_ALPHA_MASK && skin->alpha_cutoff == 0.25F);
    ck_assert_float_eq(skin->normal_scale, -2);
    ck_assert_int_eq(first_sample(&maps[TEX_KIND_ALBEDO]), 0x21);
    ck_assert_int_eq(first_sample(&maps[TEX_KIND_NORMAL]), 0x42);
    ck_assert_ptr_eq(maps[TEX_KIND_ROUGHNESS].image, maps[TEX_KIND_METALLIC].image);
    ck_assert(maps[TEX_KIND_ROUGHNESS].channel == 1 && maps[TEX_KIND_METALLIC].channel == 2);
    ck_assert(maps[TEX_KIND_ALBEDO].wrap[0] == TEX_MESH_WRAP_CLAMP &&
              maps[TEX_KIND_ALBEDO].wrap[1] == TEX_MESH_WRAP_MIRROR);
    /* In glTF's terms (u, v) goes to (3 v + 0.5, 0.25 - 2 u), and our v is 1 minus that one. */
    ASSERT_VECTOR(tex_vec3_load(maps[TEX_KIND_ALBEDO].transform[0]), 0, -3, 3.5);
    ASSERT_VECTOR(tex_vec3_load(maps[TEX_KIND_ALBEDO].transform[1]), 2, 0, 0.75);
    ASSERT_VECTOR(tex_vec3_load(maps[TEX_KIND_NORMAL].transform[1]), 0, 1, 0);
    ck_assert(maps[TEX_KIND_OCCLUSION].second_uvs && !maps[TEX_KIND_EMISSION].image);
    ASSERT_CONTAINS(notices.data, "cannot find the texture \"no.png\"");
    ck_assert_uint_eq(mesh->file_count, 3);
    tex_mesh_free(mesh);
}
END_TEST

START_TEST(a_material_chooses_its_uv_set) {
    assert_square(
        gltf_with("'materials':[{'normalTexture':{'index':0,'texCoord':1}}],'textures':[{}]," MESH(
            "'POSITION':0,'TEXCOORD_0':6,'TEXCOORD_1':2", "'indices':4,'material':0")));
}
END_TEST

START_TEST(parts_and_materials_are_named_apart) {
    tex_mesh *mesh = gltf_with(
        "'materials':[{'name':'a'},{'name':'A'},{'name':'a_2'},{'emissiveFactor':[1,0.5,0],"
        "'extensions':{'KHR_materials_emissive_strength':{'emissiveStrength':4}}}],"
        "'nodes':[{'name':'hero','children':[1]},{'name':'head','children':[2]},{'name':'eye','"
        "mesh':0}],"
        "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'material':0},{'attributes':{'"
        "POSITION':0},'material':1},"
        "{'attributes':{'POSITION':0},'material':2},{'attributes':{'POSITION':0},'material':3}]}]");
    static const char *const names[] = {"a", "A_2", "a_2_2", "material_4"};
    for (size_t i = 0; i < TEX_COUNT_OF(names); i++)
        ck_assert_str_eq(mesh->parts[i].material->name, names[i]);
    ck_assert_str_eq(mesh->parts[0].name, "eye");
    ck_assert_str_eq(mesh->parts[0].ancestors, "head\nhero\n");
    ASSERT_VECTOR(tex_vec3_load(mesh->materials[3].emission), 4, 2, 0);
    ck_assert(!mesh->has_uvs && !mesh->has_normals && !mesh->colors && !notices.data);
    tex_mesh_free(mesh);
}
END_TEST

/* Half metal of the colour (0.8, 0.4, 0.2) has half of that as diffuse, and 0.02 more as specular.
 */
START_TEST(specular_and_glossiness_become_metal_and_roughness) {
    tex_mesh *mesh =
        gltf_with("'materials':[{'extensions':{'KHR_materials_pbrSpecularGlossiness':{'"
                  "glossinessFactor':0.75,"
                  "'diffuseFactor':[0.4,0.2,0.1,1],'specularFactor':[0.42,0.22,0.12]}}}]," MESH(
                      PLAIN, "'indices':4,'material':0"));
    ASSERT_VECTOR(tex_vec3_load(mesh->materials->base_color), 0.8, 0.4, 0.2);
    ck_assert_float_eq_tol(mesh->materials->metallic, 0.5F, 1e-4F);
    ck_assert_float_eq(mesh->materials->roughness, 0.25F);
    tex_mesh_free(mesh);
}
END_TEST

/* One material as VRM 0 has it, and as the add-on for Blender converts that to 1.0. */
static const char *const toons[] = {
    "'materials':[{}],'extensions':{'VRM':{'materialProperties':[{'shader':'VRM/"
    "MToon','renderQueue':3002,"
    "'keywordMap':{'_ALPHABLEND_ON':true},'textureProperties':{'_MainTex':-1},"
    "'vectorProperties':{'_ShadeColor':[0.2,0.4,1,1],'_RimColor':[1,0,0],'_Color':null},"
    "'floatProperties':{'_ShadeShift':-0.45,'_ShadeToony':0.8,'_RimFresnelPower':3,'_"
    "RimLightingMix':1,"
    "'_OutlineWidthMode':2,'_OutlineWidth':0.25,'_OutlineColorMode':1,'_OutlineLightingMix':0.925}}"
    "]}}",
    "'materials':[{'alphaMode':'BLEND','extensions':{'KHR_materials_unlit':{},'VRMC_materials_"
    "mtoon':{"
    "'shadingShiftFactor':0.305,'shadingToonyFactor':0.855,'shadeColorFactor':[0.0331,0.1329,1],"
    "'parametricRimColorFactor':[1,0,0],'parametricRimFresnelPowerFactor':3,'"
    "renderQueueOffsetNumber':2,"
    "'outlineWidthMode':'screenCoordinates','outlineWidthFactor':0.00125,'outlineLightingMixFactor'"
    ":0.925}}}]"};

START_TEST(mtoon_of_both_versions_becomes_the_same_settings) {
    tex_mesh *mesh =
        gltf_with(text_of("%s,%s", toons[_i], MESH(PLAIN, "'indices':4,'material':0")));
    const tex_mesh_material *toon = mesh->materials;
    const char *settings = "";
    for (size_t i = 0; i < toon->setting_count; i++)
        settings = text_of("%s%s=%s ", settings, toon->settings[i].key, toon->settings[i].value);
    ck_assert_str_eq(
        settings,
        "specular-color=black shade-color=#3366ff rim-color=#ff0000 rim-power=3 outline=0.125% "
        "outline-color=#000000 outline-lighting=0.925 outline-normals=mesh ");
    ck_assert_str_eq(toon->ramp, "linear-gradient(in srgb-linear, black 27.50%, white 42.00%)");
    ck_assert(toon->alpha == TEX_MESH_ALPHA_BLEND && toon->queue == 2 && !toon->double_sided &&
              !toon->pbr);
    tex_mesh_free(mesh);
}
END_TEST

static const char *const refusals[][2] = {
    {"'extensionsRequired':['EXT_meshopt_compression']", "without meshopt compression"},
    {"'extensionsRequired':['ACME_new']", "m.gltf: requires ACME_new"},
    {"'asset':{'version':'1.0'}", "is glTF 1.0"},
    {"'buffers':[{'uri':'gone.bin'}]", "cannot find its buffer \"gone.bin\""},
    {"'buffers':[{'uri':'m.gltf/..'}]", "cannot find its buffer"},
    {"'buffers':[{'uri':'data:;base64,AA*A'}]", "base64"},
    {"'buffers':[{'uri':'data:;base64,AAAA'}]", "bufferViews[1]: runs past the end"},
    {"'buffers':[{'uri':'a b.bin','byteLength':200}]", "its buffer, of 200 bytes"},
    {"'nodes':[{'mesh':0}]," MESH(PLAIN, "'indices':13"), "repeats its meshes past the limit"},
    {"'buffers':[{}]", "neither a URI nor"},
    {"'nodes':[{'mesh':7}]", "is damaged: nodes[0].mesh: is not one of the file's 1 meshes"},
    {"'nodes':[{'mesh':0,'scale':[1,2]}]", "is not 3 numbers"},
    {"'nodes':[{'mesh':0,'scale':[0,0,0]}]", "at one point"},
    {"'scenes':[{'nodes':[0]}],'nodes':[{'children':[1]},{'children':[0]}]", "own ancestor"},
    {MESH(PLAIN, "'mode':1"), "has no triangles"},
    {MESH(PLAIN, "'indices':11"), "has the index 255, but 4 vertices"},
    {MESH(PLAIN, "'indices':0"), "not an accessor of type SCALAR"},
    {MESH("'POSITION':10", "'indices':4"), "more than its buffer view holds"},
    {MESH("'POSITION':0,'TEXCOORD_0':12", "'indices':4"), "3 elements for 4 positions"},
    {"'nodes':[{'mesh':0},{'mesh':0}]," MESH(PLAIN, "'indices':13"), "limit of 50 million"},
};

START_TEST(a_damaged_file_is_refused_with_its_cause) {
    tex_mesh *mesh = NULL;
    write_gltf(refusals[_i][0]);
    ASSERT_FAILS(tex_mesh_load(&mesh, "m.gltf", NULL, &last_error), refusals[_i][1]);
}
END_TEST

START_TEST(what_is_not_a_mesh_is_named) {
    tex_mesh *mesh = NULL;
    write_pixel("a.png", "\x01");
    write_text("a.json", "{\"albedo\": \"a.png\"}");
    ck_assert(!tex_is_mesh("a.png") && !tex_is_mesh("a.json"));
    ASSERT_FAILS(tex_mesh_load(&mesh, "a.png", NULL, &last_error), "is an image");
    ASSERT_FAILS(tex_mesh_load(&mesh, "a.json", NULL, &last_error), "not glTF");
    ASSERT_FAILS(tex_mesh_load(&mesh, "tours", NULL, &last_error), "cylinder and torus");
    ASSERT_FAILS(tex_mesh_load(&mesh, "gone.glb", NULL, &last_error), "cannot open");
}
END_TEST

TEST_MAIN(EACH(a_square_reads_the_same_however_it_is_stored, squares),
          ONCE(a_buffer_may_be_a_data_uri), TIMES(glb_and_vrm_are_known_by_content, 3),
          ONCE(normalised_integers_stand_for_fractions),
          TIMES(sparse_values_replace_a_view_or_zeros, 2), ONCE(nodes_place_their_children),
          TIMES(morph_targets_have_their_default_weights, 2),
          ONCE(a_normal_stays_square_to_a_sheared_face),
          TIMES(a_mirrored_instance_keeps_its_front_and_turns_its_sign, 2),
          ONCE(a_material_keeps_its_factors_and_textures), ONCE(a_material_chooses_its_uv_set),
          ONCE(parts_and_materials_are_named_apart),
          ONCE(specular_and_glossiness_become_metal_and_roughness),
          EACH(mtoon_of_both_versions_becomes_the_same_settings, toons),
          EACH(a_damaged_file_is_refused_with_its_cause, refusals),
          ONCE(what_is_not_a_mesh_is_named))
