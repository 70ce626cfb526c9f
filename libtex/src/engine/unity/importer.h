/* The numbers that a .meta file's importer holds, and where it holds them. */
#ifndef TEX_ENGINE_UNITY_IMPORTER_H
#define TEX_ENGINE_UNITY_IMPORTER_H

#include "engine/lines.h"

/* The mappings that hold the settings. The nth entry of the platform list is TEX_META_PLATFORM + n,
 * and the default platform is one of those entries too. */
typedef uint32_t tex_meta_section;
enum {
    TEX_META_IMPORTER,
    TEX_META_MIPMAPS,
    TEX_META_BUMPMAP,
    TEX_META_SAMPLER,
    TEX_META_DEFAULT_PLATFORM,
    TEX_META_PLATFORM
};

/* Unity takes a DDS file's blocks as they are, with an importer that has few settings. */
bool tex_meta_is_for_blocks(const tex_buffer *meta);
/* As Unity wrote them before 5.5: one format for all platforms, and "linearTexture" for sRGB. */
bool tex_meta_is_legacy(const tex_buffer *meta);

/* Starts at 0 if the section is missing. */
tex_lines tex_meta_find_section(const tex_buffer *meta, tex_meta_section where);
/* The next platform after `where` whose settings replace the default ones, or 0 after the last.
 * Start from TEX_META_DEFAULT_PLATFORM. */
tex_meta_section tex_meta_next_override(const tex_buffer *meta, tex_meta_section where);

/* The offset of a setting's value, or 0 if it is missing. */
size_t tex_meta_find(const tex_buffer *meta, tex_meta_section where, const char *key);
int32_t tex_meta_get(const tex_buffer *meta, tex_meta_section where, const char *key,
                     int32_t usual);
void tex_meta_set(tex_buffer *meta, tex_meta_section where, const char *key, int32_t value);
void tex_meta_set_float(tex_buffer *meta, tex_meta_section where, const char *key, float value);
/* For a key that only some versions of Unity write, and whose absence is harmless. */
void tex_meta_set_if_present(tex_buffer *meta, tex_meta_section where, const char *key,
                             int32_t value);

#endif
