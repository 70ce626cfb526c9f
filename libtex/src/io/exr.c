/* Reading OpenEXR. The library decodes the pixels. The headers are read here first, after "OpenEXR
 * File Layout", since the library allocates whatever they ask for. */
#include "io/format.h"

#if TEX_HAS_OPENEXR

#include "io/exr_chunks.h"
#include "io/exr_library.h"

#include <math.h>
#include <string.h>

enum { FLAGS_AT = 4, FIRST_HEADER_AT = 8, TILED = 0x200, DEEP = 0x800, MULTIPART = 0x1000 };
enum { NAME_SIZE = 256, MOST_CHANNELS = 1024, MOST_PARTS = 1024, HALF = 1 };
/* After a channel's name. */
enum { X_SAMPLING_AT = 8, Y_SAMPLING_AT = 12, CHANNEL_BYTES = 16 };
/* The bytes in which a chunk says where it belongs. */
enum { LINE_PLACE = 4, TILE_PLACE = 16 };
/* Both windows and the compression, for which the library has defaults of its own. */
enum { REQUIRED_ATTRIBUTES = 7 };
enum { WINDOW_BYTES = 16, LARGEST_SPARE_TILE_SIDE = 2048 };

/* That a display window may add for nothing: a picture of 8192 by 4096. */
enum { MOST_EMPTY_PIXELS = 1 << 25 };

static const float LARGEST_HALF = 65504;

typedef struct exr_part {
    uint8_t data_window[WINDOW_BYTES];
    uint8_t display_window[WINDOW_BYTES];
    uint8_t tile_sides[8];
    uint8_t compression;
    uint32_t found; /* a bit for each attribute that is kept */
    char type[16];
    uint64_t channels_at;
    uint32_t channels_size;
} exr_part;

typedef struct exr_source {
    const tex_stream *stream;
    tex_reader *reader;
    uint64_t file_size;
    uint64_t at; /* while the headers are read */
    tex_shape shape;
    char names[TEX_MAX_CHANNELS][NAME_SIZE];
    int64_t corner[2]; /* of the data window, in the display window */
    float *row;        /* of the data window, unless the two are the same */
    tex_exr_chunks chunks;
    tex_exr_library *library;
    bool any_not_finite;
} exr_source;

static tex_status read_on(exr_source *source, void *bytes, size_t size, tex_error *error) {
    source->at += size;
    return tex_exr_read_at(source->reader, source->at - size, bytes, size, error);
}

static tex_status read_name(exr_source *source, char name[NAME_SIZE], tex_error *error) {
    size_t size = 0;
    TEX_TRY(tex_reader_read_at(source->reader, source->at, name, NAME_SIZE, &size, error));
    const char *end = memchr(name, '\0', size);
    if (!end && size < NAME_SIZE)
        return TEX_FAIL_CUT_OFF(error);
    if (!end)
        return TEX_FAIL_DAMAGED(error, "a name in its header has no end");
    source->at += (uint64_t)(end - name) + 1;
    return TEX_OK;
}

static tex_status keep_attribute(exr_part *part, exr_source *source, const char *name,
                                 uint32_t size, tex_error *error) {
    const struct {
        const char *name;
        void *value;
        size_t room;
    } kept[] = {
        {"dataWindow", part->data_window, WINDOW_BYTES},
        {"displayWindow", part->display_window, WINDOW_BYTES},
        {"compression", &part->compression, 1},
        {"tiles", part->tile_sides, sizeof part->tile_sides},
        {"type", part->type, sizeof part->type - 1},
    };
    if (strcmp(name, "channels") == 0) {
        /* The library would merge the two. */
        if (part->channels_at)
            return TEX_FAIL_DAMAGED(error, "it has two lists of channels");
        part->channels_at = source->at;
        part->channels_size = size;
    }
    for (size_t i = 0; i < TEX_COUNT_OF(kept); i++) {
        if (strcmp(name, kept[i].name) != 0)
            continue;
        part->found |= 1U << i;
        return tex_exr_read_at(source->reader, source->at, kept[i].value,
                               TEX_MIN(size, kept[i].room), error);
    }
    return TEX_OK;
}

