#include "platform/console.h"

#include "platform/system.h"
#include "platform/windows/win32.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { BUFFER_BYTES = 1 << 16, CLOSING_MS = 4000 };

static const DWORD outputs[] = {STD_OUTPUT_HANDLE, STD_ERROR_HANDLE};

/* The console outlives us, so whatever we change is put back. */
static struct {
    UINT code_page;
    DWORD modes[2];
} usual;

static struct {
    const char *leave;
    DWORD usual_mode;
    HANDLE ending; /* an event, set by Ctrl-C */
    _Atomic bool held;
    bool claims_control_keys, wants_redraw;
    char sequence[TEX_SEQUENCE_SIZE];
    size_t bytes_read;
} terminal;

static _Atomic bool holding_interrupts, interrupted;

static void restore_console(void) {
    tex_terminal_release();
    for (size_t i = 2; i-- > 0;) {
        if (usual.modes[i])
            SetConsoleMode(GetStdHandle(outputs[i]), usual.modes[i]);
    }
    if (usual.code_page)
        SetConsoleOutputCP(usual.code_page);
}

static void finish(void) {
    fflush(stdout);
    fflush(stderr);
    restore_console();
}

static void end_as_interrupted(void) {
    finish();
    ExitProcess(CONTROL_C_EXIT);
}

/* Windows calls this on a thread of its own. */
static BOOL WINAPI hear_control(DWORD event) {
    const bool by_key = event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT;
    if (by_key && terminal.held)
        return SetEvent(terminal.ending);
    /* The process ends when this returns, and the editor has changes to put away first. */
    if (terminal.held && terminal.claims_control_keys && SetEvent(terminal.ending))
        Sleep(CLOSING_MS);
    if (by_key && holding_interrupts && !atomic_exchange(&interrupted, true))
        return TRUE;
    restore_console();
    return FALSE;
}

static LONG WINAPI hear_crash(EXCEPTION_POINTERS *exception) {
    (void)exception;
    restore_console();
    return EXCEPTION_CONTINUE_SEARCH;
}

static void hear_abort(int number) {
    (void)number;
    restore_console();
}

void tex_console_start(int *argc, char ***argv) {
    int count = 0;
    char **arguments = tex_expanded_arguments(&count);
    if (!arguments) {
        fputs("out of memory\n", stderr);
        exit(2);
    }
    *argc = count;
    *argv = arguments;
    _setmode(_fileno(stdin), _O_BINARY);
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);
    for (size_t i = 0; i < 2; i++) {
        HANDLE output = GetStdHandle(outputs[i]);
        if (GetConsoleMode(output, &usual.modes[i]))
            SetConsoleMode(output, (usual.modes[i] & ~(DWORD)DISABLE_NEWLINE_AUTO_RETURN) |
                                       ENABLE_PROCESSED_OUTPUT |
                                       ENABLE_VIRTUAL_TERMINAL_PROCESSING);
    }
    /* Builds run many of us at once on one console, and need not disturb it. */
    if (usual.modes[0] || usual.modes[1]) {
        usual.code_page = GetConsoleOutputCP();
        SetConsoleOutputCP(CP_UTF8);
        /* Unbuffered, a character may reach the console in pieces. Whoever waits must flush. */
        setvbuf(stdout, NULL, _IOFBF, BUFFER_BYTES);
        setvbuf(stderr, NULL, _IOFBF, BUFFER_BYTES);
    }
    atexit(finish);
    signal(SIGABRT, hear_abort);
    SetUnhandledExceptionFilter(hear_crash);
    SetConsoleCtrlHandler(hear_control, TRUE);
}

bool tex_is_terminal(FILE *stream) {
    DWORD mode = 0;
    return GetConsoleMode((HANDLE)_get_osfhandle(_fileno(stream)), &mode);
}

void tex_lock_stream(FILE *stream) {
    _lock_file(stream);
}

void tex_unlock_stream(FILE *stream) {
    _unlock_file(stream);
}

tex_terminal_size tex_terminal_measure(void) {
    CONSOLE_SCREEN_BUFFER_INFO screen;
    if (!GetConsoleScreenBufferInfo(GetStdHandle(STD_OUTPUT_HANDLE), &screen))
        return (tex_terminal_size){0};
    return (tex_terminal_size){
        .columns = (uint32_t)(screen.srWindow.Right - screen.srWindow.Left + 1),
        .rows = (uint32_t)(screen.srWindow.Bottom - screen.srWindow.Top + 1)};
}

