/* Image files in a test's folder. */
#ifndef TEST_CLI_IMAGES_H
#define TEST_CLI_IMAGES_H

#include "support/support.h"

#include <tex/file.h>

static inline void save(const tex_image *image, const char *path) {
    ASSERT_OK(tex_image_save(image, path, NULL, &last_error));
}

static inline void save_pixels(const char *path, tex_shape shape, const void *pixels) {
    save(&(tex_image){shape, .pixels = (void *)pixels}, path);
}

/* The caller frees the image. */
static inline tex_image load(const char *path) {
    tex_image image;
    ASSERT_OK(tex_image_load(&image, path, &last_error));
    return image;
}

#endif
