/* However a material's file was damaged, it has no digest, or merging gives it ours. */
#include "engine/values.h"
#include "support/support.h"

static const struct {
    const char *path, *ours, *theirs;
} files[] = {
    {"m.mat",
     "%YAML 1.1\nMaterial:\n  m_Shader: {fileID: 46}\n  m_ValidKeywords:\n  - _NORMALMAP\n"
     "  m_SavedProperties:\n    m_Floats:\n    - _Gloss: 2.0\n    m_Colors:\n    - _Color: {r: "
     "1}\n",
     "%YAML 1.1\nMaterial:\n  m_Shader: {fileID: 47,\n    type: 0}\n  m_ValidKeywords: []\n"
     "  m_SavedProperties:\n    m_Floats:\n    - _Cutoff: 0.5\n    - _Mine: 7\n    - _Gloss: 3\n"
     "    m_Colors: []\n--- !u!114 &1\nMonoBehaviour:\n  version: 9\n"},
    {"m.tres",
     "[gd_resource type=\"ShaderMaterial\" format=3]\n\n[ext_resource path=\"a\" id=\"shader\"]\n\n"
     "[resource]\nshader = ExtResource(\"shader\")\nshader_parameter/gloss = 2.0\n",
     "[gd_resource format=3 uid=\"uid://a\"]\n\n[ext_resource path=\"res://b\\\"\" id=\"1\"]\n"
     "[ext_resource path=\"res://c.tres\" id=\"2\"]\n\n[resource]\nnext_pass = ExtResource(\"2\")\n"
     "shader = ExtResource(\"1\")\nshader_parameter/gloss = 3\n"},
};

START_TEST(merging_gives_our_values_wherever_the_file_was_cut) {
    const char *path = files[_i].path;
    size_t merges = 0;
    for (size_t size = 0; size <= strlen(files[_i].theirs); size++) {
        write_text(path, text_of("%.*s", (int)size, files[_i].theirs));
        tex_buffer text = {0};
        tex_buffer_add(&text, files[_i].ours);
        tex_hash before;
        tex_hash found;
        tex_hash after;
        ASSERT_OK(tex_values_digest(&before, path, &text, &last_error));
        ASSERT_OK(tex_values_digest(&found, path, NULL, &last_error));
        ASSERT_OK(tex_values_merge(&text, path, &last_error));
        ASSERT_OK(tex_values_digest(&after, path, &text, &last_error));
        ck_assert(before.text[0] && !tex_same_hash(found, before));
        ck_assert_str_eq(after.text, before.text);
        if (found.text[0])
            ASSERT_CONTAINS(text.data, _i == 0 ? "_Mine: 7" : "next_pass");
        merges += found.text[0] != '\0';
        tex_buffer_free(&text);
    }
    ck_assert_uint_gt(merges, 0);
}
END_TEST

TEST_MAIN(EACH(merging_gives_our_values_wherever_the_file_was_cut, files))
