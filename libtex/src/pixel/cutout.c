/* Keeping coverage follows Castaño, "Computing Alpha Mipmaps" (2010), with a histogram in place of
 * the search, and with ties dithered as in Yuksel, "Alpha Distribution for Alpha Testing" (2018).
 */
#include "pixel/cutout.h"

#include "params/table.h"
#include "pixel/blue.h"
#include "pixel/grey.h"
#include "pixel/samples.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { DITHER_LEVELS = 256, SURVEYED_LINES = 64, SURVEYED_TEXELS = 1 << 16 };

static const struct {
    double coverage_error; /* that is let pass, since dithering would fray a straight edge */
    float rim_contrast;    /* times the step between visible texels, which data in alpha matches */
    float least_rim_step;  /* below which a fringe is not seen */
    double clear_share;    /* below which zeros in alpha are only the low end of data */
    double hard_share;     /* of wholly clear or opaque texels, in art drawn for an alpha test */
    double thinning;       /* the share of its coverage that a cutout may lose unnoticed */
    double least_hidden;   /* share of the texels; fewer are stray ones */
    float flat_within;     /* of the hidden colour, which lossy files let wander */
    double flat_share;     /* of hidden texels; some programs pad the rim alone */
} limits = {
    .coverage_error = 0.1,
    .rim_contrast = 3,
    .least_rim_step = 12.0F / UINT8_MAX,
    .clear_share = 0.02,
    .hard_share = 0.75,
    .thinning = 0.25,
    .least_hidden = 0.002,
    .flat_within = 4.5F / UINT8_MAX,
    .flat_share = 0.75,
};

tex_status tex_parse_cutout(void *field, const char *text, tex_error *error) {
    double cutout = 0;
    const bool automatic = tex_same_word(text, "auto");
    if (!automatic && !tex_same_word(text, "off") &&
        !(tex_parse_numbers(&cutout, 1, text) && cutout >= 0 && cutout <= 1))
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                        "\"%.80s\" will not do; use a number from 0 to 1, off or auto", text);
    *(float *)field = automatic || cutout > 0 ? (float)cutout : TEX_CUTOUT_OFF;
    return TEX_OK;
}

void tex_format_cutout(const void *field, char text[TEX_TEXT_SIZE]) {
    const float cutout = *(const float *)field;
    tex_format_text(text, TEX_TEXT_SIZE, "%s",
                    cutout > 0   ? tex_decimal_of_float(cutout).text
                    : cutout < 0 ? "off"
                                 : "auto");
}

tex_status tex_stream_state_cutout(tex_stream *stream, float cutout, tex_error *error) {
    if (!(cutout >= 0 && cutout <= 1) && cutout != TEX_CUTOUT_OFF)
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT, "cutout: use a number from 0 to 1, or off");
    tex_stream_state(stream, cutout < 0 ? (tex_meaning){.alpha = TEX_ALPHA_DATA}
                                        : (tex_meaning){.cutout = cutout});
    if (cutout > 0 && !tex_cuts_out(stream->meaning, stream->shape))
        tex_notify(&stream->context, TEX_WARNING, "%s: %s, so the cutout does nothing",
                   stream->name,
                   tex_has_alpha(stream->shape) ? "its alpha holds X" : "has no alpha");
    return TEX_OK;
}

typedef struct alpha_census {
    size_t hidden, opaque, flat;
    float color[4]; /* of most hidden texels, if most have one: Boyer and Moore's majority vote */
    size_t lead;
} alpha_census;

static void take_census(alpha_census *census, const tex_image *image, size_t count, bool votes) {
    const float step = 2.5F / UINT8_MAX;
    census->hidden = census->opaque = census->flat = 0;
    for (size_t i = 0; i < count; i++) {
        const tex_sample_place place = tex_place_of_sample(image->shape, i, count);
        float pixel[4];
        tex_image_pixel(image, place.x, place.y, pixel);
        census->opaque += pixel[3] > 1 - step;
        if (pixel[3] >= step)
            continue;
        if (votes && census->lead == 0)
            memcpy(census->color, pixel, sizeof pixel);
        const bool is_flat = tex_pixel_distance(pixel, census->color, 3) < limits.flat_within;
        census->lead = is_flat ? census->lead + 1 : census->lead - votes;
        census->flat += is_flat;
        census->hidden++;
    }
}

tex_alpha_look tex_look_at_alpha(const tex_image *image) {
    const size_t count = TEX_MIN(tex_pixel_count(image->shape), (size_t)SURVEYED_TEXELS);
    alpha_census census = {0};
    take_census(&census, image, count, true);
    const size_t partial = count - census.hidden - census.opaque;
    if ((double)census.hidden <= limits.least_hidden * (double)count ||
        2 * census.opaque <= partial || (double)partial > (1 - limits.hard_share) * (double)count)
        return TEX_LOOKS_GRADED;
    take_census(&census, image, count, false);
    return (double)census.flat >= limits.flat_share * (double)census.hidden ? TEX_LOOKS_CUT_OUT
                                                                            : TEX_LOOKS_BINARY;
}

