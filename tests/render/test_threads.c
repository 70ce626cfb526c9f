#include "render/scenes.h"

static const char *const pictures[] = {
    "mesh=torus turn=20,60 model=pbr size=90",
    "mesh=sphere cutout=0.4 size=77 samples=3",
    "mesh=cube turn=30,30 model=pbr environment=none size=130 samples=1",
    "model=toon size=100 alpha=opaque",
    "mesh=torus turn=20,60 model=toon size=70 shadows=true outline=2% alpha=blend",
};

START_TEST(no_picture_depends_on_the_threads) {
    tex_image first[2];
    for (uint32_t threads = 1; threads <= 5; threads += 2) {
        start(&(tex_context){.threads = threads});
        for (tex_kind kind = TEX_KIND_ALBEDO; kind < TEX_KIND_COUNT; kind++) {
            if (tex_setting_of_map(kind))
                give(kind, random_image((tex_shape){150, 130, 4, TEX_SAMPLE_U8}, kind));
        }
        set(pictures[_i]);
        for (size_t relit = 0; relit < 2; relit++) {
            set(relit ? "light=2,1,1" : "");
            tex_image streamed = render_afresh();
            assert_same_image(render(), threads == 1 ? &streamed : &first[relit]);
            if (threads == 1) {
                first[relit] = streamed;
                continue;
            }
            assert_same_image(&streamed, &first[relit]);
            tex_image_free(&streamed);
        }
    }
    tex_image_free(&first[0]);
    tex_image_free(&first[1]);
}
END_TEST

TEST_MAIN(EACH(no_picture_depends_on_the_threads, pictures))
