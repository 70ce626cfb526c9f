#include "blocks/bc7/encode.h"
#include "core/cpu.h"

#if TEX_HAS_AVX2
#define LANES 8
#define ENCODER tex_bc7_encode_avx2
#include "blocks/bc7/search.h"
#elif TEX_HAS_NEON
#define LANES 4
#define ENCODER tex_bc7_encode_neon
#include "blocks/bc7/search.h"
#endif
