#include "core/hash.h"

#include "core/path.h"

#include <xxhash.h>

#include <errno.h>
#include <inttypes.h>

static tex_hash spell(XXH128_hash_t value) {
    tex_hash hash;
    tex_format_text(hash.text, sizeof hash.text, "%016" PRIx64 "%016" PRIx64, value.high64,
                    value.low64);
    return hash;
}

tex_hash tex_hash_bytes(const void *bytes, size_t size) {
    return spell(XXH3_128bits(bytes, size));
}

/* Gives the new size. */
static size_t drop_carriage_returns(char *block, size_t size, FILE *file) {
    const int next = size > 0 && block[size - 1] == '\r' ? ungetc(getc(file), file) : EOF;
    size_t kept = 0;
    for (size_t i = 0; i < size; i++) {
        if (block[i] != '\r' || (i + 1 < size ? block[i + 1] : next) != '\n')
            block[kept++] = block[i];
    }
    return kept;
}

tex_status tex_hash_file(tex_hash *hash, const char *path, bool is_text, tex_error *error) {
    FILE *file = NULL;
    TEX_TRY(tex_input_open(&file, path, error));
    XXH3_state_t *state = XXH3_createState();
    tex_status status = state ? TEX_OK : TEX_FAIL_MEMORY(error);
    if (state) {
        XXH3_128bits_reset(state);
        char block[1 << 16];
        while (!feof(file) && !ferror(file)) {
            const size_t size = fread(block, 1, sizeof block, file);
            XXH3_128bits_update(state, block,
                                is_text ? drop_carriage_returns(block, size, file) : size);
        }
        if (ferror(file))
            status = tex_fail_system(error, path, "cannot read", errno);
        *hash = spell(XXH3_128bits_digest(state));
    }
    XXH3_freeState(state);
    tex_input_close(file);
    return status;
}
