/* What the suites of ramps share. */
#ifndef TEST_RAMP_RAMPS_H
#define TEST_RAMP_RAMPS_H

#include "core/text.h"
#include "support/support.h"

#include <tex/ramp.h>

#include <math.h>

/* The notices of the latest load, a line each. */
static char notices[4096];

static inline void keep_notice(void *user, tex_severity severity, const char *message) {
    (void)user;
    (void)severity;
    tex_format_text(notices + strlen(notices), sizeof notices - strlen(notices), "%s\n", message);
}

static inline tex_status decode_bytes(tex_ramp **ramp, const void *bytes, size_t size,
                                      const char *pick) {
    tex_ramp_load_params params = tex_ramp_load_defaults();
    tex_format_text(params.pick, sizeof params.pick, "%s", pick);
    const tex_context context = {.notice = keep_notice};
    notices[0] = '\0';
    return tex_ramp_decode(ramp, bytes, size, "file", &params, &context, &last_error);
}

/* In these, ' stands for ". */
static inline tex_status decode_text(tex_ramp **ramp, const char *text, const char *pick) {
    char *copy = strdup(text);
    for (char *c = strchr(copy, '\''); c; c = strchr(c, '\''))
        *c = '"';
    const tex_status status = decode_bytes(ramp, copy, strlen(copy), pick);
    free(copy);
    return status;
}

static inline tex_ramp *ramp_of(const char *text) {
    tex_ramp *ramp = NULL;
    ASSERT_OK(decode_text(&ramp, text, ""));
    return ramp;
}

static inline void assert_refused(const char *text, const char *words) {
    tex_ramp *ramp = NULL;
    ASSERT_FAILS(decode_text(&ramp, text, ""), words);
    ck_assert_ptr_null(ramp);
}

static inline tex_image baked(const tex_ramp *ramp) {
    tex_image image;
    ASSERT_OK(tex_ramp_bake(&image, ramp, &last_error));
    return image;
}

/* `expected` is "T=R,G,B" or "T=R,G,B,A", of 255, any number of times. */
static inline void assert_colors(const tex_ramp *ramp, const char *expected, double tolerance) {
    double t = 0;
    while (tex_scan_number(&expected, &t)) {
        const tex_color color = tex_ramp_evaluate(ramp, 0, t);
        for (int c = 0; c < 4; c++) {
            double wanted = 255;
            if (tex_scan_word(&expected, c ? "," : "="))
                ck_assert(tex_scan_number(&expected, &wanted));
            const double found = 255 * (c < 3 ? color.components[c] : color.alpha);
            ck_assert_msg(fabs(found - wanted) <= tolerance, "at %g, channel %d is %g, not %g", t,
                          c, found, wanted);
        }
    }
    ck_assert_str_eq(expected, "");
}

typedef struct ramp_case {
    const char *source;
    const char *colors; /* as for assert_colors */
} ramp_case;

static inline void assert_case(const ramp_case *example, double tolerance) {
    tex_ramp *ramp = ramp_of(example->source);
    assert_colors(ramp, example->colors, tolerance);
    tex_ramp_free(ramp);
}

static inline size_t stop_count_of(const tex_ramp *ramp) {
    const tex_stop *stops = NULL;
    return tex_ramp_stops(ramp, 0, &stops);
}

#endif