/* The library reads a value by its type, whatever size is claimed for it. Where the two differ, it
 * would go on to read another header than the one that is checked here. */
static bool size_fits_type(const char *name, const char *type, uint32_t size) {
    static const struct {
        const char *type;
        uint32_t size;
    } sizes[] = {
        {"box2i", 16},      {"box2f", 16},    {"chromaticities", 32},
        {"compression", 1}, {"double", 8},    {"deepImageState", 1},
        {"envmap", 1},      {"float", 4},     {"int", 4},
        {"keycode", 28},    {"lineOrder", 1}, {"m33f", 36},
        {"m33d", 72},       {"m44f", 64},     {"m44d", 128},
        {"rational", 8},    {"tiledesc", 9},  {"timecode", 8},
        {"v2i", 8},         {"v2f", 8},       {"v2d", 16},
        {"v3i", 12},        {"v3f", 12},      {"v3d", 24},
    };
    for (size_t i = 0; i < TEX_COUNT_OF(sizes); i++) {
        if (strcmp(type, sizes[i].type) == 0)
            return size == sizes[i].size;
    }
    if (strcmp(type, "chlist") == 0) /* it ends itself, and only this one is followed there */
        return strcmp(name, "channels") == 0;
    return strcmp(type, "floatvector") != 0 || size % 4 == 0;
}

/* An empty header ends those of a file with several parts. */
static tex_status read_part(exr_part *part, bool *is_empty, exr_source *source, tex_error *error) {
    *part = (exr_part){0};
    for (*is_empty = true;; *is_empty = false) {
        char name[NAME_SIZE];
        char type[NAME_SIZE];
        uint8_t size[4];
        TEX_TRY(read_name(source, name, error));
        if (!name[0])
            return TEX_OK;
        TEX_TRY(read_name(source, type, error));
        TEX_TRY(read_on(source, size, sizeof size, error));
        if (tex_le32(size) > source->file_size - source->at)
            return TEX_FAIL_CUT_OFF(error);
        if (!size_fits_type(name, type, tex_le32(size)))
            return TEX_FAIL_DAMAGED(error, "%s has the wrong size", name);
        TEX_TRY(keep_attribute(part, source, name, tex_le32(size), error));
        source->at += tex_le32(size);
    }
}

static uint64_t window_side(const uint8_t *window, size_t axis) {
    const int64_t least = (int32_t)tex_le32(window + 4 * axis);
    const int64_t most = (int32_t)tex_le32(window + 4 * (axis + 2));
    return most < least ? 0 : (uint64_t)(most - least + 1);
}

static tex_status check_part(const exr_part *part, tex_error *error) {
    if (strncmp(part->type, "deep", strlen("deep")) == 0)
        return TEX_FAIL_UNSUPPORTED(error, "a flat one", "a deep OpenEXR image");
    TEX_TRY(tex_check_size(window_side(part->data_window, 0), window_side(part->data_window, 1),
                           error));
    for (size_t axis = 0; axis < 2; axis++) {
        const uint32_t side = tex_le32(part->tile_sides + 4 * axis);
        if (side > TEX_MAX(2 * window_side(part->data_window, axis), LARGEST_SPARE_TILE_SIDE))
            return TEX_FAIL_DAMAGED(error, "tiles of %u pixels a side", side);
    }
    return TEX_OK;
}

/* The library would not notice a cut in the mip levels or parts that are not read. The table of
 * chunks runs up to the first of them, and the last must end within the file. */
static tex_status check_last_chunk(exr_source *source, uint32_t flags, const bool *tiled,
                                   tex_error *error) {
    uint64_t first = UINT64_MAX;
    uint64_t last = 0;
    uint8_t bytes[8];
    source->chunks.table_at = source->at;
    for (; source->at < first; source->chunks.table_size++) {
        TEX_TRY(read_on(source, bytes, 8, error));
        if (tex_le64(bytes) < source->at || tex_le64(bytes) >= source->file_size)
            return TEX_FAIL_CUT_OFF(error);
        first = TEX_MIN(first, tex_le64(bytes));
        last = TEX_MAX(last, tex_le64(bytes));
    }
    source->at = last;
    bool is_tile = flags & MULTIPART ? tiled[0] : flags & TILED;
    source->chunks.head_bytes = (flags & MULTIPART ? 4U : 0) + (is_tile ? TILE_PLACE : LINE_PLACE);
    if (flags & MULTIPART) {
        TEX_TRY(read_on(source, bytes, 4, error));
        is_tile = tiled[tex_le32(bytes) % MOST_PARTS];
    }
    source->at += is_tile ? TILE_PLACE : LINE_PLACE;
    TEX_TRY(read_on(source, bytes, 4, error));
    return tex_le32(bytes) <= source->file_size - source->at ? TEX_OK : TEX_FAIL_CUT_OFF(error);
}

