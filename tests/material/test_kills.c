/* Random sequences of builds, edits, kills, prunes and renames. It stands in for the C library's
 * rename and fsync, so that a build can be killed between any two of its steps. */
#include "io/replace.h"
#include "material/materials.h"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { KILLED = 9, STEPS = 50, MOST_FILES = 64 };

static int steps_to_live; /* 0 for no kill */
static int syncs;
static int syncs_at_rename;

static void step(void) {
    if (steps_to_live > 0 && --steps_to_live == 0)
        _exit(KILLED);
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the library's are reserved.
int rename(const char *from, const char *to) {
    syncs_at_rename = syncs;
    step();
    const int result = renameat(AT_FDCWD, from, AT_FDCWD, to);
    step();
    return result;
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
int fsync(int descriptor) {
    (void)descriptor;
    syncs++;
    return 0;
}

/* The artist's files, and where each material lies. */
typedef struct studio {
    uint64_t seed;
    const char *paths[MOST_FILES];
    const char *texts[MOST_FILES];
    size_t count;
    const char *materials[2];
} studio;

static uint32_t pick(studio *world, uint32_t bound) {
    return random_below(&world->seed, bound);
}

static void change_material(studio *world, const char *path) {
    static const char *const ramps[] = {"ink", "gold", "cel-two"};
    static const char *const more[] = {"", ", 'mask': 'height.png'",
                                       ", 'normal': {'height-map': 'height.png'}"};
    const char *ramp = ramps[pick(world, 3)];
    const char *other = more[pick(world, 3)];
    write_json(path, text_of("{'ramp': '%s'%s, 'preview': {'size': 8, 'gloss': %u}}", ramp, other,
                             1 + pick(world, 3)));
}

static void paint(studio *world) {
    static const char *const keys[] = {"_ramp.png", "_mask.png", "_normal.png",
                                       ".mat",      ".tres",     ".shader"};
    const char name = "ab"[pick(world, 2)];
    const char *path = text_of("out/%c%s", name, keys[pick(world, TEX_COUNT_OF(keys))]);
    if (file_exists(path) && pick(world, 2)) {
        for (size_t i = 0; i < world->count; i++)
            world->paths[i] =
                strcmp(world->paths[i], path) == 0 ? text_of("out/kept%zu", i) : world->paths[i];
        /* A built file is renamed just to be out of the way. */
        const char *to = "out/unwanted";
        for (size_t i = 0; i < world->count; i++)
            to = file_exists(world->paths[i]) ? to : world->paths[i];
        ck_assert_int_eq(tex_rename(path, to), 0);
        return;
    }
    size_t i = 0;
    while (i < world->count && strcmp(world->paths[i], path) != 0)
        i++;
    world->count = TEX_MAX(world->count, i + 1);
    world->paths[i] = path;
    world->texts[i] = text_of("painted %u", pick(world, 1000000));
    write_text(path, world->texts[i]);
}

static void move_material(studio *world) {
    const char **path = &world->materials[pick(world, 2)];
    const char *moved = strchr(*path, '/') ? tex_path_name(*path) : text_of("moved/%s", *path);
    ck_assert_int_eq(tex_rename(*path, moved), 0);
    *path = moved;
}

static bool is_in_the_way(const studio *world, char name) {
    for (size_t i = 0; i < world->count; i++) {
        if (world->paths[i][strlen("out/")] == name)
            return true;
    }
    return false;
}

static void build(studio *world, bool kills) {
    static const tex_engine engines[] = {TEX_ENGINE_NONE, TEX_ENGINE_UNITY, TEX_ENGINE_URP,
                                         TEX_ENGINE_GODOT};
    tex_build_params params = {.engine = engines[pick(world, 4)]};
    params.prune = pick(world, 2);
    const uint32_t which = pick(world, 2);
    const int steps = kills ? 1 + (int)pick(world, 8) : 0;
    const pid_t child = fork();
    if (child == 0) {
        steps_to_live = steps;
        _exit(try_build(&world->materials[which], 1, "out", &params,
                        &(tex_context){.threads = 1}) != TEX_OK);
    }
    int status = 0;
    ck_assert(waitpid(child, &status, 0) == child && WIFEXITED(status));
    /* A file that only builds have touched is never called edited, or foreign. */
    if (WEXITSTATUS(status) == 1 && !is_in_the_way(world, "ab"[which]))
        ASSERT_OK(try_build(&world->materials[which], 1, "out", &params, NULL));
}

START_TEST(no_sequence_loses_what_a_build_did_not_write) {
    studio world = {.seed = (uint64_t)_i, .materials = {"a.json", "b.json"}};
    ck_assert_int_eq(tex_make_folders("out") | tex_make_folders("moved"), 0);
    save_noise("height.png", (tex_shape){4, 4, 1, TEX_SAMPLE_U8}, 1);
    save_noise("moved/height.png", (tex_shape){4, 4, 1, TEX_SAMPLE_U8}, 2);
    change_material(&world, "a.json");
    change_material(&world, "b.json");
    for (int i = 0; i < STEPS; i++) {
        const uint32_t action = pick(&world, 12);
        if (action < 3)
            change_material(&world, world.materials[pick(&world, 2)]);
        else if (action == 3)
            move_material(&world);
        else if (action == 4 && _i % 3 != 0)
            paint(&world);
        else
            build(&world, action > 8);
        for (size_t f = 0; f < world.count; f++)
            ASSERT_QUIETLY(tex_file_holds(world.paths[f], world.texts[f], strlen(world.texts[f])),
                           "step %d lost %s", i, world.paths[f]);
    }
}
END_TEST

START_TEST(a_path_that_a_killed_build_meant_to_write_is_still_the_artists) {
    write_json("a.json", "{'ramp': 'ink', 'preview': {'size': 8}}");
    const char *const material = "a.json";
    const pid_t child = fork();
    if (child == 0) {
        steps_to_live = 1 + _i;
        _exit((int)try_build(&material, 1, "out", NULL, NULL));
    }
    ck_assert_int_eq(waitpid(child, &(int){0}, 0), child);
    ck_assert(!file_exists("out/a_preview.png"));
    write_text("out/a_preview.png", "mine");
    ASSERT_FAILS(try_build(&material, 1, "out", NULL, NULL), "--force");
    ck_assert(tex_file_holds("out/a_preview.png", "mine", 4));
}
END_TEST

START_TEST(only_what_cannot_be_made_again_is_synced) {
    write_json("a.json", "{'ramp': 'ink'}");
    build_one("a.json", "out", &(tex_build_params){.engine = TEX_ENGINE_UNITY}, NULL);
    ASSERT_OK(tex_file_save("new.json", "{}", 2, &last_error));
    build_one("a.json", "out", &(tex_build_params){.bits = TEX_BITS_16}, NULL);
    ck_assert_int_eq(syncs, 0);
    ASSERT_OK(tex_file_save("a.json", "{}", 2, &last_error));
    ck_assert_int_eq(syncs_at_rename, 1);
    tex_stream *stream = NULL;
    ASSERT_OK(tex_stream_open(&stream, "out/a_ramp.png", NULL, &last_error));
    ASSERT_OK(tex_stream_save(stream, "out/./a_ramp.png", NULL, &last_error));
    tex_stream_close(stream);
    ck_assert_int_eq(syncs_at_rename, 2);
    ASSERT_OK(tex_file_replace("out/a.mat.meta", &(tex_buffer){0}, TEX_SETTINGS_RULE, &last_error));
    ck_assert_int_eq(syncs_at_rename, 3);
}
END_TEST

TEST_MAIN(TIMES(no_sequence_loses_what_a_build_did_not_write, 18),
          TIMES(a_path_that_a_killed_build_meant_to_write_is_still_the_artists, 3),
          ONCE(only_what_cannot_be_made_again_is_synced))
