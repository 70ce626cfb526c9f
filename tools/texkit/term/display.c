#include "term/display.h"

#include "common.h"
#include "term/canvas.h"
#include "term/cells.h"
#include "term/grid.h"
#include "term/picture.h"
#include "term/text.h"

#include <stdio.h>
#include <stdlib.h>

#define HOME "\033[H"
#define ERASE_BELOW "\033[J"
#define ERASE_RIGHT "\033[K"
#define SAVE_CURSOR "\0337"
#define RESTORE_CURSOR "\0338"

enum { PROMPT_ROWS = 2 };

/* Panels on their way to the terminal. */
typedef struct frame {
    term_window window;
    bool redraws;
    const term_panel *panels;
    tex_image *pictures;
    size_t count;
    size_t per_band;
    uint32_t slot_columns; /* of each panel, without the gap */
    tex_buffer *out;       /* gathers the frame, so that it leaves in one write */
    uint32_t rows_printed;
} frame;

static term_grid grid_for_show(const term_window *window, size_t count) {
    return term_grid_of(window, count, window->rows - TEX_MIN(window->rows, (uint32_t)PROMPT_ROWS),
                        true);
}

static term_grid grid_for_screen(const term_window *window, const term_screen *screen,
                                 size_t count) {
    const uint32_t kept = TEX_MAX(screen->status_lines, 1U);
    return term_grid_of(window, count, window->rows - TEX_MIN(window->rows, kept), false);
}

uint32_t term_panel_side(size_t count, term_display display) {
    const term_window window = term_window_of(display);
    return term_grid_side(grid_for_show(&window, count));
}

uint32_t term_screen_side(const term_screen *screen, size_t count) {
    const term_window window = term_window_of(screen->display);
    return term_grid_side(grid_for_screen(&window, screen, count));
}

static tex_status begin_frame(frame *f, term_grid grid, tex_error *error) {
    f->per_band = grid.per_band;
    f->pictures = calloc(f->count + 1, sizeof *f->pictures);
    if (!f->pictures)
        return fail_memory(error);
    for (size_t i = 0; i < f->count; i++) {
        const term_panel *panel = &f->panels[i];
        const tex_shape size = term_grid_fit(grid, &f->window, panel->image->shape);
        TRY(term_picture_of(&f->pictures[i], panel, size.width, size.height, error));
        const uint32_t picture_columns = term_cells(size.width, f->window.cell_width);
        const uint32_t label_columns = term_text_columns(panel->label);
        f->slot_columns = TEX_MAX(f->slot_columns, TEX_MAX(picture_columns, label_columns));
    }
    f->slot_columns = TEX_MIN(f->slot_columns, grid.columns);
    return TEX_OK;
}

/* Sends the frame unless `status` is a failure, and releases it. */
static tex_status end_frame(frame *f, tex_status status, tex_error *error) {
    if (status == TEX_OK)
        status = term_send(f->out, error);
    for (size_t i = 0; f->pictures && i < f->count; i++)
        tex_image_free(&f->pictures[i]);
    free(f->pictures);
    tex_buffer_free(f->out);
    return status;
}

/* Erasing comes first: after a full line, it would take the last cell with it. */
static void begin_line(const frame *f, bool erase) {
    if (f->redraws && erase)
        tex_buffer_add(f->out, ERASE_RIGHT);
}

static void end_line(frame *f) {
    tex_buffer_add(f->out, f->redraws ? "\r\n" : "\n");
    f->rows_printed++;
}

static size_t band_end(const frame *f, size_t first) {
    return TEX_MIN(first + f->per_band, f->count);
}

static uint32_t band_rows(const frame *f, size_t first) {
    uint32_t height = 0;
    for (size_t i = first; i < band_end(f, first); i++)
        height = TEX_MAX(height, f->pictures[i].shape.height);
    return term_cells(height, f->window.cell_height);
}

/* Where a picture lies in its band. */
static term_area area_of(const frame *f, size_t index, uint32_t rows) {
    const tex_shape shape = f->pictures[index].shape;
    term_area area = {.columns = term_cells(shape.width, f->window.cell_width),
                      .rows = term_cells(shape.height, f->window.cell_height)};
    area.column = (uint32_t)(index % f->per_band) * (f->slot_columns + TERM_GAP_COLUMNS) +
                  (f->slot_columns - area.columns) / 2;
    area.row = (rows - area.rows) / 2;
    return area;
}

static void print_band_as_text(frame *f, size_t first) {
    const uint32_t rows = band_rows(f, first);
    for (uint32_t row = 0; row < rows; row++) {
        uint32_t column = 0;
        for (size_t i = first; i < band_end(f, first); i++) {
            const term_area area = area_of(f, i, rows);
            tex_buffer_print(f->out, "%*s", (int)(area.column - column), "");
            term_print_cells(f->out, &f->window, &f->pictures[i], 2 * ((int64_t)row - area.row));
            column = area.column + area.columns;
        }
        begin_line(f, column < f->window.columns);
        end_line(f);
    }
}

/* Terminals differ in where a picture leaves the cursor. So the lines are made first, which does
 * any scrolling, and each picture is put there from a saved position. */
