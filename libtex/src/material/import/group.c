/* Which set each image belongs to. A reading of a name is borne out by a neighbour that can be read
 * as another kind of map of the same set. */
#include "core/parallel.h"
#include "core/path.h"
#include "kinds/names.h"
#include "material/import/sets.h"
#include "platform/files.h"
#include "platform/libc.h"

#include <stdlib.h>
#include <string.h>

typedef struct claim {
    tex_hash set;
    tex_kind kind;
} claim;

typedef struct claims {
    claim *items;
    size_t count;
} claims;

static tex_hash set_key(const char *path, const char *set) {
    char key[TEX_TEXT_SIZE + TEX_SET_NAME_SIZE];
    char part[TEX_SET_NAME_SIZE];
    size_t length = 0;
    const char *name = tex_path_name(path);
    for (const char *start = path; start < name && length < TEX_TEXT_SIZE - sizeof part;) {
        size_t size = 0;
        while (!tex_is_separator(start[size]) && start + size < name)
            size++;
        tex_format_text(part, sizeof part, "%.*s", (int)size, start);
        tex_name_essence(key + length, sizeof part, strcmp(part, "..") == 0 ? "up" : part);
        if (key[length]) {
            length += strlen(key + length);
            key[length++] = '/';
        }
        start += size + 1;
    }
    tex_name_essence(key + length, sizeof key - length, set);
    return tex_hash_bytes(key, strlen(key));
}

static int compare_claims(const void *a, const void *b) {
    const claim *first = a;
    const claim *second = b;
    const int order = strcmp(first->set.text, second->set.text);
    return order ? order : (int)first->kind - (int)second->kind;
}

/* A bit for each kind that some image may be of that set; packed maps count as TEX_KIND_NONE. */
static uint32_t kinds_claimed(const claims *all, tex_hash set) {
    uint32_t kinds = 0;
    for (tex_kind kind = TEX_KIND_NONE; kind < TEX_KIND_COUNT; kind++) {
        const claim sought = {set, kind};
        if (bsearch(&sought, all->items, all->count, sizeof sought, compare_claims))
            kinds |= 1U << kind;
    }
    return kinds;
}

static bool has_several(uint32_t kinds) {
    return (kinds & (kinds - 1)) != 0;
}

/* A suffix that does not come first tells variants apart. */
static bool is_candidate(const tex_name_reading *readings, size_t index) {
    return readings[index].evidence > (index == 0 ? TEX_NAME_SILENT : TEX_NAME_SUFFIX);
}

/* A library's "plaster_rough_1k" needs no neighbour if it is grey. Grey metal may be a photograph.
 */
static bool may_stand_alone(const tex_name_reading *name) {
    return name->evidence == TEX_NAME_EVERYDAY && name->has_resolution &&
           name->kind != TEX_KIND_NONE && name->kind != TEX_KIND_METALLIC &&
           tex_kind_describe(name->kind)->grey;
}

static bool is_believed(const tex_name_reading *name, const char *path, uint32_t neighbours) {
    const uint32_t letters_or_variants = 1U << TEX_KIND_ALBEDO | 1U << TEX_KIND_OPACITY |
                                         1U << TEX_KIND_EMISSION | 1U << TEX_KIND_HEIGHT;
    if (name->evidence == TEX_NAME_SUFFIX)
        return tex_strncasecmp(tex_path_name(path), "T_", 2) == 0 ||
               (neighbours & ~letters_or_variants) || (name->kind == TEX_KIND_NORMAL && neighbours);
    return name->evidence == TEX_NAME_TELLING || neighbours || name->kind == TEX_KIND_ALBEDO;
}

/* As "wall_extra" is, beside the maps of "wall". */
static bool is_named_after_a_set(const claims *all, const tex_set_image *image) {
    char start[TEX_SET_NAME_SIZE];
    for (size_t length = strlen(image->name.set); length > 0; length--) {
        if (!strchr("_-. ", image->name.set[length]))
            continue;
        tex_format_text(start, sizeof start, "%.*s", (int)length, image->name.set);
        if (has_several(kinds_claimed(all, set_key(image->path, start))))
            return true;
    }
    return false;
}

/* As tex_name_readings, with that of the first word before the silent one if `*has_prefix`. */
static size_t read_name(tex_name_reading readings[TEX_MOST_READINGS + 1], bool *has_prefix,
                        const char *path) {
    const size_t count = tex_name_readings(readings, path);
    readings[count] = readings[count - 1];
    *has_prefix = tex_name_read_prefix(&readings[count - 1], path);
    if (!*has_prefix)
        readings[count - 1] = readings[count];
    return count + *has_prefix;
}