static tex_status read_headers(exr_part *first, exr_source *source, tex_error *error) {
    uint8_t start[FIRST_HEADER_AT];
    TEX_TRY(read_on(source, start, sizeof start, error));
    const uint32_t flags = tex_le32(start + FLAGS_AT);
    if (flags & DEEP)
        return TEX_FAIL_UNSUPPORTED(error, "a flat one", "a deep OpenEXR image");
    bool tiled[MOST_PARTS] = {0};
    uint32_t parts = 0;
    for (bool is_empty = false; parts == 0 || flags & MULTIPART; parts++) {
        exr_part part;
        TEX_TRY(read_part(&part, &is_empty, source, error));
        if (is_empty && parts > 0)
            break;
        if (parts == MOST_PARTS)
            return TEX_FAIL(error, TEX_ERROR_LIMIT, "has more than %d parts; export one of them",
                            MOST_PARTS);
        if (!part.channels_at || (part.found & REQUIRED_ATTRIBUTES) != REQUIRED_ATTRIBUTES)
            return TEX_FAIL_DAMAGED(error, "it lacks its channels, windows or compression");
        TEX_TRY(check_part(&part, error));
        tiled[parts] = strcmp(part.type, "tiledimage") == 0;
        if (parts == 0)
            *first = part;
    }
    TEX_TRY(check_last_chunk(source, flags, tiled, error));
    if (parts > 1)
        tex_notify(&source->stream->context, TEX_WARNING,
                   "%s: only the first of its %u parts is read; export the others apart",
                   source->stream->name, parts);
    return TEX_OK;
}

typedef struct exr_channel {
    char name[NAME_SIZE];
    size_t layer_length; /* up to and with the last dot */
    uint32_t bits;
} exr_channel;

typedef struct channel_list {
    size_t count;
    exr_channel items[MOST_CHANNELS];
} channel_list;

static tex_status read_channels(channel_list *list, exr_source *source, const exr_part *part,
                                tex_error *error) {
    source->at = part->channels_at;
    for (;; list->count++) {
        if (list->count == MOST_CHANNELS)
            return TEX_FAIL(error, TEX_ERROR_LIMIT, "has %d channels or more; export one layer",
                            MOST_CHANNELS);
        exr_channel *channel = &list->items[list->count];
        TEX_TRY(read_name(source, channel->name, error));
        if (!channel->name[0])
            break;
        uint8_t fields[CHANNEL_BYTES];
        TEX_TRY(read_on(source, fields, sizeof fields, error));
        if (tex_le32(fields + X_SAMPLING_AT) != 1 || tex_le32(fields + Y_SAMPLING_AT) != 1)
            return TEX_FAIL_UNSUPPORTED(error, "RGB", "an OpenEXR image with subsampled colour");
        const char *dot = strrchr(channel->name, '.');
        channel->layer_length = dot ? (size_t)(dot - channel->name) + 1 : 0;
        channel->bits = tex_le32(fields) == HALF ? 16 : 32;
        source->chunks.pixel_bytes += channel->bits / 8;
    }
    if (list->count == 0 || source->at != part->channels_at + part->channels_size)
        return TEX_FAIL_DAMAGED(error, "its list of channels is broken");
    return TEX_OK;
}

/* The channel with that letter in the layer of `sibling`, or NULL. */
static const exr_channel *find_channel(const channel_list *list, const exr_channel *sibling,
                                       char letter) {
    for (const exr_channel *other = list->items; other < list->items + list->count; other++) {
        if (other->layer_length == sibling->layer_length &&
            memcmp(other->name, sibling->name, other->layer_length) == 0 &&
            tex_same_word(other->name + other->layer_length, (const char[]){letter, '\0'}))
            return other;
    }
    return NULL;
}

