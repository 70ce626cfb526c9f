/* How another program's gradient format plugs in. Its survey offers each gradient by name and
 * place, and only those that are picked are then built. */
#ifndef TEX_RAMP_IMPORT_IMPORT_H
#define TEX_RAMP_IMPORT_IMPORT_H

#include "params/json.h"
#include "ramp/builder.h"

enum { TEX_IMPORT_NAME_LENGTH = 255 }; /* longer names are cut */

typedef struct tex_import {
    const char *name; /* of the file, for notices; the caller puts it before failures */
    const char *text; /* past any byte-order mark, and followed by a NUL */
    size_t size;
    const tex_json *json; /* where the text is JSON */
    double tolerance;
    const tex_context *context;

    size_t count; /* of gradients offered */
    tex_buffer names;
    tex_buffer offers;
    tex_ramp *ramp; /* what was built */
} tex_import;

/* `place` is whatever the format needs to find the gradient again. */
void tex_import_offer(tex_import *import, const void *place, const char *name, size_t length);
/* The same for a JSON object with a "name". */
void tex_import_offer_entry(tex_import *import, const tex_json *entry);

/* Puts "line N: " before a failure's message, for a place in the text. */
tex_status tex_import_at(const tex_import *import, const char *place, tex_status status,
                         tex_error *error);

/* Says that black and white stand in for the colours in the other program's toolbox. */
void tex_import_note_toolbox(const tex_import *import);

/* CSS's fix-up of positions, where NaN is a missing one: none may go back, and gaps are filled. */
void tex_css_fix_up(tex_stop *stops, size_t count);

/* Lines end in LF, CR LF or CR. The second also skips blank lines and indentation. */
size_t tex_line_length(const char *text);
const char *tex_line_after(const char *text);
/* Reads up to `most` numbers from one line, moves past them, and returns how many. */
size_t tex_scan_line_numbers(const char **cursor, double *numbers, size_t most);

typedef struct tex_importer {
    bool (*recognises)(const tex_import *import);
    tex_status (*survey)(tex_import *import, tex_error *error); /* NULL: one gradient, unnamed */
    tex_status (*build)(tex_import *import, const void *place, tex_error *error);
} tex_importer;

/* The first is binary, and the last two look at `json`. */
extern const tex_importer tex_photoshop_importer, tex_gimp_importer, tex_gimp_palette_importer,
    tex_jasc_importer, tex_hex_palette_importer, tex_godot_importer, tex_unity_importer,
    tex_css_importer, tex_lospec_importer, tex_web_importer;

/* Finds the names. Release them with tex_import_free, even after a failure. */
tex_status tex_import_survey(tex_import *import, const tex_importer *importer, tex_error *error);
/* `import` is a surveyed tex_import. */
const char *tex_import_name_at(const void *import, size_t index);
/* Gives the gradient that `pick` names, or the first for "". */
tex_status tex_import_build(tex_ramp **ramp, tex_import *import, const tex_importer *importer,
                            const char *pick, tex_error *error);
tex_status tex_import_build_at(tex_ramp **ramp, tex_import *import, const tex_importer *importer,
                               size_t index, tex_error *error);
void tex_import_free(tex_import *import);

#endif
