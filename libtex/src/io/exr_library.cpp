#include "io/exr_library.h"

#if TEX_HAS_OPENEXR

#include <IexBaseExc.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfInputFile.h>

#include <cstring>
#include <memory>

namespace {

class Source : public Imf::IStream {
  public:
    explicit Source(tex_exr_input from) : Imf::IStream("EXR"), input(from) {
    }

    bool read(char bytes[], int size) override {
        if (size < 0 || input.read_at(input.user, offset, bytes, static_cast<size_t>(size),
                                      &last_failure) != TEX_OK)
            throw Iex::InputExc("the file ends early");
        offset += static_cast<uint64_t>(size);
        return true;
    }

    uint64_t tellg() override {
        return offset;
    }

    void seekg(uint64_t position) override {
        offset = position;
    }

    /* Of the input, which says more than the exception that it caused. */
    const tex_error &failure() const {
        return last_failure;
    }

  private:
    tex_error last_failure{};
    tex_exr_input input;
    uint64_t offset = 0;
};

} // namespace

struct tex_exr_library {
    std::unique_ptr<Source> source;
    std::unique_ptr<Imf::InputFile> file;
};

namespace {

/* No exception may pass into C. */
template <typename Step>
tex_status attempt(tex_exr_library *const &library, tex_error *error, Step step) {
    try {
        step();
        return TEX_OK;
    } catch (const std::bad_alloc &) {
        return tex_fail(error, TEX_ERROR_MEMORY, "out of memory");
    } catch (const std::exception &exception) {
        if (library && library->source->failure().status != TEX_OK)
            return tex_fail(error, library->source->failure().status, "%s",
                            library->source->failure().message);
        /* The library's words begin with the name that it was given. */
        const char *named = std::strstr(exception.what(), "\"EXR\". ");
        return tex_fail(error, TEX_ERROR_FORMAT,
                        "the file is damaged (%s); copy or export it again",
                        named ? named + std::strlen("\"EXR\". ") : exception.what());
    }
}

} // namespace

tex_status tex_exr_library_open(tex_exr_library **library, tex_exr_input input, tex_error *error) {
    *library = nullptr;
    return attempt(*library, error, [&] {
        *library = new tex_exr_library{std::make_unique<Source>(input), nullptr};
        (*library)->file = std::make_unique<Imf::InputFile>(*(*library)->source, 0);
    });
}

void tex_exr_library_close(tex_exr_library *library) {
    delete library;
}

tex_status tex_exr_library_read(tex_exr_library *library, float *rows, uint32_t first_row,
                                uint32_t row_count, const char *const *names, uint32_t channels,
                                tex_error *error) {
    return attempt(library, error, [&] {
        const Imath::Box2i window = library->file->header().dataWindow();
        const int width = window.max.x - window.min.x + 1;
        const Imath::V2i origin(window.min.x, window.min.y + static_cast<int>(first_row));
        const size_t pixel_bytes = channels * sizeof *rows;
        Imf::FrameBuffer buffer;
        for (uint32_t c = 0; c < channels; c++)
            buffer.insert(names[c],
                          Imf::Slice::Make(Imf::FLOAT, rows + c, origin, width, row_count,
                                           pixel_bytes, pixel_bytes * static_cast<size_t>(width)));
        library->file->setFrameBuffer(buffer);
        library->file->readPixels(origin.y, origin.y + static_cast<int>(row_count) - 1);
    });
}

#endif