float tex_least_shown(float cutout, tex_sample sample) {
    /* A cutout such as 0.2 is a whole code, but for its rounding to a float. */
    const double code = ceil((double)cutout * (double)tex_sample_max(sample) * (1 - 0x1p-22));
    return sample == TEX_SAMPLE_F32 ? cutout : (float)code;
}

/* Float alpha is counted in 16-bit steps. */
static tex_sample counted_as(const tex_image *image) {
    return tex_sample_for(TEX_BITS_KEEP, image->shape.sample);
}

static uint32_t alpha_at(const tex_image *image, size_t texel) {
    const size_t i = (texel + 1) * image->shape.channels - 1;
    if (image->shape.sample == TEX_SAMPLE_F32)
        return (uint32_t)tex_nearest_code((double)((const float *)image->pixels)[i], UINT16_MAX);
    return image->shape.sample == TEX_SAMPLE_U8 ? ((const uint8_t *)image->pixels)[i]
                                                : ((const uint16_t *)image->pixels)[i];
}

static void set_alpha(tex_image *image, size_t texel, uint32_t code) {
    const size_t i = (texel + 1) * image->shape.channels - 1;
    if (image->shape.sample == TEX_SAMPLE_F32)
        ((float *)image->pixels)[i] = (float)code / UINT16_MAX;
    else if (image->shape.sample == TEX_SAMPLE_U8)
        ((uint8_t *)image->pixels)[i] = (uint8_t)code;
    else
        ((uint16_t *)image->pixels)[i] = (uint16_t)code;
}

double tex_coverage(const tex_image *image, float cutout) {
    const uint32_t least = (uint32_t)tex_least_shown(cutout, counted_as(image));
    const size_t texels = tex_pixel_count(image->shape);
    size_t shown = 0;
    for (size_t i = 0; i < texels; i++)
        shown += alpha_at(image, i) >= least;
    return (double)shown / (double)texels;
}

/* Roberts's R2 sequence, whose low values lie evenly over any region. */
static uint32_t dither_at(size_t texel, uint32_t width) {
    return ((uint32_t)(texel % width) * 0xC13FA9A9U + (uint32_t)(texel / width) * 0x91E10DA5U) >>
           24;
}

/* Where the `wanted` highest items of a histogram end: in `bin`, of which `taken` are among them.
 */
typedef struct rank {
    uint32_t bin;
    size_t taken;
} rank;

static rank find_rank(const uint32_t *histogram, uint32_t top, size_t wanted) {
    rank found = {top, wanted};
    while (found.bin > 0 && found.taken > histogram[found.bin])
        found.taken -= histogram[found.bin--];
    return found;
}

/* Alpha above `edge` is to show. So are the texels at `edge` whose dither is within `ties`. */
static void bend_alpha(tex_image *image, uint32_t least, uint32_t edge, rank ties) {
    const uint32_t max = (uint32_t)tex_sample_max(counted_as(image));
    for (size_t i = 0; i < tex_pixel_count(image->shape); i++) {
        const uint32_t alpha = alpha_at(image, i);
        if (alpha > edge) {
            set_alpha(image, i, least + (alpha - edge) * (max - least) / (max - edge));
        } else if (alpha < edge) {
            set_alpha(image, i, alpha * least / edge);
        } else if (alpha > 0) {
            const uint32_t dither = dither_at(i, image->shape.width);
            const bool takes_last = dither == ties.bin && ties.taken > 0;
            ties.taken -= takes_last;
            set_alpha(image, i, dither > ties.bin || takes_last ? least : least - 1);
        }
    }
}

static rank break_ties(const tex_image *image, rank edge, size_t tied, size_t wanted) {
    const size_t slack = (size_t)(limits.coverage_error * (double)wanted);
    if (TEX_MIN(edge.taken, tied - edge.taken) <= slack)
        return 2 * edge.taken >= tied ? (rank){0, SIZE_MAX} : (rank){DITHER_LEVELS, 0};
    uint32_t histogram[DITHER_LEVELS] = {0};
    for (size_t i = 0; i < tex_pixel_count(image->shape); i++) {
        if (alpha_at(image, i) == edge.bin)
            histogram[dither_at(i, image->shape.width)]++;
    }
    return find_rank(histogram, DITHER_LEVELS - 1, edge.taken);
}

