/* Choosing between the two PNG codecs. */
#include "io/png/png_codec.h"
#include "pixel/meaning.h"

/* Below these, libpng takes no time that anyone would notice. */
enum { FEWEST_FAST_READ_PIXELS = 256 * 256, FEWEST_FAST_WRITE_PIXELS = 512 * 512 };

tex_status tex_png_open_with(tex_stream *stream, tex_reader *reader, size_t fewest_fast_pixels,
                             tex_error *error) {
    tex_libpng *codec = NULL;
    tex_png_header header;
    TEX_TRY(tex_libpng_read_header(&codec, &header, stream, reader, error));
    stream->file.stored_bits = header.stored_bits;
    const bool ordinary = !header.interlaced && header.stored_bits >= 8 &&
                          (header.indexed || header.shape.channels == header.stored_channels);
    return ordinary && tex_pixel_count(header.shape) >= fewest_fast_pixels
               ? tex_fast_png_read_pixels(stream, reader, &header, error)
               : tex_libpng_read_pixels(codec, error);
}

tex_status tex_png_open(tex_stream *stream, tex_reader *reader, tex_error *error) {
    return tex_png_open_with(stream, reader, FEWEST_FAST_READ_PIXELS, error);
}

tex_status tex_png_write_with(tex_stream *stream, tex_sink *sink, tex_compression compression,
                              size_t fewest_fast_pixels, tex_error *error) {
    const tex_sample sample = tex_sample_for(TEX_BITS_KEEP, stream->shape.sample);
    TEX_TRY(tex_stream_to_integers(stream, sample, error));
    tex_libpng *codec = NULL;
    TEX_TRY(tex_libpng_write_header(&codec, stream, sink, compression, error));
    return compression == TEX_COMPRESSION_FAST &&
                   tex_pixel_count(stream->shape) >= fewest_fast_pixels
               ? tex_fast_png_write_pixels(stream, sink, error)
               : tex_libpng_write_pixels(codec, error);
}

tex_status tex_png_write(tex_stream *stream, tex_sink *sink, const tex_write_params *params,
                         tex_error *error) {
    return tex_png_write_with(stream, sink, params->compression, FEWEST_FAST_WRITE_PIXELS, error);
}
