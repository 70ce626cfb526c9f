/* Where everything lies on the editor's screen, for both drawing and the mouse. */
#ifndef TEXKIT_EDITOR_LAYOUT_H
#define TEXKIT_EDITOR_LAYOUT_H

#include "edit/interactive.h"
#include "term/window.h"

enum { EDITOR_MOST_HINTS = 24 };

/* An entry in the line of keys. A click on its nth cell presses its nth key, or else its last. */
typedef struct editor_hint {
    const char *shown;
    const char *action;
    int keys[4];
    const char *in_ascii; /* where `shown` is not */
} editor_hint;

/* Columns within a line of the list of settings, which reads: group, key, < value >. */
enum { LIST_KEY = 11, LIST_LESS = 28, LIST_VALUE = 30, LIST_MORE = 43, LIST_COLUMNS = 44 };

typedef struct editor_layout {
    term_window window;
    bool fits;
    uint32_t side; /* of the picture, in pixels */
    term_area picture;
    term_area list;
    term_area strip; /* no rows if there is no ramp */
    term_area markers;
    term_area status;
    size_t hint_count;
    const editor_hint *hints[EDITOR_MOST_HINTS];
    term_area hint_areas[EDITOR_MOST_HINTS];
} editor_layout;

static inline bool area_holds(term_area area, int column, int row) {
    return (uint32_t)column - area.column < area.columns && (uint32_t)row - area.row < area.rows;
}

/* The column of the strip that a stop is marked at. */
uint32_t editor_stop_column(const editor_layout *layout, tex_edit_choice choice, size_t stop);

#endif
