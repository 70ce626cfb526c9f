#ifndef TEX_IO_UPDATE_H
#define TEX_IO_UPDATE_H

#include "core/text.h"

/* Saves `bytes` unless the file already holds them: engines and build systems start work whenever
 * a modification time moves. Fails if the buffer has. */
tex_status tex_file_update(const char *path, const tex_buffer *bytes, tex_error *error);

#endif