static void settle_name(tex_set_image *image, const claims *all, bool photographs) {
    tex_name_reading readings[TEX_MOST_READINGS + 1];
    bool has_prefix = false;
    const size_t silent = read_name(readings, &has_prefix, image->path) - 1;
    size_t chosen = 0;
    uint32_t neighbours = 0;
    for (size_t i = 0; i < silent; i++) {
        const uint32_t others =
            kinds_claimed(all, set_key(image->path, readings[i].set)) & ~(1U << readings[i].kind);
        if (is_candidate(readings, i) && others &&
            (!neighbours || strlen(readings[i].set) > strlen(readings[chosen].set))) {
            chosen = i;
            neighbours = others;
        }
    }
    if (has_prefix && chosen + 1 == silent && !neighbours)
        chosen = silent;
    const uint32_t namesakes = kinds_claimed(all, set_key(image->path, readings[silent].set));
    image->unconfirmed = !neighbours && !photographs && may_stand_alone(&readings[chosen]);
    if (!(image->unconfirmed || is_believed(&readings[chosen], image->path, neighbours)) ||
        (readings[chosen].evidence != TEX_NAME_TELLING && has_several(namesakes)))
        chosen = silent;
    image->name = readings[chosen];
    image->set = set_key(image->path, image->name.set);
    image->photograph =
        photographs && chosen == silent && !namesakes && !is_named_after_a_set(all, image);
}

static int compare_images(const void *a, const void *b) {
    const tex_set_image *first = a;
    const tex_set_image *second = b;
    const int order = strcmp(first->set.text, second->set.text);
    return order ? order : strcmp(first->path, second->path);
}

typedef struct nameless_job {
    tex_set_image *images;
    tex_context context;
} nameless_job;

static tex_status look_at_nameless(void *state, size_t index, size_t worker, tex_error *error) {
    (void)worker;
    const nameless_job *job = state;
    tex_set_image *image = &job->images[index];
    if (image->name.evidence != TEX_NAME_SILENT)
        return TEX_OK;
    TEX_TRY(tex_read_set_header(image, &job->context, error));
    return image->shape.channels < 3 ? TEX_OK : tex_read_set_pixels(image, &job->context, error);
}

static int compare_sets(const void *key, const void *image) {
    return strcmp(((const tex_hash *)key)->text, ((const tex_set_image *)image)->set.text);
}

/* The length of the longest start of its name, in whole words, that is the name of a set. */
static size_t find_own_set(const tex_set_image *image, const tex_set_image *sorted, size_t count) {
    const char *name = image->name.set;
    for (size_t length = strlen(name); length-- > 1;) {
        const bool ends_word =
            strchr("_-. ", name[length]) ||
            (name[length] >= 'A' && name[length] <= 'Z' && name[length - 1] > 'Z');
        char start[TEX_SET_NAME_SIZE];
        tex_format_text(start, sizeof start, "%.*s", (int)length, name);
        const tex_hash key = set_key(image->path, start);
        if (ends_word && bsearch(&key, sorted, count, sizeof *sorted, compare_sets))
            return length;
    }
    return strlen(name);
}

/* Normals under a word that nobody knows belong to the set whose name comes before that word. */
static tex_status adopt_normals(tex_set_image *images, size_t count, const tex_context *context,
                                tex_error *error) {
    nameless_job job = {images, context ? *context : tex_context_defaults()};
    job.context.progress = NULL;
    job.context.threads = count > 1 ? 1 : job.context.threads;
    TEX_TRY(tex_parallel_for(context, count, look_at_nameless, &job, error));
    for (tex_set_image *image = images; image < images + count; image++) {
        if (!tex_holds_plain_normals(image))
            continue;
        const bool has_namesake =
            (image > images && tex_same_hash(image[-1].set, image->set)) ||
            (image + 1 < images + count && tex_same_hash(image[1].set, image->set));
        if (!has_namesake)
            image->name.set[find_own_set(image, images, count)] = '\0';
        image->name.evidence = TEX_NAME_TELLING;
        image->name.kind = TEX_KIND_NORMAL;
        image->name.role = TEX_ROLE_NORMAL;
        image->name.second_choice = true;
        image->photograph = false;
    }
    for (tex_set_image *image = images; image < images + count; image++)
        image->set =
            tex_holds_plain_normals(image) ? set_key(image->path, image->name.set) : image->set;
    qsort(images, count, sizeof *images, compare_images);
    return TEX_OK;
}

tex_status tex_group_images(tex_set_image *images, size_t count, bool photographs,
                            const tex_context *context, tex_error *error) {
    claims all = {.items = calloc(count + 1, (TEX_MOST_READINGS + 1) * sizeof(claim))};
    if (!all.items)
        return TEX_FAIL_MEMORY(error);
    for (const tex_set_image *image = images; image < images + count; image++) {
        tex_name_reading readings[TEX_MOST_READINGS + 1];
        const size_t reading_count = read_name(readings, &(bool){false}, image->path);
        for (size_t i = 0; i < reading_count; i++) {
            if (is_candidate(readings, i) && !readings[i].is_variant)
                all.items[all.count++] =
                    (claim){set_key(image->path, readings[i].set), readings[i].kind};
        }
    }
    qsort(all.items, all.count, sizeof *all.items, compare_claims);
    for (size_t i = 0; i < count; i++)
        settle_name(&images[i], &all, photographs);
    free(all.items);
    qsort(images, count, sizeof *images, compare_images);
    return adopt_normals(images, count, context, error);
}
