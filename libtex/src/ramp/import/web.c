/* The JSON of the uiGradients and webgradients collections, whole or one entry. Both stand for CSS
 * gradients. */
#include "params/settings.h"
#include "ramp/import/import.h"

#include <math.h>
#include <stdlib.h>

/* uiGradients lists bare colours, and webgradients objects with a colour and a percentage. */
static const tex_json *stops_of(const tex_json *entry) {
    const tex_json *colors = tex_json_get(entry, "colors");
    const tex_json *stops = colors ? colors : tex_json_get(entry, "gradient");
    return tex_json_type_of(stops) == TEX_JSON_ARRAY ? stops : NULL;
}

static tex_status read_stop(tex_stop *stop, const tex_json *root, const tex_json *item,
                            tex_error *error) {
    *stop = tex_stop_at((double)NAN, tex_rgb(0, 0, 0));
    const tex_json *position = tex_json_get(item, "pos");
    if (position && !tex_json_number(position, &stop->position))
        return tex_json_at(root, position,
                           TEX_FAIL(error, TEX_ERROR_FORMAT, "is not a number; write 0 to 100"),
                           error);
    stop->position /= 100;
    const tex_json *color = tex_json_get(item, "color") ? tex_json_get(item, "color") : item;
    return tex_json_at(root, color, tex_json_color(&stop->color, color, error), error);
}

static tex_status read_entry(tex_import *import, const void *entry, tex_error *error) {
    const size_t count = tex_json_count(stops_of(entry));
    TEX_TRY(tex_check_stop_count(count, error));
    tex_stop *stops = malloc(count * sizeof *stops);
    tex_status status = stops ? TEX_OK : TEX_FAIL_MEMORY(error);
    const tex_json *item = tex_json_first(stops_of(entry));
    for (size_t i = 0; status == TEX_OK && i < count; i++, item = tex_json_next(item))
        status = read_stop(&stops[i], import->json, item, error);
    if (status == TEX_OK) {
        tex_css_fix_up(stops, count);
        status = tex_ramp_create(&import->ramp, stops, count, NULL, error);
    }
    free(stops);
    return status;
}

static const tex_json *first_entry(const tex_json *root) {
    return tex_json_type_of(root) == TEX_JSON_ARRAY ? tex_json_first(root) : root;
}

static tex_status survey(tex_import *import, tex_error *error) {
    (void)error;
    for (const tex_json *entry = first_entry(import->json); entry; entry = tex_json_next(entry))
        tex_import_offer_entry(import, entry);
    return TEX_OK;
}

static bool recognises(const tex_import *import) {
    return stops_of(first_entry(import->json)) != NULL;
}

const tex_importer tex_web_importer = {recognises, survey, read_entry};
