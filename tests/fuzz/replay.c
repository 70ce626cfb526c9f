/* Stands in for libFuzzer: gives the target each file of a folder once. */
#include "core/path.h"
#include "fuzz/fuzz.h"

#include <glob.h>

int main(int argc, char **argv) {
    char pattern[TEX_TEXT_SIZE];
    glob_t files;
    if (argc != 2 || !tex_format_text(pattern, sizeof pattern, "%s/*", argv[1]) ||
        glob(pattern, 0, NULL, &files) != 0) {
        (void)fputs("name a folder that holds a corpus\n", stderr);
        return 1;
    }
    tex_status status = TEX_OK;
    for (size_t i = 0; i < files.gl_pathc && status == TEX_OK; i++) {
        (void)fprintf(stderr, "%s\n", files.gl_pathv[i]);
        tex_buffer content = {0};
        status = tex_read_file(&content, files.gl_pathv[i], TEX_MAX_TEXT_BYTES, NULL);
        if (status == TEX_OK)
            LLVMFuzzerTestOneInput((const uint8_t *)content.data, content.size);
        tex_buffer_free(&content);
    }
    globfree(&files);
    return status != TEX_OK;
}
