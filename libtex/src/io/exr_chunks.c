/* After "OpenEXR File Layout". The library counts for itself what PIZ, PXR24 and B44 give. */
#include "io/exr_chunks.h"

enum { NONE, RLE, ZIPS, ZIP, PIZ, PXR24, B44, B44A, DWAA, DWAB, COMPRESSION_COUNT };
enum { BLOCK_BYTES = 1 << 14, ZLIB_HEADER_BYTES = 2, DWA_BLOCK_SIDE = 8 };

/* The 64-bit counters that begin a DWA chunk. Each channel is stored in one of three ways. */
enum {
    DWA_VERSION,
    DWA_PLAIN_SIZE,
    DWA_PLAIN_STORED,
    DWA_RLE_SIZE = 7,
    DWA_DC_COUNT = 9,
    DWA_COUNTERS = 11
};

/* The library holds a row of chunks at once, up to three times over. */
#define MOST_BAND_BYTES ((uint64_t)512 << 20)

typedef struct exr_chunk {
    uint64_t at;
    uint64_t size;
    uint32_t width;
    uint32_t height;
} exr_chunk;

tex_status tex_exr_read_at(void *reader, uint64_t at, void *bytes, size_t size, tex_error *error) {
    size_t found = 0;
    TEX_TRY(tex_reader_read_at(reader, at, bytes, size, &found, error));
    return found == size ? TEX_OK : TEX_FAIL_CUT_OFF(error);
}

static uint32_t count_of(uint32_t length, uint32_t step) {
    return length / step + (length % step != 0);
}

tex_status tex_exr_plan_chunks(tex_exr_chunks *chunks, tex_error *error) {
    static const uint16_t rows[COMPRESSION_COUNT] = {1, 1, 1, 16, 32, 16, 32, 32, 32, 256};
    if (chunks->compression >= COMPRESSION_COUNT)
        return TEX_FAIL_DAMAGED(error, "its compression is unknown");
    const bool tiled = chunks->chunk_width > 0 && chunks->chunk_height > 0;
    if (!tiled) {
        chunks->chunk_width = chunks->width;
        chunks->chunk_height = rows[chunks->compression];
    }
    const uint64_t band = (uint64_t)TEX_MAX(chunks->width, chunks->chunk_width) *
                          chunks->chunk_height * chunks->pixel_bytes;
    if (band > MOST_BAND_BYTES)
        return TEX_FAIL(error, TEX_ERROR_LIMIT,
                        "a row of its chunks passes the limit of %d MiB; export fewer layers, or "
                        "ZIP scan lines",
                        (int)(MOST_BAND_BYTES >> 20));
    if ((uint64_t)count_of(chunks->width, chunks->chunk_width) *
            count_of(chunks->height, chunks->chunk_height) >
        chunks->table_size)
        return TEX_FAIL_DAMAGED(error, "it has fewer chunks than its window needs");
    return TEX_OK;
}

/* These two count what a chunk unpacks to, and stop once that is more than `most`. */
static tex_status count_runs(const tex_exr_chunks *chunks, exr_chunk chunk, uint64_t most,
                             uint64_t *count, tex_error *error) {
    int8_t block[BLOCK_BYTES];
    for (uint64_t done = 0; done < chunk.size && *count <= most;) {
        const size_t size = (size_t)TEX_MIN(chunk.size - done, sizeof block);
        TEX_TRY(tex_exr_read_at(chunks->reader, chunk.at + done, block, size, error));
        size_t at = 0;
        for (; at < size; at += block[at] < 0 ? (size_t)(1 - block[at]) : 2)
            *count += (uint64_t)(block[at] < 0 ? -block[at] : block[at] + 1);
        done += at;
        if (done > chunk.size)
            *count = 0;
    }
    return TEX_OK;
}

static tex_status count_inflated(const tex_exr_chunks *chunks, exr_chunk chunk, uint64_t most,
                                 uint64_t *count, tex_error *error) {
    uint8_t input[BLOCK_BYTES];
    uint8_t output[4 * BLOCK_BYTES];
    tex_inflater_start(chunks->inflater);
    for (uint64_t done = ZLIB_HEADER_BYTES; done < chunk.size; done += sizeof input) {
        size_t size = (size_t)TEX_MIN(chunk.size - done, sizeof input);
        TEX_TRY(tex_exr_read_at(chunks->reader, chunk.at + done, input, size, error));
        tex_inflater_feed(chunks->inflater, input, size);
        do {
            if (tex_inflate(chunks->inflater, output, sizeof output, &size, NULL) != TEX_OK)
                return TEX_FAIL_DAMAGED(error, "a chunk does not inflate");
            *count += size;
            if (*count > most || tex_inflater_finished(chunks->inflater))
                return TEX_OK;
        } while (size == sizeof output);
    }
    return TEX_OK;
}