/* How likely a channel is to begin the picture. Blender names its render's layer Combined. */
static int rank_channel(const exr_channel *channel) {
    const char *own = channel->name + channel->layer_length;
    const int layer = channel->layer_length == 0 ? 2 : strstr(channel->name, "Combined.") != NULL;
    const int letter = tex_same_word(own, "R")   ? 4
                       : tex_same_word(own, "X") ? 3
                       : tex_same_word(own, "Y") ? 2
                                                 : !tex_same_word(own, "A");
    return 3 * letter + layer;
}

/* RGB or XYZ, where a missing third is zero; else one channel as grey; and the layer's alpha. */
static void choose_channels(exr_source *source, tex_stream *stream, const channel_list *list) {
    const exr_channel *chosen[TEX_MAX_CHANNELS] = {list->items};
    for (size_t i = 1; i < list->count; i++) {
        if (rank_channel(&list->items[i]) > rank_channel(chosen[0]))
            chosen[0] = &list->items[i];
    }
    const char *letters = chosen[0] == find_channel(list, chosen[0], 'R')   ? "GB"
                          : chosen[0] == find_channel(list, chosen[0], 'X') ? "YZ"
                                                                            : "";
    uint32_t count = 1;
    if (letters[0] && find_channel(list, chosen[0], letters[0])) {
        chosen[count++] = find_channel(list, chosen[0], letters[0]);
        chosen[count++] = find_channel(list, chosen[0], letters[1]);
    }
    const exr_channel *alpha = find_channel(list, chosen[0], 'A');
    if (alpha && alpha != chosen[0])
        chosen[count++] = alpha;
    uint32_t found = 0;
    for (uint32_t c = 0; c < count; c++) {
        tex_format_text(source->names[c], NAME_SIZE, "%s", chosen[c] ? chosen[c]->name : "(none)");
        found += chosen[c] != NULL;
    }
    source->shape.channels = count;
    stream->file.stored_bits = chosen[0]->bits;
    if (found < list->count)
        tex_notify(&stream->context, TEX_WARNING,
                   "%s: only %u of its %zu channels are read, from \"%s\" on; export the others "
                   "apart",
                   stream->name, found, list->count, chosen[0]->name);
}

static tex_status read_rows(exr_source *source, float *values, uint32_t first, uint32_t count,
                            tex_error *error) {
    const char *const names[] = {source->names[0], source->names[1], source->names[2],
                                 source->names[3]};
    TEX_TRY(tex_exr_check_chunks(&source->chunks, first + count, error));
    return tex_exr_library_read(source->library, values, first, count, names,
                                source->shape.channels, error);
}

/* The picture is the display window. Where the data does not reach, it is clear black. */
static tex_status read_displayed(exr_source *source, const tex_strip *strip, tex_error *error) {
    const int64_t channels = source->shape.channels;
    const int64_t left = TEX_MAX(source->corner[0], 0);
    const int64_t right =
        TEX_MIN(source->corner[0] + source->chunks.width, (int64_t)source->shape.width);
    memset(strip->output, 0, strip->result_size);
    for (int64_t y = 0; y < strip->rows && left < right; y++) {
        const int64_t row = strip->first_row + y - source->corner[1];
        if (row < 0 || row >= source->chunks.height)
            continue;
        TEX_TRY(read_rows(source, source->row, (uint32_t)row, 1, error));
        memcpy((float *)strip->output + (y * source->shape.width + left) * channels,
               source->row + (left - source->corner[0]) * channels,
               (size_t)((right - left) * channels) * sizeof(float));
    }
    return TEX_OK;
}

