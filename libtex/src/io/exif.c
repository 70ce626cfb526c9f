/* The one Exif tag that users need to hear about. */
#include "io/format.h"

#include <string.h>

enum { HEADER_BYTES = 8, ENTRY_BYTES = 12, ENTRY_VALUE_AT = 8, ORIENTATION_TAG = 0x112 };

void tex_note_orientation(const tex_stream *stream, uint32_t orientation) {
    static const char *const changes[] = {
        [2] = "mirrored left to right", [3] = "rotated 180 degrees",
        [4] = "mirrored top to bottom", [5] = "mirrored and rotated 90 degrees",
        [6] = "rotated 90 degrees",     [7] = "mirrored and rotated 270 degrees",
        [8] = "rotated 270 degrees",
    };
    if (orientation < TEX_COUNT_OF(changes) && changes[orientation])
        tex_notify(&stream->context, TEX_WARNING,
                   "%s: its Exif orientation asks to be shown %s, but engines differ, so the "
                   "stored order is used; to turn the pixels, save it again from an image editor",
                   stream->name, changes[orientation]);
}

void tex_note_exif(const tex_stream *stream, const uint8_t *exif, size_t size) {
    if (size < HEADER_BYTES)
        return;
    const bool little = memcmp(exif, "II", 2) == 0;
    uint16_t (*const read16)(const uint8_t *) = little ? tex_le16 : tex_be16;
    size_t at = little ? tex_le32(exif + 4) : tex_be32(exif + 4);
    if (at > size - 2)
        return;
    size_t entries = read16(exif + at);
    for (at += 2; entries > 0 && size - at >= ENTRY_BYTES; entries--, at += ENTRY_BYTES) {
        if (read16(exif + at) == ORIENTATION_TAG) {
            tex_note_orientation(stream, read16(exif + at + ENTRY_VALUE_AT));
            return;
        }
    }
}
