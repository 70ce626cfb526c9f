/* Every tuned number of the normal-map detector, with its reason.
 *
 * A component is a stored value mapped to -1..1, a tilt is x² + y², and a length error is the
 * median distance of the vectors' lengths from 1. One 8-bit step is 0.004 of a stored value and
 * 0.008 of a component. */
#ifndef TEX_PIXEL_NORMALS_THRESHOLDS_H
#define TEX_PIXEL_NORMALS_THRESHOLDS_H

#include <stdint.h>

typedef struct tex_normal_thresholds {
    struct {
        uint32_t count, lossy_border;
        float least_island_share, least_class_share;
    } samples;
    struct {
        float lowest, tail, decile, quartile, outlier, steepest;
    } share;
    struct {
        float off_center, exact, very_exact, relief, solid, hue, picture_spread, slat_correlation;
    } shape;
    struct {
        float grey, filled, empty_median, empty_top, saturated, far_side;
    } channel;
    struct {
        float filler, tilt, unit_error, inward, stray_length, long_length, long_share;
        float outside_radius, outside_share, odd_share, unit_share, tilted_share;
    } blue;
    struct {
        float flat_z, flat_share, away_z, away_share;
    } bevels;
    struct {
        float z_correlation, least_range, least_tilt, longest_low;
    } blue_data;
    struct {
        float share, least_tilt, correlation, least_rise;
    } inverted_z;
    struct {
        float gamma, srgb_preference, rgb_miss, other_miss, together, ridge, lossy_slats, extreme;
        float steepest;
    } curve;
    struct {
        float sloping, exact_gain, most_error, shortest_top, inward_error, inward, overshoot;
        float lossy_flat, least_tilt, least_fall, least_gap, lossy_gap, lossy_bright, sure_error,
            sure_gap;
    } unsigned_z;
    struct {
        float scaled_top, scaled_spread, short_top, lossy_short_top, short_median, flat_tilt;
        float sloping, long_median, upright, long_top, long_outlier;
        float blueless_outlier, blueless_lossy_top, filled, filled_least, filled_most;
        float unit_within, uneven_median, uneven_low, uneven_top;
    } length;
    struct {
        float outward_share, outward, bent_within, within, fair_curved, fair, flat_within;
    } likeness;
    struct {
        float inward, shortest, longest, hemi_oct_share;
    } background;
    struct {
        uint32_t least_pixels;
        float diamond, curl_ratio, curl_gain;
    } layout;
    struct {
        float alike;
    } lean;
    struct {
        float least_z, blur;
        double exact, few_sigmas, plain, plain_sigmas, faint, block_sigmas, blurred_sigmas,
            part_margin, decisive;
    } green;
    struct {
        uint32_t beside;
        float least_step, step_ratio, related, unrelated, groove, cliff;
    } seam;
    struct {
        float flat, filler_share, least_slope, torn, torn_share, stray_share, least_length,
            cut_length;
    } atlas;
} tex_normal_thresholds;