static tex_status run_reading(void *state, tex_strip *strip, tex_error *error) {
    exr_source *source = state;
    const tex_stream *stream = source->stream;
    float *values = strip->output;
    const tex_status status = source->row
                                  ? read_displayed(source, strip, error)
                                  : read_rows(source, values, strip->first_row, strip->rows, error);
    TEX_TRY(tex_at(stream->name, status, error));
    /* A sun that overflowed a half is still the brightest thing in its sky. */
    for (size_t i = 0; i < strip->result_size / sizeof *values; i++) {
        if (!isfinite(values[i])) {
            values[i] = values[i] > 0 ? LARGEST_HALF : 0;
            source->any_not_finite = true;
        }
    }
    if (strip->first_row + strip->rows == source->shape.height && source->any_not_finite)
        tex_notify(&stream->context, TEX_WARNING,
                   "%s: some values are NaN or infinite, and are read as 0 or 65504; fill them in",
                   stream->name);
    return TEX_OK;
}

/* The first row is checked at once, so that a false window is refused before it costs memory. */
static tex_status plan_chunks(exr_source *source, const exr_part *part, tex_error *error) {
    tex_exr_chunks *chunks = &source->chunks;
    chunks->reader = source->reader;
    chunks->compression = part->compression;
    chunks->width = (uint32_t)window_side(part->data_window, 0);
    chunks->height = (uint32_t)window_side(part->data_window, 1);
    if (chunks->head_bytes >= TILE_PLACE) {
        chunks->chunk_width = tex_le32(part->tile_sides);
        chunks->chunk_height = tex_le32(part->tile_sides + 4);
    }
    TEX_TRY(tex_exr_plan_chunks(chunks, error));
    return tex_exr_check_chunks(chunks, 1, error);
}

static tex_status place_data(exr_source *source, tex_stream *stream, const exr_part *part,
                             tex_error *error) {
    const uint64_t width = window_side(part->display_window, 0);
    const uint64_t height = window_side(part->display_window, 1);
    TEX_TRY(tex_check_size(width, height, error));
    if (width * height >
        4 * (uint64_t)source->chunks.width * source->chunks.height + MOST_EMPTY_PIXELS)
        return TEX_FAIL(error, TEX_ERROR_LIMIT,
                        "its display window is past the limit for so few pixels; crop it");
    source->shape = (tex_shape){(uint32_t)width, (uint32_t)height, 1, TEX_SAMPLE_F32};
    if (memcmp(part->data_window, part->display_window, WINDOW_BYTES) == 0)
        return TEX_OK;
    for (size_t axis = 0; axis < 2; axis++)
        source->corner[axis] = (int64_t)(int32_t)tex_le32(part->data_window + 4 * axis) -
                               (int32_t)tex_le32(part->display_window + 4 * axis);
    source->row =
        tex_stream_allocate(stream, sizeof(float[TEX_MAX_CHANNELS]) * source->chunks.width, NULL);
    return source->row ? TEX_OK : TEX_FAIL_MEMORY(error);
}

static void release(void *source) {
    tex_exr_library_close(((exr_source *)source)->library);
}

tex_status tex_exr_open(tex_stream *stream, tex_reader *reader, tex_error *error) {
    exr_source *source = tex_stream_allocate(stream, sizeof *source, release);
    channel_list *channels = tex_stream_allocate(stream, sizeof *channels, NULL);
    tex_inflater *inflater = tex_stream_allocate(stream, tex_inflater_bytes(), NULL);
    if (!source || !channels || !inflater)
        return TEX_FAIL_MEMORY(error);
    source->chunks.inflater = inflater;
    source->stream = stream;
    source->reader = reader;
    exr_part part = {0};
    TEX_TRY(tex_reader_allow_seeking(reader, &source->file_size, error));
    TEX_TRY(read_headers(&part, source, error));
    TEX_TRY(read_channels(channels, source, &part, error));
    TEX_TRY(plan_chunks(source, &part, error));
    TEX_TRY(place_data(source, stream, &part, error));
    choose_channels(source, stream, channels);
    TEX_TRY(
        tex_exr_library_open(&source->library, (tex_exr_input){tex_exr_read_at, reader}, error));
    stream->meaning.encoding = TEX_ENCODING_LINEAR;
    stream->meaning.alpha = TEX_ALPHA_PREMULTIPLIED;
    const tex_stage stage = {run_reading, source, source->shape, .ordered = true};
    return tex_stream_add(stream, stage, error);
}

#endif
