/* Following files for --watch. It polls by name, so it survives editors that save by rename, files
 * that do not exist yet, and network drives. */
#ifndef TEXKIT_WATCH_H
#define TEXKIT_WATCH_H

#include "term/display.h"

/* How often to call watch_poll. */
#define WATCH_INTERVAL_MS 60

/* Start from {0}. */
typedef struct watch_list {
    struct watched_file *files;
    size_t count;
    bool settling;
    bool feeds_back; /* an output was one of the inputs, so watching is of no use */
} watch_list;

/* Call it before reading the file, so that no change is missed. An empty or known path is passed
 * over. */
tex_status watch_add(watch_list *list, const char *path, tex_error *error);

/* The same, as a tex_path_visitor. */
tex_status watch_visit(void *list, const char *path, tex_error *error);

/* A file that was just written, which counts as changed only when it is deleted. */
tex_status watch_add_output(watch_list *list, const char *path, tex_error *error);
/* Whether `path` leads to a file on the list that is no output. */
bool watch_reads(const watch_list *list, const char *path);

/* Adds a material file and every file that it names. */
tex_status watch_add_material(watch_list *list, const char *path, tex_error *error);

/* True once, when files have changed and then stayed the same since the previous call. */
bool watch_poll(watch_list *list);

typedef enum watch_event { WATCH_CHANGED, WATCH_RESIZED } watch_event;

/* Sleeps until watch_poll is true, or until the window no longer has the size at which `screen`
 * was drawn. That may be NULL. */
watch_event watch_wait(watch_list *list, const term_screen *screen);

/* Empties the list. */
void watch_clear(watch_list *list);

#endif
