#include "term/display.h"

#include "cli.h"
#include "term/cells.h"
#include "term/graphics.h"
#include "term/grid.h"
#include "term/picture.h"
#include "term/text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

/* Terminals that know this mode show nothing of a frame until all of it has come. */
#define BEGIN_FRAME "\033[?2026h"
#define END_FRAME "\033[?2026l"
#define HOME "\033[H"
#define ERASE_BELOW "\033[J"
#define ERASE_RIGHT "\033[K"
#define SAVE_CURSOR "\0337"
#define RESTORE_CURSOR "\0338"

enum { PROMPT_ROWS = 2, FIRST_KITTY_ID = 0x74657800 };

/* Panels on their way to the terminal. */
typedef struct frame {
    term_window window;
    bool redraws;
    const term_panel *panels;
    tex_image *pictures;
    size_t count;
    size_t per_band;
    uint32_t slot_columns; /* of each panel, without the gap */
    FILE *out;             /* gathers `bytes`, so that they leave in one write */
    char *bytes;
    size_t size;
    uint32_t rows_printed;
} frame;

static term_grid grid_for_show(const term_window *window, size_t count) {
    return term_grid_of(window, count, window->rows - MIN(window->rows, (uint32_t)PROMPT_ROWS),
                        true);
}

static term_grid grid_for_screen(const term_window *window, const term_screen *screen,
                                 size_t count) {
    const uint32_t kept = MAX(screen->status_lines, 1U);
    return term_grid_of(window, count, window->rows - MIN(window->rows, kept), false);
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
    f->out = open_memstream(&f->bytes, &f->size);
    if (!f->pictures || !f->out)
        return fail_memory(error);
    for (size_t i = 0; i < f->count; i++) {
        const term_panel *panel = &f->panels[i];
        const tex_shape size = term_grid_fit(grid, &f->window, panel->image->shape);
        TRY(term_picture_of(&f->pictures[i], panel, size.width, size.height, error));
        const uint32_t picture_columns = term_cells(size.width, f->window.cell_width);
        const uint32_t label_columns = term_text_columns(panel->label);
        f->slot_columns = MAX(f->slot_columns, MAX(picture_columns, label_columns));
    }
    f->slot_columns = MIN(f->slot_columns, grid.columns);
    return TEX_OK;
}

/* Past stdio, which would send a terminal one line at a time, and give up at a signal. */
static tex_status write_all(const char *bytes, size_t size, tex_error *error) {
    fflush(stdout);
    for (size_t sent = 0; sent < size;) {
        const ssize_t written = write(STDOUT_FILENO, bytes + sent, size - sent);
        if (written < 0 && errno != EINTR)
            return tex_fail(error, TEX_ERROR_IO, "standard output: cannot write: %s",
                            strerror(errno));
        sent += written < 0 ? 0 : (size_t)written;
    }
    return TEX_OK;
}

/* Sends the frame unless `status` is a failure, and releases it. */
static tex_status end_frame(frame *f, tex_status status, tex_error *error) {
    bool whole = f->out && !ferror(f->out);
    whole = f->out && fclose(f->out) == 0 && whole && f->bytes;
    if (status == TEX_OK)
        status = whole ? write_all(f->bytes, f->size, error) : fail_memory(error);
    for (size_t i = 0; f->pictures && i < f->count; i++)
        tex_image_free(&f->pictures[i]);
    free(f->pictures);
    free(f->bytes);
    return status;
}

/* Erasing comes first: after a full line, it would take the last cell with it. */
static void begin_line(const frame *f, bool erase) {
    if (f->redraws && erase)
        fputs(ERASE_RIGHT, f->out);
}

static void end_line(frame *f) {
    fputs(f->redraws ? "\r\n" : "\n", f->out);
    f->rows_printed++;
}

static size_t band_end(const frame *f, size_t first) {
    return MIN(first + f->per_band, f->count);
}

static uint32_t band_rows(const frame *f, size_t first) {
    uint32_t height = 0;
    for (size_t i = first; i < band_end(f, first); i++)
        height = MAX(height, f->pictures[i].shape.height);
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
            fprintf(f->out, "%*s", (int)(area.column - column), "");
            term_print_cells(f->out, &f->window, &f->pictures[i], 2 * ((int64_t)row - area.row));
            column = area.column + area.columns;
        }
        begin_line(f, column < f->window.columns);
        end_line(f);
    }
}

static tex_status print_pixels(const frame *f, size_t index, term_area area, tex_error *error) {
    const tex_image *picture = &f->pictures[index];
    if (f->window.display == TERM_DISPLAY_SIXEL)
        return term_print_sixel(f->out, picture, error);
    if (f->window.display == TERM_DISPLAY_ITERM)
        return term_print_iterm(f->out, picture, area.columns, area.rows, error);
    return term_print_kitty(f->out, picture, f->redraws ? FIRST_KITTY_ID + (uint32_t)index : 0,
                            error);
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
        fprintf(f->out, SAVE_CURSOR "\033[%uA\033[%uG", rows - area.row, area.column + 1);
        TRY(print_pixels(f, i, area, error));
        fputs(RESTORE_CURSOR, f->out);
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
        fprintf(f->out, "%*s", i == first ? 0 : TERM_GAP_COLUMNS, "");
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
    frame f = {.window = term_window_of(display), .panels = panels, .count = count};
    tex_status status = begin_frame(&f, grid_for_show(&f.window, count), error);
    if (status == TEX_OK)
        status = print_bands(&f, error);
    return end_frame(&f, status, error);
}

void term_swatch(const tex_image *ramp, uint32_t columns, term_display display) {
    const term_window window = term_window_of(display);
    tex_image picture;
    if (term_picture_of(&picture, &(term_panel){.image = ramp}, columns, 2, NULL) == TEX_OK)
        term_print_cells(stdout, &window, &picture, 0);
    else
        printf("%*s", (int)columns, "");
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
    fputs(HOME, f->out);
    if (f->window.display == TERM_DISPLAY_KITTY) {
        for (size_t i = f->count; i < screen->panels_drawn; i++)
            term_delete_kitty(f->out, FIRST_KITTY_ID + (uint32_t)i);
    } else if (f->window.display == TERM_DISPLAY_SIXEL) {
        /* Erasing under sixels flickers, so it is done only when they cover other pixels. */
        const uint64_t outline = outline_of(f);
        if (outline != screen->outline)
            fputs(ERASE_BELOW, f->out);
        screen->outline = outline;
    }
    screen->panels_drawn = f->count;
}

static void print_status(const frame *f, const char *text, uint32_t most_lines) {
    const uint32_t rows_left = f->window.rows - MIN(f->window.rows - 1, f->rows_printed);
    fputs(ERASE_BELOW, f->out);
    for (uint32_t line = 0; *text && line < MIN(most_lines, rows_left); line++) {
        fputs(line ? "\r\n" : "", f->out);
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
               .count = count};
    screen->window = (term_area){.columns = f.window.columns, .rows = f.window.rows};
    tex_status result = begin_frame(&f, grid_for_screen(&f.window, screen, count), error);
    if (result == TEX_OK) {
        fputs(BEGIN_FRAME, f.out);
        clear_leftovers(&f, screen);
        result = print_bands(&f, error);
        print_status(&f, status ? status : "", screen->status_lines);
        fputs(END_FRAME, f.out);
        screen->area = count ? area_of(&f, 0, band_rows(&f, 0)) : (term_area){0};
    }
    return end_frame(&f, result, error);
}

void term_remove(term_screen *screen) {
    term_redraw(screen, NULL, 0, NULL, NULL);
}
