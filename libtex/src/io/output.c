#include "io/output.h"

#include "core/path.h"

#include <errno.h>
#include <string.h>

const char *tex_output_name(const char *path) {
    return strcmp(path, "-") == 0 ? "standard output" : path;
}

static const char *way_out(int code) {
    switch (code) {
    case ENOSPC:
#ifdef EDQUOT
    case EDQUOT:
#endif
    case EFBIG:
        return "; make room, or write somewhere else";
    case EACCES:
    case EPERM:
    case EROFS:
        return "; make it and its folder writable, or write somewhere else";
    case EPIPE:
        return "; the program that was reading it has stopped";
    case EINVAL:
        return "; on Windows and its drives, a name cannot hold < > : \" | ? or *";
    case EISDIR:
        return "; name a file inside it";
    case ENOTDIR:
    case ENOENT:
    case ELOOP:
    case ENAMETOOLONG:
        return "; check the path";
    default:
        return "";
    }
}

static tex_status outcome(const tex_output_file *output, int code, tex_error *error) {
    if (code == 0)
        return TEX_OK;
    if (code == EBUSY)
        return TEX_FAIL(error, TEX_ERROR_IO,
                        "%s: cannot write: another program has it open; close it there",
                        output->name);
    return TEX_FAIL(error, code == ENOMEM ? TEX_ERROR_MEMORY : TEX_ERROR_IO,
                    "%s: cannot write: %s%s", output->name, strerror(code), way_out(code));
}

tex_status tex_output_open(tex_output_file *output, const char *path, tex_replace_rule rule,
                           tex_error *error) {
    output->name = tex_output_name(path);
    output->file =
        (tex_replacement){.handle = -1, .follows_links = !rule.chosen, .syncs = rule.is_source};
    TEX_TRY(tex_check_replace(path, rule, error));
    return outcome(output, tex_replacement_open(&output->file, path), error);
}

tex_status tex_output_write(tex_output_file *output, const void *bytes, size_t size,
                            tex_error *error) {
    return outcome(output, tex_replacement_write(&output->file, bytes, size), error);
}

tex_status tex_output_close(tex_output_file *output, tex_status status, tex_error *error) {
    const int code = tex_replacement_close(&output->file, status == TEX_OK);
    return status == TEX_OK ? outcome(output, code, error) : status;
}

tex_status tex_file_replace(const char *path, const tex_buffer *bytes, tex_replace_rule rule,
                            tex_error *error) {
    TEX_TRY(tex_buffer_status(bytes, error));
    const tex_file_status old = rule.chosen ? tex_link_status(path) : tex_path_status(path);
    if (old.kind == TEX_FILE_REGULAR && old.size == bytes->size &&
        tex_file_holds(path, bytes->data, bytes->size))
        return TEX_OK;
    tex_output_file output;
    tex_status status = tex_output_open(&output, path, rule, error);
    if (status == TEX_OK)
        status = tex_output_write(&output, bytes->data, bytes->size, error);
    return tex_output_close(&output, status, error);
}

tex_status tex_file_save(const char *path, const void *bytes, size_t size, tex_error *error) {
    return tex_file_replace(path, &(tex_buffer){.data = (char *)bytes, .size = size},
                            (tex_replace_rule){.is_source = true}, error);
}
