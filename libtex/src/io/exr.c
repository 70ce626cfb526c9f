#include "io/format.h"
#if TEX_HAS_OPENEXR
tex_status tex_exr_open(tex_stream *stream, tex_reader *reader, tex_error *error) {
    (void)stream, (void)reader;
    return TEX_FAIL_UNSUPPORTED(error, "float TIFF or 16-bit PNG", "an OpenEXR image");
}
#endif
