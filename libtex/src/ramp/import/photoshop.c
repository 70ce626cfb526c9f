/* Photoshop's .grd, version 5. Adobe does not document its blending; this is the Classic method as
 * others model it: midpoints bend the way in two, and smoothness leans toward a spline. */
#include "color/foreign.h"
#include "color/spaces.h"
#include "io/reader.h"
#include "ramp/import/descriptor.h"
#include "ramp/import/tracks.h"

#include <stdlib.h>

enum { HEADER_BYTES = 10, VERSION = 5, WHOLE = 4096 /* of a location or a smoothness */ };

/* What had to be assumed. */
typedef struct guesses {
    bool toolbox;
    bool inks;
} guesses;

static double number_at(tex_value descriptor, const char *key, double low, double high) {
    double number = 0;
    (void)tex_descriptor_number(tex_descriptor_get(descriptor, key), &number);
    return tex_clamp(number, low, high);
}

static double share_at(tex_value descriptor, const char *key) {
    return number_at(descriptor, key, 0, 100) / 100;
}

static tex_color from_rgb(tex_value color) {
    if (tex_descriptor_get(color, "redFloat").type)
        return tex_rgb(number_at(color, "redFloat", 0, 1), number_at(color, "greenFloat", 0, 1),
                       number_at(color, "blueFloat", 0, 1));
    /* Photoshop keeps 15 bits, so a code that was typed in comes back a hair off. */
    static const char *const keys[] = {"Rd  ", "Grn ", "Bl  "};
    tex_color rgb = tex_rgb(0, 0, 0);
    for (int i = 0; i < 3; i++) {
        const double code = number_at(color, keys[i], 0, 255);
        rgb.components[i] = (fabs(remainder(code, 1)) < 0.01 ? round(code) : code) / 255;
    }
    return rgb;
}

static tex_status read_color(tex_color *result, guesses *guessed, tex_value stop,
                             tex_error *error) {
    const tex_value color = tex_descriptor_get(stop, "Clr ");
    const tex_value kind = tex_descriptor_get(stop, "Type");
    if (tex_descriptor_is(kind, "FrgC") || tex_descriptor_is(kind, "BckC")) {
        const double grey = tex_descriptor_is(kind, "BckC");
        *result = tex_rgb(grey, grey, grey);
        guessed->toolbox = true;
    } else if (tex_descriptor_is(color, "RGBC")) {
        *result = from_rgb(color);
    } else if (tex_descriptor_is(color, "HSBC")) {
        *result = tex_rgb(number_at(color, "H   ", -360, 360), share_at(color, "Strt"),
                          share_at(color, "Brgh"));
        result->space = TEX_SPACE_HSV;
    } else if (tex_descriptor_is(color, "LbCl")) {
        const double lab[] = {number_at(color, "Lmnc", 0, 100), number_at(color, "A   ", -128, 128),
                              number_at(color, "B   ", -128, 128)};
        *result = tex_cielab.to_color(lab);
    } else if (tex_descriptor_is(color, "CMYC") || tex_descriptor_is(color, "Grsc")) {
        /* Grey is an amount of black ink. */
        const double paper =
            1 - share_at(color, tex_descriptor_is(color, "Grsc") ? "Gry " : "Blck");
        *result =
            tex_rgb(paper * (1 - share_at(color, "Cyn ")), paper * (1 - share_at(color, "Mgnt")),
                    paper * (1 - share_at(color, "Ylw ")));
        guessed->inks = true;
    } else {
        return TEX_FAIL(error, TEX_ERROR_UNSUPPORTED,
                        "a stop is %s, which is not supported; give it an RGB colour in Photoshop",
                        tex_descriptor_is(color, "BkCl") ? "a colour from a library of inks"
                                                         : "in an unknown colour model");
    }
    *result = tex_color_clip(*result);
    return TEX_OK;
}

/* Reads the list of colour stops, or with NULL for `guessed` that of opacity stops. */
static tex_status read_track(tex_stop *keys, size_t *count, tex_value list, guesses *guessed,
                             tex_error *error) {
    tex_value stop;
    *count = tex_descriptor_items(list, &stop);
    if (*count > 0)
        TEX_TRY(tex_check_stop_count(*count, error));
    for (size_t i = 0; i < *count; i++, stop = tex_descriptor_next(stop)) {
        keys[i] = tex_stop_at(tex_round_to(number_at(stop, "Lctn", 0, WHOLE) / WHOLE, 6),
                              tex_rgb(0, 0, 0));
        if (tex_descriptor_get(stop, "Mdpn").type)
            keys[i].midpoint = number_at(stop, "Mdpn", 5, 95) / 100;
        if (guessed)
            TEX_TRY(read_color(&keys[i].color, guessed, stop, error));
        else
            keys[i].color.alpha = share_at(stop, "Opct");
    }
    return TEX_OK;
}

