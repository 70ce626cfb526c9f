/* The main job through the library. Usage: game ALBEDO HEIGHT OUTPUT */
#include <tex/tex.h>

#include <stdio.h>

int main(int argc, char **argv) {
    if (argc != 4)
        return 2;
    tex_mask_params mask_params = tex_mask_defaults();
    mask_params.levels.automatic = true;
    tex_normal_params normal_params = tex_normal_defaults();
    normal_params.depth = tex_percent(1.5F);
    tex_preview_params look = tex_preview_defaults();

    tex_image albedo = {0};
    tex_image height = {0};
    tex_image mask = {0};
    tex_image normal = {0};
    tex_scene *scene = NULL;
    const tex_image *sphere = NULL;
    tex_error error;
    const bool failed = tex_image_load(&albedo, argv[1], &error) ||
                        tex_image_load(&height, argv[2], &error) ||
                        tex_mask_from_albedo(&mask, &albedo, &mask_params, &error) ||
                        tex_normal_from_height(&normal, &height, &normal_params, &error) ||
                        tex_scene_create(&scene, NULL, &error) ||
                        tex_scene_set_image(scene, TEX_KIND_ALBEDO, &albedo, &error) ||
                        tex_scene_set_image(scene, TEX_KIND_MASK, &mask, &error) ||
                        tex_scene_set_image(scene, TEX_KIND_NORMAL, &normal, &error) ||
                        tex_params_set(tex_preview_table(), &look, "ramp", "warm-cool", &error) ||
                        tex_scene_render(scene, &look, &sphere, &error) ||
                        tex_image_save(sphere, argv[3], NULL, &error);
    if (failed)
        fprintf(stderr, "%s\n", error.message);

    tex_scene_free(scene);
    tex_image_free(&normal);
    tex_image_free(&mask);
    tex_image_free(&height);
    tex_image_free(&albedo);
    return failed;
}
