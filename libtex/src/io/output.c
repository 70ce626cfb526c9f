#include "io/output.h"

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

static tex_status outcome(const tex_output *output, int code, tex_error *error) {
    if (code == 0)
        return TEX_OK;
    if (code == EBUSY)
        return TEX_FAIL(error, TEX_ERROR_IO,
                        "%s: cannot write: another program has it open; close it there",
                        output->name);
    return TEX_FAIL(error, code == ENOMEM ? TEX_ERROR_MEMORY : TEX_ERROR_IO,
                    "%s: cannot write: %s%s", output->name, strerror(code), way_out(code));
}

tex_status tex_output_open(tex_output *output, const char *path, tex_replace_rule rule,
                           tex_error *error) {
    output->name = tex_output_name(path);
    output->file =
        (tex_replacement){.handle = -1, .follows_links = !rule.chosen, .syncs = rule.is_source};
    TEX_TRY(tex_check_replace(path, rule, error));
    return outcome(output, tex_replacement_open(&output->file, path), error);
}

tex_status tex_output_write(tex_output *output, const void *bytes, size_t size, tex_error *error) {
    return outcome(output, tex_replacement_write(&output->file, bytes, size), error);
}

tex_status tex_output_close(tex_output *output, tex_status status, tex_error *error) {
    const int code = tex_replacement_close(&output->file, status == TEX_OK);
    return status == TEX_OK ? outcome(output, code, error) : status;
}