/* `keys` has room for two tracks. */
static tex_status read_gradient(tex_import *import, tex_value gradient, tex_stop *keys,
                                tex_error *error) {
    if (tex_descriptor_is(tex_descriptor_get(gradient, "GrdF"), "ClNs"))
        return TEX_FAIL(error, TEX_ERROR_UNSUPPORTED,
                        "is a noise gradient, which has no stops; paint it in Photoshop, and give "
                        "texkit that image");
    const double smoothness = number_at(gradient, "Intr", 0, WHOLE) / WHOLE;
    tex_tracks tracks = {.colors = keys,
                         .alphas = keys + TEX_MAX_STOPS,
                         .blend =
                             smoothness > 0 ? TEX_BLEND_SPLINE_BY_POSITION : TEX_BLEND_STRAIGHT,
                         .smoothness = smoothness};
    guesses guessed = {0};
    TEX_TRY(read_track(keys, &tracks.color_count, tex_descriptor_get(gradient, "Clrs"), &guessed,
                       error));
    TEX_TRY(read_track(keys + TEX_MAX_STOPS, &tracks.alpha_count,
                       tex_descriptor_get(gradient, "Trns"), NULL, error));
    if (guessed.toolbox)
        tex_import_note_toolbox(import);
    if (guessed.inks)
        tex_notify(import->context, TEX_WARNING,
                   "%s: CMYK and grey inks are converted without a profile; for Photoshop's own "
                   "colours, give the stops in RGB",
                   import->name);
    return tex_import_tracks(import, &tracks, error);
}

/* `place` is the four letters of the gradient's type, or NULL. */
static tex_status build(tex_import *import, const void *place, tex_error *error) {
    const uint8_t *end = (const uint8_t *)import->text + import->size;
    const tex_value gradient = {place, place ? (const uint8_t *)place + 4 : NULL, end};
    tex_stop *keys = malloc(sizeof(tex_stop[2][TEX_MAX_STOPS]));
    const tex_status status =
        keys ? read_gradient(import, gradient, keys, error) : TEX_FAIL_MEMORY(error);
    free(keys);
    return status;
}

static void offer(tex_import *import, tex_value gradient) {
    char text[TEX_IMPORT_NAME_LENGTH + 1];
    tex_descriptor_text(tex_descriptor_get(gradient, "Nm  "), text, sizeof text);
    /* Photoshop's own gradients are named "$$$/key=English name". */
    const char *name = text[0] == '$' && strchr(text, '=') ? strchr(text, '=') + 1 : text;
    tex_import_offer(import, gradient.type, name, strlen(name));
}

static tex_status survey(tex_import *import, tex_error *error) {
    const uint8_t *bytes = (const uint8_t *)import->text;
    if (import->size < HEADER_BYTES)
        return TEX_FAIL_CUT_OFF(error);
    if (tex_be16(bytes + 4) != VERSION)
        return TEX_FAIL(error, TEX_ERROR_UNSUPPORTED,
                        "is a version %d gradient file, and texkit reads version 5; save it again "
                        "from Photoshop 6 or later",
                        tex_be16(bytes + 4));
    const tex_value root = tex_descriptor_open(bytes + HEADER_BYTES, import->size - HEADER_BYTES);
    if (!root.type)
        return TEX_FAIL(error, TEX_ERROR_FORMAT,
                        "the file is cut off or damaged; copy or export it again");
    tex_value item;
    for (size_t left = tex_descriptor_items(tex_descriptor_get(root, "GrdL"), &item); left > 0;
         left--, item = tex_descriptor_next(item))
        offer(import, tex_descriptor_get(item, "Grad"));
    return TEX_OK;
}

static bool recognises(const tex_import *import) {
    return import->size >= 4 && memcmp(import->text, "8BGR", 4) == 0;
}

const tex_importer tex_photoshop_importer = {recognises, survey, build};
