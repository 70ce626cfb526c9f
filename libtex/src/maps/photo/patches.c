/* The network takes a wide patch of bare mortar for one huge stone. Its size and its colour give it
 * away. */
#include "maps/joints/relief.h"
#include "maps/photo/photo.h"

#include <math.h>

static const struct {
    float core;         /* of `faces`: below this, a joint's colour is not mixed with a stone's */
    size_t least_face;  /* in pixels; a smaller region is a speck */
    double least_size;  /* of a patch, in mean faces */
    double most_share;  /* of all faces; a larger region is stones whose joints were missed */
    double most_offset; /* from the mortar's colour, as a share of the other faces' offset */
} tuning = {-0.75F, 16, 4, 0.5, 0.2};

typedef struct color_sum {
    double channels[3];
    double count;
} color_sum;

typedef struct survey {
    color_sum mortar, faces;
    double face_count;
    double mortar_relief;
} survey;

static void add_color(color_sum *sum, const tex_photo *photo, size_t at) {
    for (size_t c = 0; c < 3; c++)
        sum->channels[c] += (double)photo->colors[c].values[at];
    sum->count++;
}

static double distance(color_sum first, color_sum second) {
    double squares = 0;
    for (size_t c = 0; c < 3; c++) {
        const double gap = first.channels[c] / first.count - second.channels[c] / second.count;
        squares += gap * gap;
    }
    return sqrt(squares);
}

static size_t index_of(const tex_regions *regions, size_t member) {
    return (size_t)regions->members[member].y * regions->width + regions->members[member].x;
}

static tex_status take_survey(survey *wall, const tex_photo *photo, tex_edge edge,
                              tex_error *error) {
    for (size_t i = 0; i < tex_plane_count(&photo->faces); i++) {
        if (photo->faces.values[i] > 0) {
            add_color(&wall->faces, photo, i);
        } else if (photo->faces.values[i] < tuning.core) {
            add_color(&wall->mortar, photo, i);
            wall->mortar_relief +=
                ((double)photo->relief.values[i] - wall->mortar_relief) / wall->mortar.count;
        }
    }
    tex_regions regions;
    TEX_TRY(tex_regions_begin(&regions, &photo->faces, 1, 0, edge, error));
    while (tex_regions_next(&regions))
        wall->face_count += regions.count >= tuning.least_face;
    tex_regions_end(&regions);
    return TEX_OK;
}

static bool is_bare(const tex_regions *regions, const tex_photo *photo, const survey *wall) {
    const double share = (double)regions->count / wall->faces.count;
    if (share * wall->face_count < tuning.least_size || share > tuning.most_share)
        return false;
    color_sum own = {0};
    for (size_t i = 0; i < regions->count; i++)
        add_color(&own, photo, index_of(regions, i));
    color_sum others = {.count = wall->faces.count - own.count};
    for (size_t c = 0; c < 3; c++)
        others.channels[c] = wall->faces.channels[c] - own.channels[c];
    return distance(own, wall->mortar) < tuning.most_offset * distance(others, wall->mortar);
}

tex_status tex_photo_sink_patches(tex_photo *photo, tex_edge edge, tex_error *error) {
    survey wall = {0};
    TEX_TRY(take_survey(&wall, photo, edge, error));
    if (wall.mortar.count == 0)
        return TEX_OK;
    tex_regions regions;
    TEX_TRY(tex_regions_begin(&regions, &photo->faces, 1, 0, edge, error));
    while (tex_regions_next(&regions)) {
        if (!is_bare(&regions, photo, &wall))
            continue;
        for (size_t i = 0; i < regions.count; i++) {
            photo->faces.values[index_of(&regions, i)] = -1;
            photo->relief.values[index_of(&regions, i)] = (float)wall.mortar_relief;
        }
    }
    tex_regions_end(&regions);
    return TEX_OK;
}
