/* Each line is KEY=VALUE for `mask` or `channels`. What parses must read back, and make a mask. */
#include "fuzz.h"

#include <tex/channels.h>
#include <tex/mask.h>

#include <stdlib.h>
#include <string.h>

static void set(const tex_param_table *table, void *values, void *copy, const char *key,
                const char *value) {
    if (tex_params_set(table, values, key, value, NULL) != TEX_OK)
        return;
    char text[TEX_TEXT_SIZE];
    const tex_param *param = tex_params_find(table, key);
    tex_param_format(param, values, text);
    tex_params_reset(table, copy);
    const bool may_be_cut = strlen(text) == TEX_TEXT_SIZE - 1;
    if (!may_be_cut && tex_params_set(table, copy, key, text, NULL) != TEX_OK)
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = strndup((const char *)data, size);
    tex_mask_params masks[2] = {tex_mask_defaults()};
    tex_channels_params channels[2] = {tex_channels_defaults()};
    for (char *rest = text; rest;) {
        char *value = strsep(&rest, "\n");
        const char *key = strsep(&value, "=");
        if (value) {
            set(tex_mask_table(), &masks[0], &masks[1], key, value);
            set(tex_channels_table(), &channels[0], &channels[1], key, value);
        }
    }
    free(text);

    /* Paths are parsed, but never opened. */
    masks[0].normal[0] = masks[0].height_map[0] = '\0';
    uint8_t pixels[4 * 3 * 3] = {255, 0, 0, 0, 200, 0, 9, 9, 9, 255, 255, 255};
    tex_image mask;
    if (tex_mask_from_albedo(&mask, &(tex_image){{4, 3, 3, TEX_SAMPLE_U8}, .pixels = pixels}, masks,
                             NULL) != TEX_OK)
        abort();
    tex_image_free(&mask);
    return 0;
}