int tex_character_columns(uint32_t code) {
    /* The blocks that Unicode's East Asian Width calls wide or full-width, and the emoji. */
    static const uint32_t wide[][2] = {{0x1100, 0x115f},   {0x2e80, 0x303e},   {0x3041, 0xa4cf},
                                       {0xa960, 0xa97f},   {0xac00, 0xd7a3},   {0xf900, 0xfaff},
                                       {0xfe30, 0xfe6f},   {0xff01, 0xff60},   {0xffe0, 0xffe6},
                                       {0x1f300, 0x1f64f}, {0x1f680, 0x1f6ff}, {0x1f900, 0x1faff},
                                       {0x20000, 0x3fffd}};
    if (code < 0x20 || (code >= 0x7f && code < 0xa0))
        return -1;
    WORD kind = 0;
    if (code >= 0x300 && code <= 0xffff)
        GetStringTypeW(CT_CTYPE3, &(wchar_t){(wchar_t)code}, 1, &kind);
    if (kind & C3_NONSPACING && !(kind & C3_ALPHA))
        return 0;
    for (size_t i = 0; i < sizeof wide / sizeof *wide; i++) {
        if (code >= wide[i][0] && code <= wide[i][1])
            return 2;
    }
    return 1;
}

int tex_terminal_take(const char *enter, const char *leave) {
    HANDLE input = GetStdHandle(STD_INPUT_HANDLE);
    if (!terminal.ending)
        terminal.ending = CreateEventW(NULL, TRUE, FALSE, NULL);
    /* Extended flags without quick edit let the mouse reach us, rather than select text. */
    const DWORD mode = ENABLE_WINDOW_INPUT | ENABLE_MOUSE_INPUT | ENABLE_EXTENDED_FLAGS |
                       (terminal.claims_control_keys ? 0 : ENABLE_PROCESSED_INPUT);
    if (!terminal.ending || !GetConsoleMode(input, &terminal.usual_mode) ||
        !SetConsoleMode(input, mode))
        return tex_last_error();
    terminal.leave = leave;
    terminal.held = true;
    fputs(enter, stdout);
    fflush(stdout);
    return 0;
}

void tex_terminal_release(void) {
    if (!terminal.held)
        return;
    terminal.held = false;
    fputs(terminal.leave, stdout);
    fflush(stdout);
    SetConsoleMode(GetStdHandle(STD_INPUT_HANDLE), terminal.usual_mode);
    FlushConsoleInputBuffer(GetStdHandle(STD_INPUT_HANDLE));
}

void tex_terminal_claim_control_keys(void) {
    terminal.claims_control_keys = true;
}

void tex_terminal_pass_signal(void) {
    if (terminal.ending && WaitForSingleObject(terminal.ending, 0) == WAIT_OBJECT_0)
        end_as_interrupted();
}

void tex_terminal_suspend(void) {
    terminal.wants_redraw = true;
}

int tex_terminal_read(int milliseconds) {
    const double deadline = tex_seconds() + milliseconds / 1000.0;
    const HANDLE awaited[] = {terminal.ending, GetStdHandle(STD_INPUT_HANDLE)};
    while (!terminal.sequence[terminal.bytes_read]) {
        if (terminal.wants_redraw) {
            terminal.wants_redraw = false;
            return TEX_TERMINAL_RESIZED;
        }
        const double left = deadline - tex_seconds();
        const DWORD patience = milliseconds < 0 ? INFINITE : left > 0 ? (DWORD)(left * 1000) : 0;
        const DWORD woken = WaitForMultipleObjects(2, awaited, FALSE, patience);
        if (woken == WAIT_TIMEOUT)
            return TEX_TERMINAL_TIMEOUT;
        INPUT_RECORD record = {0};
        DWORD count = 0;
        if (woken != WAIT_OBJECT_0 + 1 || !ReadConsoleInputW(awaited[1], &record, 1, &count))
            return TEX_TERMINAL_END;
        terminal.wants_redraw = record.EventType == WINDOW_BUFFER_SIZE_EVENT;
        tex_translate_input(terminal.sequence, &record);
        terminal.bytes_read = 0;
    }
    return (unsigned char)terminal.sequence[terminal.bytes_read++];
}

void tex_hold_interrupts(void) {
    holding_interrupts = true;
}

bool tex_is_interrupted(void) {
    return interrupted;
}

void tex_release_interrupts(void) {
    holding_interrupts = false;
    if (interrupted)
        end_as_interrupted();
}
