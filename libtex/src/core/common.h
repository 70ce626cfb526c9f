/* Small things that most files need. */
#ifndef TEX_CORE_COMMON_H
#define TEX_CORE_COMMON_H

#include <tex/context.h>
#include <tex/error.h>

#define TEX_PI 3.14159265358979323846
#define TEX_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define TEX_MIN(a, b) ((a) < (b) ? (a) : (b))
#define TEX_MAX(a, b) ((a) > (b) ? (a) : (b))
#define TEX_PRINTF(format_index) TEX_FORMATS(format_index, (format_index) + 1)
#define TEX_VPRINTF(format_index) TEX_FORMATS(format_index, 0)

/* Returns from the calling function when `call` fails. */
#define TEX_TRY(call)                                                                              \
    do {                                                                                           \
        const tex_status tried_ = (call);                                                          \
        if (tried_ != TEX_OK)                                                                      \
            return tried_;                                                                         \
    } while (0)

/* A comma expression, so that compilers and analysers can see that the result is `status`. */
#define TEX_FAIL(error, status, ...)                                                               \
    ((void)tex_fail(error, status, __VA_ARGS__), (tex_status)(status))
#define TEX_FAIL_MEMORY(error) TEX_FAIL(error, TEX_ERROR_MEMORY, "out of memory")

/* Puts "PLACE: " before the message. */
void tex_error_prefix(tex_error *error, const char *format, ...) TEX_PRINTF(2);

/* Passes `status` on, after naming the place if it is a failure. */
static inline tex_status tex_at(const char *place, tex_status status, tex_error *error) {
    if (status != TEX_OK)
        tex_error_prefix(error, "%s", place);
    return status;
}

void tex_notify(const tex_context *context, tex_severity severity, const char *format, ...)
    TEX_PRINTF(3);

/* NaN gives `low`. */
static inline float tex_clampf(float value, float low, float high) {
    const float raised = value > low ? value : low;
    return raised < high ? raised : high;
}

static inline double tex_clamp(double value, double low, double high) {
    const double raised = value > low ? value : low;
    return raised < high ? raised : high;
}

/* Eases 0..1 in and out, and clamps beyond. */
static inline float tex_smoothstepf(float share) {
    const float t = tex_clampf(share, 0, 1);
    return t * t * (3 - 2 * t);
}

static inline double tex_smoothstep(double share) {
    const double t = tex_clamp(share, 0, 1);
    return t * t * (3 - 2 * t);
}

#endif
