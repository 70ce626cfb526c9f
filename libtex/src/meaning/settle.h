/* Saying what tex_stream_settle decided. */
#ifndef TEX_MEANING_SETTLE_H
#define TEX_MEANING_SETTLE_H

#include "core/stream.h"

/* The flags by which a command is told of its input. */
typedef struct tex_input_flags {
    const char *role, *layout, *green;
} tex_input_flags;

/* One note for each part of the stream's meaning that has been decided since it was `before`, with
 * the flag that overrules it. A part whose flag is NULL is passed over. */
void tex_tell_decisions(const tex_stream *stream, tex_meaning before, tex_input_flags flags);

#endif
