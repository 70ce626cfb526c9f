/* Spaces that other programs write and mix colours in, and that presets lack. */
#ifndef TEX_COLOR_FOREIGN_H
#define TEX_COLOR_FOREIGN_H

#include <tex/color.h>

typedef struct tex_foreign_space {
    const char *name; /* in CSS */
    /* The space of ours with a hue in the same place, if any. Values mix as a colour of it. */
    tex_space stand_in;
    uint32_t unlike; /* a bit for each component that plays another part in the stand-in */
    tex_color (*to_color)(const double values[3]); /* opaque */
    void (*from_color)(double values[3], tex_color color);
} tex_foreign_space;

/* CIELAB's white is D50, and its lightness runs to 100. */
extern const tex_foreign_space tex_cielab, tex_cielch, tex_hwb, tex_display_p3;

#endif
