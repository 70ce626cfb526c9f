/* Wavefront OBJ and MTL, as their reader's parts share them. */
#ifndef TEX_MESH_OBJ_H
#define TEX_MESH_OBJ_H

#include "mesh/readers.h"

#include <string.h>

/* A place in a text that ends with a NUL. A backslash at a line's end joins the next to it. */
typedef struct tex_obj_cursor {
    const char *at;
    size_t line;
} tex_obj_cursor;

typedef struct tex_obj_word {
    const char *text;
    size_t length; /* 0 at the end of the line */
} tex_obj_word;

/* Starts past any byte-order mark. */
tex_obj_cursor tex_obj_start(const char *text);
/* Moves to the start of the next line. False at the end of the text. */
bool tex_obj_next_line(tex_obj_cursor *cursor);
/* Stops at a comment. */
tex_obj_word tex_obj_next_word(tex_obj_cursor *cursor);
/* The rest of the line, trimmed: a name, which may hold spaces and '#'. */
tex_obj_word tex_obj_rest(tex_obj_cursor *cursor);
/* Reads the next word if it is a number. C libraries' spellings of NaN and infinity give NaN. */
bool tex_obj_number(tex_obj_cursor *cursor, double *number);

static inline bool tex_obj_word_is(tex_obj_word word, const char *keyword) {
    return word.length == strlen(keyword) && tex_strncasecmp(word.text, keyword, word.length) == 0;
}

/* The materials that an OBJ file defines or uses. Start from {0}. */
typedef struct tex_mtl_library {
    tex_buffer entries;
    tex_buffer texts; /* tex_buffer: each MTL file */
    size_t text_size; /* of them all */
    tex_obj_word last_statement;
} tex_mtl_library;

/* Reads the files of one `mtllib` statement. One that is missing costs a warning. */
tex_status tex_mtl_add_files(tex_mtl_library *library, tex_mesh_builder *builder,
                             tex_obj_cursor names, tex_error *error);
/* Borrows the text of the MTL file at `path`. */
void tex_mtl_add_text(tex_mtl_library *library, const char *text, const char *path);
/* Notes a `usemtl`, so that the material has its name even if no file defines it. */
void tex_mtl_add_name(tex_mtl_library *library, tex_obj_word name);
/* Call between the last addition and the first use. */
tex_status tex_mtl_sort(tex_mtl_library *library, tex_mesh_builder *builder, tex_error *error);
/* Gives the material, or NULL for no name, and adds it to the builder the first time. */
tex_status tex_mtl_use(tex_mtl_library *library, tex_mesh_builder *builder, tex_obj_word name,
                       tex_mesh_material **material, tex_error *error);
/* The same for every material that was defined. */
tex_status tex_mtl_use_all(tex_mtl_library *library, tex_mesh_builder *builder, tex_error *error);
void tex_mtl_free(tex_mtl_library *library);

/* Adds the triangles of a polygon, which may be concave. */
tex_status tex_add_polygon(tex_mesh_builder *builder, const uint32_t *vertices, size_t count,
                           tex_error *error);

#endif