static tex_status print_band_as_pixels(frame *f, size_t first, tex_error *error) {
    const uint32_t rows = band_rows(f, first);
    for (uint32_t row = 0; row < rows; row++) {
        begin_line(f, f->window.display != TERM_DISPLAY_SIXEL);
        end_line(f);
    }
    for (size_t i = first; i < band_end(f, first); i++) {
        const term_area area = area_of(f, i, rows);
        tex_buffer_print(f->out, SAVE_CURSOR "\033[%uA\033[%uG", rows - area.row, area.column + 1);
        TRY(term_print_pixels(f->out, &f->window, &f->pictures[i], f->redraws ? i : SIZE_MAX,
                              error));
        tex_buffer_add(f->out, RESTORE_CURSOR);
    }
    return TEX_OK;
}

static void print_labels(frame *f, size_t first) {
    bool any = false;
    for (size_t i = first; i < band_end(f, first); i++)
        any = any || f->panels[i].label;
    if (!any && band_end(f, first) == f->count)
        return;
    begin_line(f, true);
    for (size_t i = first; i < band_end(f, first); i++) {
        tex_buffer_print(f->out, "%*s", i == first ? 0 : TERM_GAP_COLUMNS, "");
        term_print_centered(f->out, f->panels[i].label, f->slot_columns);
    }
    end_line(f);
}

static tex_status print_bands(frame *f, tex_error *error) {
    for (size_t first = 0; first < f->count; first += f->per_band) {
        if (term_draws_with_text(f->window.display))
            print_band_as_text(f, first);
        else
            TRY(print_band_as_pixels(f, first, error));
        print_labels(f, first);
    }
    return TEX_OK;
}

tex_status term_show(const term_panel *panels, size_t count, term_display display,
                     tex_error *error) {
    frame f = {.window = term_window_of(display),
               .panels = panels,
               .count = count,
               .out = &(tex_buffer){0}};
    tex_status status = begin_frame(&f, grid_for_show(&f.window, count), error);
    if (status == TEX_OK)
        status = print_bands(&f, error);
    return end_frame(&f, status, error);
}

void term_swatch(const tex_image *ramp, uint32_t columns, term_display display) {
    const term_window window = term_window_of(display);
    tex_image picture;
    tex_buffer cells = {0};
    if (term_picture_of(&picture, &(term_panel){.image = ramp}, columns, 2, NULL) == TEX_OK)
        term_print_cells(&cells, &window, &picture, 0);
    if (cells.data && !cells.failed)
        fputs(cells.data, stdout);
    else
        printf("%*s", (int)columns, "");
    tex_buffer_free(&cells);
    tex_image_free(&picture);
}

static uint64_t mix(uint64_t hash, uint64_t value) {
    return (hash ^ value) * 0x100000001B3U;
}

static uint64_t outline_of(const frame *f) {
    uint64_t hash = mix(mix(mix(1, f->window.columns), f->window.rows), f->slot_columns);
    for (size_t i = 0; i < f->count; i++) {
        const tex_shape shape = f->pictures[i].shape;
        const uint8_t *pixels = f->pictures[i].pixels;
        hash = mix(hash, shape.width);
        for (size_t p = 0; p < (size_t)shape.width * shape.height; p++)
            hash = mix(hash, pixels[4 * p + 3] >= TERM_VISIBLE_ALPHA);
    }
    return hash;
}

/* Takes away what the new frame will not cover. */
static void clear_leftovers(const frame *f, term_screen *screen) {
    tex_buffer_add(f->out, HOME);
    term_keep_pictures(f->out, screen, &f->window, f->count);
    if (f->window.display == TERM_DISPLAY_SIXEL) {
        /* Erasing under sixels flickers, so it is done only when they cover other pixels. */
        const uint64_t outline = outline_of(f);
        if (outline != screen->outline)
            tex_buffer_add(f->out, ERASE_BELOW);
        screen->outline = outline;
    }
}

static void print_status(const frame *f, const char *text, uint32_t most_lines) {
    const uint32_t rows_left = f->window.rows - TEX_MIN(f->window.rows - 1, f->rows_printed);
    tex_buffer_add(f->out, ERASE_BELOW);
    for (uint32_t line = 0; *text && line < TEX_MIN(most_lines, rows_left); line++) {
        tex_buffer_add(f->out, line ? "\r\n" : "");
        text = term_print_line(f->out, text, f->window.columns);
    }
}

bool term_screen_is_resized(const term_screen *screen) {
    const term_window now = term_window_of(screen->display);
    return now.columns != screen->window.columns || now.rows != screen->window.rows;
}

tex_status term_redraw(term_screen *screen, const term_panel *panels, size_t count,
                       const char *status, tex_error *error) {
    frame f = {.window = term_window_of(screen->display),
               .redraws = true,
               .panels = panels,
               .count = count,
               .out = &(tex_buffer){0}};
    screen->window = (term_area){.columns = f.window.columns, .rows = f.window.rows};
    tex_status result = begin_frame(&f, grid_for_screen(&f.window, screen, count), error);
    if (result == TEX_OK) {
        tex_buffer_add(f.out, TERM_BEGIN_FRAME);
        clear_leftovers(&f, screen);
        result = print_bands(&f, error);
        print_status(&f, status ? status : "", screen->status_lines);
        tex_buffer_add(f.out, TERM_END_FRAME);
        screen->area = count ? area_of(&f, 0, band_rows(&f, 0)) : (term_area){0};
    }
    return end_frame(&f, result, error);
}

void term_remove(term_screen *screen) {
    term_redraw(screen, NULL, 0, NULL, NULL);
}
