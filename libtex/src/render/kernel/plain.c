/* The kernels for any processor. */
#define LANES 1
#include "render/kernel/lighting.h"

const tex_kernel tex_plain_kernel = {trace_span, light_span, resolve_span};
