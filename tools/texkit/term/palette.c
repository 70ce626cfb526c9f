/* Splits the group of pixels with the most error at its mean, until the palette is full. */
#include "term/palette.h"

#include "cli.h"
#include "term/picture.h"

#include <stdlib.h>
#include <string.h>

typedef struct member {
    uint32_t position; /* in the picture */
    uint8_t rgb[3];
} member;

typedef struct group {
    member *members;
    size_t count;
    double mean[3];
    size_t widest; /* the channel that varies most */
    double error;  /* its sum of squared differences from the mean */
} group;

static group group_of(member *members, size_t count) {
    uint64_t sums[3] = {0};
    uint64_t squares[3] = {0};
    for (size_t i = 0; i < count; i++) {
        for (size_t c = 0; c < 3; c++) {
            sums[c] += members[i].rgb[c];
            squares[c] += (uint64_t)members[i].rgb[c] * members[i].rgb[c];
        }
    }
    group made = {.members = members, .count = count};
    for (size_t c = 0; c < 3 && count > 0; c++) {
        made.mean[c] = (double)sums[c] / (double)count;
        const double error = (double)squares[c] - made.mean[c] * (double)sums[c];
        if (error > made.error) {
            made.error = error;
            made.widest = c;
        }
    }
    return made;
}

/* Leaves the lower part in `whole`, and returns the upper. */
static group split(group *whole) {
    const uint8_t limit = (uint8_t)whole->mean[whole->widest];
    member *members = whole->members;
    size_t lower = 0;
    for (size_t i = 0; i < whole->count; i++) {
        const member moved = members[i];
        members[i] = members[lower];
        members[lower] = moved;
        lower += moved.rgb[whole->widest] <= limit;
    }
    const group upper = group_of(members + lower, whole->count - lower);
    *whole = group_of(members, lower);
    return upper;
}

static size_t make_groups(group groups[TERM_MOST_COLORS], member *members, size_t member_count) {
    groups[0] = group_of(members, member_count);
    size_t count = 1;
    for (; count < TERM_MOST_COLORS; count++) {
        group *worst = groups;
        for (size_t i = 1; i < count; i++)
            worst = groups[i].error > worst->error ? &groups[i] : worst;
        if (worst->error == 0)
            break;
        groups[count] = split(worst);
    }
    return count;
}

tex_status term_quantize(tex_image *indices, term_palette *palette, const tex_image *picture,
                         tex_error *error) {
    const tex_shape shape = {picture->shape.width, picture->shape.height, 1, TEX_SAMPLE_U8};
    const uint32_t pixel_count = shape.width * shape.height;
    TRY(tex_image_create(indices, shape, error));
    member *members = calloc(pixel_count, sizeof *members);
    if (!members) {
        tex_image_free(indices);
        return fail_memory(error);
    }
    size_t visible = 0;
    const uint8_t *pixel = picture->pixels;
    for (uint32_t i = 0; i < pixel_count; i++, pixel += 4) {
        if (pixel[3] >= TERM_VISIBLE_ALPHA)
            members[visible++] = (member){i, {pixel[0], pixel[1], pixel[2]}};
    }

    group groups[TERM_MOST_COLORS];
    *palette = (term_palette){.count = make_groups(groups, members, visible)};
    uint8_t *index_of = memset(indices->pixels, (int)palette->count, pixel_count);
    for (size_t g = 0; g < palette->count; g++) {
        for (size_t c = 0; c < 3; c++)
            palette->colors[g][c] = (uint8_t)(groups[g].mean[c] + 0.5);
        for (size_t i = 0; i < groups[g].count; i++)
            index_of[groups[g].members[i].position] = (uint8_t)g;
    }
    free(members);
    return TEX_OK;
}
