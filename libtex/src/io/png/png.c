/* Choosing between the two PNG codecs. */
#include "io/png/png_codec.h"

tex_status tex_png_open(tex_stream *stream, tex_reader *reader, tex_error *error) {
    tex_libpng *codec = NULL;
    tex_png_header header;
    TEX_TRY(tex_libpng_read_header(&codec, &header, stream, reader, error));
    stream->file.stored_bits = header.stored_bits;
    return tex_libpng_read_pixels(codec, error);
}

tex_status tex_png_write(tex_stream *stream, tex_sink *sink, const tex_write_params *params,
                         tex_error *error) {
    const tex_sample sample = tex_sample_for(TEX_BITS_KEEP, stream->shape.sample);
    TEX_TRY(tex_stream_to_sample(stream, sample, error));
    tex_libpng *codec = NULL;
    TEX_TRY(tex_libpng_write_header(&codec, stream, sink, params->compression, error));
    return tex_libpng_write_pixels(codec, error);
}
