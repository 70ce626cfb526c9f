#include "io/update.h"

#include "core/path.h"

#include <tex/file.h>

tex_status tex_file_update(const char *path, const tex_buffer *bytes, tex_error *error) {
    TEX_TRY(tex_buffer_status(bytes, error));
    if (tex_file_holds(path, bytes->data, bytes->size))
        return TEX_OK;
    return tex_file_save(path, bytes->data, bytes->size, error);
}