static tex_status fail_short(tex_error *error) {
    return TEX_FAIL_DAMAGED(error, "a chunk does not hold the pixels of its window");
}

static tex_status check_dwa(const tex_exr_chunks *chunks, exr_chunk chunk, tex_error *error) {
    uint8_t head[8 * DWA_COUNTERS + 2];
    uint64_t counters[DWA_COUNTERS];
    TEX_TRY(tex_exr_read_at(chunks->reader, chunk.at, head, sizeof head, error));
    for (size_t i = 0; i < DWA_COUNTERS; i++) {
        counters[i] = tex_le64(head + 8 * i);
        if (counters[i] > UINT32_MAX)
            return fail_short(error);
    }
    const uint64_t pixels = (uint64_t)chunk.width * chunk.height;
    const uint64_t blocks =
        (uint64_t)count_of(chunk.width, DWA_BLOCK_SIDE) * count_of(chunk.height, DWA_BLOCK_SIDE);
    /* A lossy channel has one DC value a block, and is of halves or floats. */
    const uint64_t lossy = counters[DWA_DC_COUNT] / blocks;
    const uint64_t exact = (counters[DWA_PLAIN_SIZE] + counters[DWA_RLE_SIZE]) / pixels;
    if (counters[DWA_DC_COUNT] % blocks || counters[DWA_PLAIN_SIZE] % pixels ||
        counters[DWA_RLE_SIZE] % pixels || exact + 2 * lossy > chunks->pixel_bytes ||
        exact + 4 * lossy < chunks->pixel_bytes)
        return fail_short(error);
    const size_t rule_bytes = counters[DWA_VERSION] >= 2 ? tex_le16(head + sizeof counters) : 0;
    const exr_chunk plain = {.at = chunk.at + sizeof counters + rule_bytes,
                             .size = counters[DWA_PLAIN_STORED]};
    uint64_t count = 0;
    TEX_TRY(count_inflated(chunks, plain, counters[DWA_PLAIN_SIZE], &count, error));
    return count == counters[DWA_PLAIN_SIZE] ? TEX_OK : fail_short(error);
}

static tex_status check_chunk(const tex_exr_chunks *chunks, uint64_t index, exr_chunk chunk,
                              tex_error *error) {
    uint8_t bytes[8];
    TEX_TRY(tex_exr_read_at(chunks->reader, chunks->table_at + 8 * index, bytes, 8, error));
    chunk.at = tex_le64(bytes) + chunks->head_bytes + 4;
    TEX_TRY(tex_exr_read_at(chunks->reader, chunk.at - 4, bytes, 4, error));
    chunk.size = tex_le32(bytes);
    const uint64_t whole = (uint64_t)chunk.width * chunk.height * chunks->pixel_bytes;
    uint64_t count = 0;
    if (chunk.size == whole) /* what would not shrink is stored as it is */
        return TEX_OK;
    if (chunk.size == 0 || chunk.size > whole)
        return fail_short(error);
    if (chunks->compression >= DWAA)
        return check_dwa(chunks, chunk, error);
    if (chunks->compression > ZIP)
        return TEX_OK;
    if (chunks->compression == RLE)
        TEX_TRY(count_runs(chunks, chunk, whole, &count, error));
    else if (chunks->compression != NONE)
        TEX_TRY(count_inflated(chunks, chunk, whole, &count, error));
    return count == whole ? TEX_OK : fail_short(error);
}

tex_status tex_exr_check_chunks(tex_exr_chunks *chunks, uint32_t rows, tex_error *error) {
    const uint32_t across = count_of(chunks->width, chunks->chunk_width);
    for (; chunks->checked_rows < rows; chunks->checked_rows += chunks->chunk_height) {
        const uint32_t top = chunks->checked_rows;
        for (uint32_t i = 0; i < across; i++) {
            const exr_chunk chunk = {
                .width = TEX_MIN(chunks->chunk_width, chunks->width - i * chunks->chunk_width),
                .height = TEX_MIN(chunks->chunk_height, chunks->height - top)};
            TEX_TRY(check_chunk(chunks, (uint64_t)(top / chunks->chunk_height) * across + i, chunk,
                                error));
        }
    }
    return TEX_OK;
}
