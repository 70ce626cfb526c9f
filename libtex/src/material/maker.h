/* Making a material's maps: each once, after those that it needs, and held no longer than that. */
#ifndef TEX_MATERIAL_MAKER_H
#define TEX_MATERIAL_MAKER_H

#include "core/cache.h"
#include "material/graph.h"
#include "material/inputs.h"

typedef struct tex_map_state {
    tex_hash digest;     /* of its settings and its inputs' digests; differs whenever it might */
    tex_meaning meaning; /* the map's own, and a ramp's encoding */
    size_t claims;       /* of maps that have yet to read it, and of tex_maker_claim */
    bool wanted;         /* for its own sake, so it may be made early, along with another */
    bool settled;        /* it has no more use for the maps that it needs */
    void *memo;          /* of its operation, if it leads a set and has been made */
    /* A PNG file of its texture, which is quicker read than made again. NULL for none. */
    const char *file;
    tex_hash file_content;
} tex_map_state;

typedef struct tex_maker {
    const tex_material *material;
    tex_inputs *inputs;
    tex_cache *cache;
    tex_context context;
    bool only_caps; /* a size of WxH, so that a plane shows the maps in their own proportions */
    uint32_t draft_side;   /* unless 0, images are shrunk to it as they are read */
    tex_map_state *states; /* by tex_map.index */
} tex_maker;

/* Finds every map's digest, given all of `maker` but its states. End it even after a failure. */
tex_status tex_maker_begin(tex_maker *maker, tex_error *error);
void tex_maker_end(tex_maker *maker);

/* Starts a stream of the map as its recipe gives it, which the caller closes, even after a failure,
 * before it opens another. With `keep`, or if other maps need it, it is held for next time. */
tex_status tex_maker_open(tex_maker *maker, const tex_map *map, bool keep, tex_stream **stream,
                          tex_error *error);
/* Gives NULL unless the map's `file` is still as it was written. */
tex_status tex_maker_open_file(tex_maker *maker, const tex_map *map, tex_stream **stream,
                               tex_error *error);

/* A held map stays in memory while there is a claim on it. */
void tex_maker_claim(tex_maker *maker, const tex_map *map);
void tex_maker_release(tex_maker *maker, const tex_map *map);
/* Says that the map has been made, or need not be. */
void tex_maker_settle(tex_maker *maker, const tex_map *map);

/* Appends every setting to the text of a digest, with each file's content in place of its path. The
 * files are those of the maps and the preview, which tex_maker_begin has hashed. */
void tex_maker_describe(const tex_maker *maker, tex_buffer *text, const tex_param_table *table,
                        const void *values);
/* What the cache knows a decoded file by, given the hash of its content. */
tex_hash tex_maker_image_digest(const tex_maker *maker, tex_hash content);
/* Hashes the text together with the library's version, and frees it. */
tex_status tex_digest_finish(tex_hash *hash, tex_buffer *text, tex_error *error);

#endif
