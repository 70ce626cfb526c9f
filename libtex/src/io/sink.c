#include "io/sink.h"

#include "io/output.h"

/* Smaller writes are gathered, to save system calls. */
enum { GATHERED_BYTES = 1 << 15 };

tex_status tex_sink_flush(tex_sink *sink, tex_error *error) {
    const size_t size = sink->bytes.size;
    sink->bytes.size = 0;
    return tex_output_write(sink->file, sink->bytes.data, size, error);
}

tex_status tex_sink_write(tex_sink *sink, const void *bytes, size_t size, tex_error *error) {
    if (sink->file && sink->bytes.size + size > GATHERED_BYTES) {
        TEX_TRY(tex_sink_flush(sink, error));
        if (size > GATHERED_BYTES)
            return tex_output_write(sink->file, bytes, size, error);
    }
    tex_buffer_append(&sink->bytes, bytes, size);
    return tex_at(sink->name, tex_buffer_status(&sink->bytes, error), error);
}