/* clang-format off */
static const tex_normal_thresholds limits = {
    .samples = {
        .count = 1 << 14,           /* puts a quantile within 0.4% of its rank */
        .lossy_border = 8,          /* compression smears a border over a whole block */
        .least_island_share = 0.005F, /* fewer is a black picture with specks, not a bake */
        .least_class_share = 0.002F, /* fewer slopes than this are stray texels */
    },
    /* Quantiles, from the low end. One minus each is its twin at the high end. */
    .share = {
        .lowest = 0.002F,           /* the minimum, but for stray texels */
        .outlier = 0.01F,           /* the extreme that compression does not reach by itself */
        .steepest = 0.02F,          /* enough of the steepest slopes to take a median of */
        .tail = 0.05F,              /* bounds a channel's range */
        .decile = 0.1F,             /* bounds the bulk of the lengths */
        .quartile = 0.25F,          /* leaves room for steep walls */
    },
    .shape = {
        .off_center = 0.15F,        /* 9 degrees; a surface's slopes cancel to well within it */
        .exact = 0.008F,            /* a length error of one step, which rounding alone gives */
        .very_exact = 0.004F,       /* half that, for a reading that must beat a likelier one */
        .relief = 0.04F,            /* the ranges of x and y together: more than JPEG noise */
        .solid = 1.2F,              /* of all three channels; half a cylinder has 1.5 */
        .hue = 0.01F,               /* of a channel's share of the colour: more than rounding */
        .picture_spread = 0.6F,     /* of green's range; red minus green spans 1.4 in noise */
        .slat_correlation = 0.8F,   /* of x and y, where all slopes face one diagonal */
    },
    /* Stored values. */
    .channel = {
        .grey = 0.025F,             /* six steps of tint, as JPEG and BC1 leave */
        .filled = 0.9F,             /* a constant 1 after compression */
        .empty_median = 0.1F,       /* a constant 0 after compression... */
        .empty_top = 0.3F,          /* ...into which JPEG leaks the other channels' detail */
        .saturated = 0.95F,         /* a centre or range that no slope of x reaches */
        .far_side = 0.5F,           /* a centre of 30 degrees: that channel holds z, not x */
    },
    /* Whether blue can be rebuilt from x and y, or must be carried along. */
    .blue = {
        .filler = 6.5F / 255, /* from 0 or 1: what compression does to a constant channel */
        .tilt = 0.3F,               /* 17 degrees, which most of any solid is from the z axis */
        .unit_error = 0.08F,        /* of a length, after JPEG */
        .inward = -0.15F,           /* no rounding of a steep outward normal reaches it */
        .stray_length = 0.65F,      /* shrinking a rough map without normalising stays above it */
        .long_length = 1.15F,       /* a curve takes flat to 1.2... */
        .long_share = 0.6F,         /* ...where a filled blue does so only on slopes */
        .outside_radius = 1.08F,    /* past what compression adds to a vector on the horizon... */
        .outside_share = 0.1F,      /* ...for more texels than the fringes of a bake */
        .odd_share = 0.02F,         /* of inward and stray texels in sound maps, JPEG ones too */
        .unit_share = 0.8F,         /* in object space; data gives unit vectors only by chance */
        .tilted_share = 0.25F,      /* likewise; dark data over a gentle map looks inward too */
    },
    /* Whether such a blue is other data, and not a damaged z. */
    .bevels = {
        .flat_z = 0.9F,             /* within 25 degrees of straight out */
        .flat_share = 0.4F,         /* of which a cube in object space has a sixth */
        .away_z = -0.75F,           /* 140 degrees, as an eighth of a sphere is... */
        .away_share = 0.03F,        /* ...and of the rest only a bake's stray rays */
    },
    .blue_data = {
        .z_correlation = -0.3F,     /* z falls as the tilt rises, however it was scaled */
        .least_range = 0.15F,       /* unless a layout says so, blue must vary beyond noise... */
        .least_tilt = 0.1F,         /* ...or stay put where z would have fallen 6 steps... */
        .longest_low = 0.6F,        /* ...and shorten a tenth more than averaging does */
    },
    .inverted_z = {
        .share = 0.8F,              /* of the vectors point inward; the rest may be walls */
        .least_tilt = 0.04F,        /* on flatter ground an inverted z equals an empty blue */
        .correlation = 0.5F,        /* of tilt and blue, which is near 0 for an empty blue */
        .least_rise = 0.7F,         /* of the rise that is due on the steepest slopes */
    },
    .curve = {
        .gamma = 2.2F,              /* what programs use in place of the sRGB curve */
        .srgb_preference = 0.012F,  /* it is 2 steps from gamma 2.2 at flat, and commoner */
        .rgb_miss = 0.1F,           /* a map's own centre is only roughly flat... */
        .other_miss = 0.06F,        /* ...but with no lengths to confirm a curve, ask for more */
        .together = 0.12F,          /* a curve moves the centres of x and y alike */
        .ridge = 0.005F,            /* x equals y to a step on diagonal ridges */
        .lossy_slats = 0.04F,       /* the length error of sound slats in a JPEG */
        .extreme = 0.02F,           /* keeps the exponent finite for a centre at 0 or 1 */
        .steepest = 6,              /* gamma 2.2 applied twice is 4.8 */
    },
    .unsigned_z = {
        .sloping = 0.02F,           /* at this tilt the two readings of z differ by a step */
        .exact_gain = 6,            /* times closer to unit length than as stored */
        .most_error = 0.16F,        /* what JPEG and resizing add to a true case */
        .shortest_top = 0.85F,      /* flat ground has unit length under either reading */
        .inward_error = 0.07F,      /* a fair fit is enough where vectors point inward... */
        .inward = -0.1F,            /* ...this far, which averaging never causes */
        .overshoot = 1.05F,         /* averaging does not lengthen vectors either */
        .lossy_flat = 0.83F,        /* shorter flat ground means that the whole map was scaled */
        .least_tilt = 0.15F,        /* gentler slopes cannot tell it from averaging */
        .least_fall = 1.7F,         /* z falls twice as fast as is due, less some noise */
        .least_gap = 0.18F,         /* between the due z and the stored one */
        .lossy_gap = 0.27F,         /* JPEG lowers z on dark slopes by up to this much... */
        .lossy_bright = 0.86F,      /* ...but keeps it above this on the bright ones */
        .sure_error = 0.05F,        /* halving a map with sharp edges gives 0.08... */
        .sure_gap = 0.33F,          /* ...and a gap of up to 0.3 */
    },
    .length = {
        .scaled_top = 0.94F,        /* averaging leaves some flat ground longer than this... */
        .scaled_spread = 0.03F,     /* ...and never shortens all vectors this evenly */
        .short_top = 0.83F,         /* a reduced scan of rough ground stays above it */
        .lossy_short_top = 0.86F,   /* higher, since noise widens the spread */
        .short_median = 0.75F,      /* averaging does not take a quarter off most vectors */
        .flat_tilt = 0.001F,        /* a flat vector is right at any length */
        .sloping = 0.06F,           /* flat vectors cannot be stored too long, so look here */
        .long_median = 1.06F,       /* JPEG moves a median by under 0.04 */
        .upright = 0.98F,           /* z on such slopes is at most 0.97 */
        .long_top = 1.12F,          /* ringing from a sharp resize stays below it... */
        .long_outlier = 1.25F,      /* ...and its worst texels below this */
        .blueless_outlier = 1.1F,   /* x and y alone are wrong only outside the unit disc */
        .blueless_lossy_top = 1.2F, /* compression pushes a few steep ones outside it */
        .filled = 0.997F,           /* blue is 255 */
        .filled_least = 1.04F,      /* on gentler slopes a true z rounds to 255 too */
        .filled_most = 1.42F,       /* the root of 2: x and y are still within the unit disc */
        .unit_within = 0.05F,       /* normalising would change little */
        .uneven_median = 0.84F,     /* a reduced scan of rough ground has a median of 0.87... */
        .uneven_low = 0.7F,         /* ...and a lowest tenth of 0.8 */
        .uneven_top = 1.18F,        /* JPEG lifts the top tenth of a sharp map to 1.08 */
    },
    .likeness = {
        .outward_share = 0.35F,     /* an unsigned z turns a third of a steep map inward */
        .outward = -0.05F,          /* a wall, with noise */
        .bent_within = 0.22F,       /* of unit length; a curve or a lean can centre any picture */
        .within = 0.8F,             /* a map at a fifth of its length is past fixing */
        .fair_curved = 0.82F,       /* the shortest median length, as for `bent_within` */
        .fair = 0.38F,              /* greyer than this is a bluish picture */
        .flat_within = 0.03F,       /* four steps: a lone colour that only a flat map would have */
    },
    /* A transparent texel outside these holds no normal. */
    .background = {
        .inward = -0.2F,            /* past any wall */
        .shortest = 0.3F,           /* mid grey, which editors fill with */
        .longest = 1.3F,            /* white, likewise */
        .hemi_oct_share = 0.02F,    /* there black is on the horizon, which a steep map reaches */
    },
    .layout = {
        .least_pixels = 256,        /* fewer give no steady measure of curl */
        .diamond = 1.03F,           /* an outward oct map has |x| + |y| <= 1, give or take */
        .curl_ratio = 0.5F,         /* another layout must halve the curl... */
        .curl_gain = 0.002F,        /* ...and by more than rounding accounts for */
    },
    .lean = {
        .alike = 0.1F,              /* levels shift red and green alike; shingles do not */
    },
    .green = {
        .least_z = 0.25F,           /* keeps a few nearly vertical texels from outvoting the rest */
        .blur = 2,                  /* the sigma that takes out JPEG's noise */
        .plain = 0.65,              /* a correlation that is believed even of a few blocks... */
        .plain_sigmas = 4.5,        /* ...if chance is this unlikely, counting texels */
        .exact = 0.95,              /* in place of plain, where one feature may fill a tiny map */
        .few_sigmas = 3,            /* by blocks, which shows that it does not */
        .faint = 0.1,               /* a weaker one is never believed */
        .block_sigmas = 5,          /* between the two, chance must be this unlikely by blocks */
        .blurred_sigmas = 7,        /* more, since a blur ties neighbouring blocks together */
        .part_margin = 2,           /* times those, to decide from a part of the map */
        .decisive = 0.3,            /* a blur could add nothing to this */
    },
    .seam = {
        .beside = 4,                /* lines beside each border, which give its usual step */
        .least_step = 0.012F,       /* three steps, or 1.3 degrees, do not show */
        .step_ratio = 1.15F,        /* of the usual step */
        .related = 0.2F,            /* neighbours that correlate less are noise, and hide it */
        .unrelated = 0.4F,          /* of the neighbours' correlation; a crop has about none */
        .groove = 0.6F,             /* of the step is left once a joint's two walls are mirrored */
        .cliff = 5,                 /* times the usual step is a seam, related or not */
    },
    .atlas = {
        .flat = 1.1F / 255,         /* from a half: bakers fill with 127 or 128 */
        .filler_share = 0.25F,      /* of a box, which then lies at an island's edge */
        .least_slope = 0.02F,       /* rounding alone leaves a quarter of this as curl */
        .torn = 0.25F,              /* of the slopes round a box; a cut averages a half */
        .torn_share = 0.25F,        /* of those boxes; a groove beside flat ground has none */
        .least_length = 0.4F,       /* of torn edges, in sides of the image: one small island */
        .cut_length = 0.8F,         /* more, since joints beside flat ground tear a little too */
        .stray_share = 0.2F,        /* of smooth relief repeats its neighbours by chance */
    },
};
/* clang-format on */

#endif
