/* The body of every fuzz target for a ramp's source. */
#ifndef TEST_FUZZ_RAMP_SOURCE_H
#define TEST_FUZZ_RAMP_SOURCE_H

#include "core/text.h"
#include "fuzz/fuzz.h"

#include <tex/ramp.h>

#include <stdlib.h>
#include <string.h>

/* Whatever was read must give colours, and a preset that reads back as itself. */
static inline void check_ramp(const tex_ramp *ramp) {
    for (int i = 0; i <= 16; i++) {
        const tex_color color = tex_ramp_evaluate(ramp, 0, i / 16.0);
        if (!(color.components[i % 3] >= 0 && color.alpha >= 0 && color.alpha <= 1))
            abort();
    }
    char *json = NULL;
    char *again = NULL;
    tex_ramp *copy = NULL;
    if (tex_ramp_to_json(&json, ramp, NULL) != TEX_OK ||
        tex_ramp_decode(&copy, json, strlen(json), NULL, NULL, NULL, NULL) != TEX_OK ||
        tex_ramp_to_json(&again, copy, NULL) != TEX_OK || strcmp(json, again) != 0)
        abort();
    tex_ramp_free(copy);
    free(json);
    free(again);
}

/* `signature` goes before the data, so that mutations stay within one format. */
static inline int fuzz_ramp_source(const char *signature, const uint8_t *data, size_t size) {
    tex_buffer file = {0};
    tex_buffer_print(&file, "%s", signature);
    tex_buffer_append(&file, data, size);
    tex_ramp_load_params params = tex_ramp_load_defaults();
    for (int pass = 0; pass < 2; pass++, params.pick[0] = '1') {
        tex_ramp *ramp = NULL;
        tex_error error;
        if (tex_ramp_decode(&ramp, file.data, file.size, NULL, &params, NULL, &error) == TEX_OK)
            check_ramp(ramp);
        tex_ramp_free(ramp);
    }
    tex_buffer_free(&file);
    return 0;
}

#endif
