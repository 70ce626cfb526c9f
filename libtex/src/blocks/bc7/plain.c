#define LANES 1
#define ENCODER tex_bc7_encode_plain
#include "blocks/bc7/search.h"
