/* For the program: its start, its terminal and its interrupts. The library calls none of this. */
#ifndef TEX_PLATFORM_CONSOLE_H
#define TEX_PLATFORM_CONSOLE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

/* Call first in main. Makes the arguments UTF-8 with wildcards expanded, the standard streams
 * binary, and a closed pipe an error like any other. */
void tex_console_start(int *argc, char ***argv);

bool tex_is_terminal(FILE *stream);
/* Keeps other threads from printing to `stream`. A thread may lock it again. */
void tex_lock_stream(FILE *stream);
void tex_unlock_stream(FILE *stream);

/* Of standard output. What is unknown is 0. */
typedef struct tex_terminal_size {
    uint32_t columns, rows;
    uint32_t width, height; /* in pixels */
} tex_terminal_size;

tex_terminal_size tex_terminal_measure(void);

/* The cells that a Unicode character takes: 0, 1 or 2, or -1 if it cannot be printed. */
int tex_character_columns(uint32_t code);

/* Turns off echo and line editing, and prints `enter`. Until the release, signals arrive only
 * through tex_terminal_read. `leave` is borrowed, and printed by the release, which also happens
 * at exit and in a crash. Gives 0 or an errno value. */
int tex_terminal_take(const char *enter, const char *leave);
void tex_terminal_release(void);
/* From the next take on, Ctrl-C and Ctrl-Z are the bytes 3 and 26 rather than signals. */
void tex_terminal_claim_control_keys(void);
/* After the release: if a signal caused TEX_TERMINAL_END, lets it end the process. */
void tex_terminal_pass_signal(void);
/* Releases, stops until continued, and takes the terminal again. Windows only redraws. */
void tex_terminal_suspend(void);

enum {
    TEX_TERMINAL_TIMEOUT = -1,
    TEX_TERMINAL_RESIZED = -2, /* or otherwise in need of drawing afresh */
    TEX_TERMINAL_SUSPEND = -3, /* Ctrl-Z */
    TEX_TERMINAL_END = -4      /* Ctrl-C, another ending signal, or the end of input */
};

/* The next byte of input, with keys and the mouse as xterm sends them, or one of the above. Waits
 * up to `milliseconds`, or for good if that is negative. */
int tex_terminal_read(int milliseconds);

/* Between hold and release, the first Ctrl-C or like signal is only noted. */
void tex_hold_interrupts(void);
bool tex_is_interrupted(void);
/* Ends the process if one was noted. */
void tex_release_interrupts(void);

#endif
