#include "io/reader.h"

#include "core/path.h"

#include <errno.h>
#include <math.h>
#include <string.h>

enum { BLOCK_BYTES = 1 << 16 };

tex_status tex_reader_open(tex_reader *reader, const char *path, tex_error *error) {
    *reader = tex_reader_of("", 0);
    return tex_input_open(&reader->file, path, error);
}

tex_reader tex_reader_of(const void *bytes, size_t size) {
    return (tex_reader){.held = size ? bytes : "", .held_size = size};
}

void tex_reader_close(tex_reader *reader) {
    tex_input_close(reader->file);
    tex_buffer_free(&reader->storage);
    *reader = (tex_reader){0};
}

/* All zero once every byte is in memory. */
static tex_file_status status_of(const tex_reader *reader) {
    return reader->file ? tex_open_file_status(reader->file) : (tex_file_status){0};
}

static tex_status read_file(FILE *file, void *bytes, size_t wanted, size_t *size,
                            tex_error *error) {
    *size = fread(bytes, 1, wanted, file);
    if (*size < wanted && ferror(file))
        return TEX_FAIL(error, TEX_ERROR_IO, "cannot read: %s", strerror(errno));
    return TEX_OK;
}

static tex_status read_on(tex_reader *reader, void *bytes, size_t wanted, size_t *size,
                          tex_error *error) {
    TEX_TRY(read_file(reader->file, bytes, wanted, size, error));
    if (*size < wanted) {
        tex_input_close(reader->file);
        reader->file = NULL;
    }
    return TEX_OK;
}

/* Reads until `wanted` unconsumed bytes are in memory, or the file ends. */
static tex_status hold(tex_reader *reader, size_t wanted, tex_error *error) {
    tex_buffer *storage = &reader->storage;
    storage->size = reader->held_size - reader->position;
    if (storage->size > 0)
        memmove(storage->data, reader->held + reader->position, storage->size);
    tex_status status = TEX_OK;
    while (status == TEX_OK && reader->file && storage->size < wanted) {
        const size_t step = TEX_MIN(wanted - storage->size, TEX_MAX(storage->size, BLOCK_BYTES));
        void *room = tex_buffer_extend(storage, step);
        if (!room)
            return TEX_FAIL_MEMORY(error);
        size_t size = 0;
        status = read_on(reader, room, step, &size, error);
        storage->size -= step - size;
    }
    reader->held = (const uint8_t *)storage->data;
    reader->held_size = storage->size;
    reader->position = 0;
    return status;
}

tex_status tex_reader_peek(tex_reader *reader, size_t wanted, const uint8_t **bytes, size_t *size,
                           tex_error *error) {
    if (reader->file && reader->held_size - reader->position < wanted)
        TEX_TRY(hold(reader, wanted, error));
    *bytes = reader->held + reader->position;
    *size = TEX_MIN(wanted, reader->held_size - reader->position);
    return TEX_OK;
}

tex_status tex_reader_peek_rest(tex_reader *reader, size_t limit, const uint8_t **bytes,
                                size_t *size, tex_error *error) {
    const tex_file_status file = status_of(reader);
    if (file.kind == TEX_FILE_SPECIAL)
        limit = TEX_MIN(limit, TEX_MAX_PIPE_BYTES);
    if (file.size <= limit)
        TEX_TRY(tex_reader_peek(reader, limit + 1, bytes, size, error));
    if (file.size > limit || *size > limit)
        return TEX_FAIL(error, TEX_ERROR_LIMIT,
                        "is larger than the limit of %zu MiB for %s; save it to a file again",
                        limit >> 20, file.kind == TEX_FILE_SPECIAL ? "a pipe" : "its pixels");
    return TEX_OK;
}

tex_status tex_reader_take(tex_reader *reader, size_t size, const uint8_t **bytes,
                           tex_error *error) {
    size_t found = 0;
    if (size > TEX_MAX_PIPE_BYTES) {
        const tex_file_status file = status_of(reader);
        if (file.kind == TEX_FILE_REGULAR && size > file.size)
            return TEX_FAIL_CUT_OFF(error);
        if (file.kind == TEX_FILE_SPECIAL)
            TEX_TRY(tex_reader_peek_rest(reader, size, bytes, &found, error));
    }
    TEX_TRY(tex_reader_peek(reader, size, bytes, &found, error));
    reader->position += found;
    return found == size ? TEX_OK : TEX_FAIL_CUT_OFF(error);
}

tex_status tex_reader_read_some(tex_reader *reader, void *bytes, size_t wanted, size_t *size,
                                tex_error *error) {
    *size = TEX_MIN(wanted, reader->held_size - reader->position);
    if (*size > 0)
        memcpy(bytes, reader->held + reader->position, *size);
    reader->position += *size;
    if (*size == wanted || !reader->file)
        return TEX_OK;
    size_t more = 0;
    TEX_TRY(read_on(reader, (uint8_t *)bytes + *size, wanted - *size, &more, error));
    *size += more;
    return TEX_OK;
}

tex_status tex_reader_read(tex_reader *reader, void *bytes, size_t size, tex_error *error) {
    size_t found = 0;
    TEX_TRY(tex_reader_read_some(reader, bytes, size, &found, error));
    return found == size ? TEX_OK : TEX_FAIL_CUT_OFF(error);
}

tex_status tex_reader_skip(tex_reader *reader, uint64_t size, tex_error *error) {
    while (size > 0) {
        const size_t step = (size_t)TEX_MIN(size, (uint64_t)BLOCK_BYTES);
        const uint8_t *bytes = NULL;
        TEX_TRY(tex_reader_take(reader, step, &bytes, error));
        size -= step;
    }
    return TEX_OK;
}

tex_status tex_reader_allow_seeking(tex_reader *reader, uint64_t *size, tex_error *error) {
    const tex_file_status status = status_of(reader);
    if (status.kind == TEX_FILE_REGULAR) {
        reader->origin = tex_ftell(reader->file) - reader->held_size;
        *size = status.size - reader->origin;
        return TEX_OK;
    }
    const uint8_t *bytes = NULL;
    size_t held = 0;
    TEX_TRY(tex_reader_peek_rest(reader, SIZE_MAX - 1, &bytes, &held, error));
    *size = held;
    return TEX_OK;
}

tex_status tex_reader_read_at(tex_reader *reader, uint64_t offset, void *bytes, size_t wanted,
                              size_t *size, tex_error *error) {
    if (!reader->file) {
        reader->position = (size_t)TEX_MIN(offset, reader->held_size);
        return tex_reader_read_some(reader, bytes, wanted, size, error);
    }
    *size = 0;
    if (offset > INT64_MAX - reader->origin ||
        tex_fseek(reader->file, reader->origin + offset) != 0)
        return TEX_OK;
    return read_file(reader->file, bytes, wanted, size, error);
}

float tex_half_value(uint16_t half) {
    const int exponent = half >> 10 & 31, fraction = half & 1023;
    float size = ldexpf((float)(exponent ? fraction + 1024 : 2 * fraction), exponent - 25);
    if (exponent == 31)
        size = fraction ? NAN : INFINITY;
    return half >> 15 ? -size : size;
}

tex_status tex_fail_damaged(tex_error *error, const char *cause, ...) {
    char text[TEX_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, cause);
    tex_vformat(text, sizeof text, cause, arguments);
    va_end(arguments);
    return tex_fail(error, TEX_ERROR_FORMAT, "the file is damaged (%s); copy or export it again",
                    text);
}
