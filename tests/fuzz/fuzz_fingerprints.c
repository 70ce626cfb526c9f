/* Whatever is read can be saved and read again, and no key leads out of the build's folder. */
#include "fuzz/fuzz.h"
#include "material/fingerprints.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    tex_buffer text = {0};
    tex_fingerprints prints = {0};
    tex_buffer_append(&text, data, size);
    tex_fingerprints_parse(&prints, text.data, NULL);
    const size_t count = prints.count;
    for (size_t i = 0; i < count; i++) {
        if (strpbrk(prints.items[i].key, "/\\"))
            abort();
    }
    tex_buffer_free(&text);
    tex_fingerprints_print(&text, &prints);
    tex_fingerprints_free(&prints);
    tex_fingerprints_parse(&prints, text.data, NULL);
    if (prints.count != count)
        abort();
    tex_buffer_free(&text);
    tex_fingerprints_free(&prints);
    return 0;
}
