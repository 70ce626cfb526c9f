/* Colour profiles. A reader hands the file's to its stream, where it waits until the image's role
 * is known, since normals and data are never converted. */
#ifndef TEX_IO_PROFILE_H
#define TEX_IO_PROFILE_H

#include "core/stream.h"

/* The largest that is read; printers' reach a few megabytes. */
enum { TEX_MOST_PROFILE_BYTES = 16 << 20 };

typedef struct tex_profile tex_profile;

/* Both set stream->profile and stream->file.has_profile, unless the colours are sRGB already or the
 * context ignores profiles. A damaged profile is a warning. */
tex_status tex_take_icc(tex_stream *stream, const uint8_t *bytes, size_t size, tex_error *error);
/* The code points of ITU-T H.273, which stand for a profile in PNG, HEIC and AVIF. */
tex_status tex_take_cicp(tex_stream *stream, uint32_t primaries, uint32_t transfer,
                         tex_error *error);

/* Brings colour to sRGB, or floats to its linear light, by the profile that waits, if any. Anything
 * else stays as stored. Either way, the profile waits no more. */
tex_status tex_stream_use_profile(tex_stream *stream, bool is_color, tex_error *error);

/* Whether the profile that waits is one of inks. If so, tex_stream_use_profile takes four channels
 * of them, inverted as in JPEG, and gives RGB. */
bool tex_profile_is_cmyk(const tex_stream *stream);

#endif