tex_status tex_restore_coverage(tex_image *image, float cutout, double coverage, tex_error *error) {
    const uint32_t max = (uint32_t)tex_sample_max(counted_as(image));
    const uint32_t least = (uint32_t)tex_least_shown(cutout, counted_as(image));
    const size_t texels = tex_pixel_count(image->shape);
    const size_t wanted = (size_t)(coverage * (double)texels + 0.5);
    uint32_t *histogram = calloc((size_t)max + 1, sizeof *histogram);
    if (!histogram)
        return TEX_FAIL_MEMORY(error);
    size_t shown = 0;
    for (size_t i = 0; i < texels; i++) {
        const uint32_t alpha = alpha_at(image, i);
        histogram[alpha]++;
        shown += alpha >= least;
    }
    const rank edge = find_rank(histogram, max, wanted);
    const size_t tied = histogram[edge.bin];
    free(histogram);
    if (shown != wanted)
        bend_alpha(image, least, edge.bin, break_ties(image, edge, tied, wanted));
    return TEX_OK;
}

/* Differences in colour between neighbours, across the rim of what is wholly clear and inside it.
 */
typedef struct rim_survey {
    double rim_sum, inner_sum;
    size_t rim, inner;
    size_t clear, hard, texels;
} rim_survey;

static void survey_line(rim_survey *survey, const tex_image *image, bool across, uint32_t line) {
    float last[4] = {0};
    for (uint32_t i = 0; i < (across ? image->shape.width : image->shape.height); i++) {
        float pixel[4];
        tex_image_pixel(image, across ? i : line, across ? line : i, pixel);
        const int clear = (pixel[3] <= 0) + (last[3] <= 0);
        float step = 0;
        for (size_t c = 0; c < 3; c++) {
            step = TEX_MAX(step, fabsf(pixel[c] - last[c]));
            last[c] = pixel[c];
        }
        last[3] = pixel[3];
        survey->texels++;
        survey->clear += pixel[3] <= 0;
        survey->hard += pixel[3] <= 0 || pixel[3] >= 1;
        if (i > 0 && clear < 2) {
            *(clear ? &survey->rim_sum : &survey->inner_sum) += (double)step;
            ++*(clear ? &survey->rim : &survey->inner);
        }
    }
}

static rim_survey survey_rim(const tex_image *image) {
    rim_survey survey = {0};
    for (int across = 0; across < 2; across++) {
        const uint32_t side = across ? image->shape.height : image->shape.width;
        const uint32_t lines = TEX_MIN(side, (uint32_t)SURVEYED_LINES);
        for (uint32_t i = 0; i < lines; i++)
            survey_line(&survey, image, across, (2 * i + 1) * side / (2 * lines));
    }
    return survey;
}

void tex_warn_of_cutout(const tex_stream *stream, const tex_image *image,
                        const tex_image *smaller) {
    tex_meaning supposed = stream->meaning;
    supposed.cutout = TEX_USUAL_CUTOUT;
    const bool may_need_one = supposed.role != TEX_ROLE_DATA && supposed.role != TEX_ROLE_RAMP;
    if (stream->meaning.cutout > 0 || tex_alpha_is_known_data(stream->meaning) || !may_need_one ||
        !tex_cuts_out(supposed, image->shape))
        return;
    const rim_survey survey = survey_rim(image);
    if (survey.rim == 0 || (double)survey.clear < limits.clear_share * (double)survey.texels)
        return;
    const double inner_step = survey.inner_sum / (double)TEX_MAX(survey.inner, 1U);
    if (survey.rim_sum / (double)survey.rim >
        (double)limits.rim_contrast * inner_step + (double)limits.least_rim_step) {
        /* Black around normals is left out of their averages anyway. */
        const tex_blue_tally tally = tex_survey_blue(image, tex_layout_or_rgb(supposed.layout));
        if (supposed.role != TEX_ROLE_NORMAL || tally.background == 0)
            tex_notify(&stream->context, TEX_WARNING,
                       "%s: the colour under its transparent texels bleeds into the visible edge; "
                       "if alpha is coverage, convert it with --cutout 0.5",
                       stream->name);
    } else if (smaller && (double)survey.hard > limits.hard_share * (double)survey.texels) {
        const double before = tex_coverage(image, supposed.cutout);
        const double after = tex_coverage(smaller, supposed.cutout);
        const double half_texel = 0.5 / (double)tex_pixel_count(smaller->shape);
        if (after + half_texel < (1 - limits.thinning) * before)
            tex_notify(&stream->context, TEX_WARNING,
                       "%s: %.0f%% of it is opaque, but %.0f%% at %ux%u; if alpha is coverage, "
                       "convert it with --cutout 0.5",
                       stream->name, 100 * before, 100 * after, smaller->shape.width,
                       smaller->shape.height);
    }
}
