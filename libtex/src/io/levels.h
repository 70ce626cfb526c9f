/* A stream's picture with its mip levels. */
#ifndef TEX_IO_LEVELS_H
#define TEX_IO_LEVELS_H

#include "core/stream.h"
#include "pixel/mips.h"

/* Like tex_stream_snapshot, for every level. A DDS or KTX2 stream that nothing has been done to
 * yet, not even a snapshot, gives the levels that its file stores, which may stop short of 1x1.
 * Any other gives a full chain, built by `stream->meaning`. They last until the stream closes. */
tex_status tex_stream_mips(tex_stream *stream, const tex_mips **mips, tex_error *error);

#endif
