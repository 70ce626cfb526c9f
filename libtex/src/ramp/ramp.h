/* The inside of a ramp, and building one a row at a time. */
#ifndef TEX_RAMP_RAMP_H
#define TEX_RAMP_RAMP_H

#include "core/text.h"
#include "ramp/curve.h"

/* How far from 0 a position or a colour component may be. */
#define TEX_RAMP_REACH 1e6

/* From here on, a position that is a bare number was meant as a percentage. */
#define TEX_FAR_POSITION 5

typedef struct tex_ramp_row {
    char *name; /* either text may be NULL */
    char *description;
    tex_stop *stops;
    size_t stop_count;
    tex_mixing own;    /* only the keys in `own_keys` count */
    uint32_t own_keys; /* bit i is parameter i of tex_ramp_row_table */
    tex_curve curve;
} tex_ramp_row;

struct tex_ramp {
    char *name; /* any of the three may be NULL */
    char *description;
    char *schema;
    tex_ramp_params params;
    bool atlas;
    double fit_error;
    size_t row_count;
    tex_ramp_row rows[];
};

/* With empty rows. Give each its stops, then finish with tex_ramp_set_params. */
tex_status tex_ramp_allocate(tex_ramp **ramp, size_t row_count, tex_error *error);
/* Checks, copies and sorts the stops. */
tex_status tex_ramp_row_set_stops(tex_ramp_row *row, const tex_stop *stops, size_t count,
                                  tex_error *error);
/* Replaces `*field` with a copy of `text`, which may be NULL. */
tex_status tex_ramp_set_text(char **field, const char *text, tex_error *error);
/* Passes `status` on, after releasing the ramp if it is a failure. */
tex_status tex_ramp_keep_if_ok(tex_ramp **ramp, tex_status status);

/* Turns an atlas into the plain ramp of one of its rows. */
void tex_ramp_keep_row(tex_ramp *ramp, size_t row);

tex_status tex_check_stop_count(size_t count, tex_error *error);
/* Keeps the order of ties. `count` is at most TEX_MAX_STOPS. */
void tex_sort_stops(tex_stop *sorted, const tex_stop *stops, size_t count);
/* Gives each stop whose position is NaN one: 0 first, 1 last, and evenly spread between. */
void tex_spread_stops(tex_stop *stops, size_t count);

#endif
