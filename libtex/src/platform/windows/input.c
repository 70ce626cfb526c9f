/* A console reports keys and the mouse as records. The program reads xterm's sequences. */
#include "platform/windows/win32.h"

/* xterm's bits for Shift, Alt and Ctrl. */
static int modifiers_of(DWORD state) {
    return (state & SHIFT_PRESSED ? 1 : 0) |
           (state & (LEFT_ALT_PRESSED | RIGHT_ALT_PRESSED) ? 2 : 0) |
           (state & (LEFT_CTRL_PRESSED | RIGHT_CTRL_PRESSED) ? 4 : 0);
}

static void translate_character(char sequence[TEX_SEQUENCE_SIZE], wchar_t unit) {
    /* A character past U+FFFF comes as two records. */
    static wchar_t first_half;
    if (!IS_HIGH_SURROGATE(unit)) {
        const wchar_t units[] = {first_half, unit, L'\0'};
        tex_narrow(sequence, TEX_SEQUENCE_SIZE, units + !(first_half && IS_LOW_SURROGATE(unit)));
    }
    first_half = IS_HIGH_SURROGATE(unit) ? unit : 0;
}

static void translate_key(char sequence[TEX_SEQUENCE_SIZE], const KEY_EVENT_RECORD *key) {
    static const struct {
        WORD key;
        int number;
        char final;
    } named[] = {{VK_UP, 1, 'A'},    {VK_DOWN, 1, 'B'}, {VK_RIGHT, 1, 'C'},  {VK_LEFT, 1, 'D'},
                 {VK_HOME, 1, 'H'},  {VK_END, 1, 'F'},  {VK_INSERT, 2, '~'}, {VK_DELETE, 3, '~'},
                 {VK_PRIOR, 5, '~'}, {VK_NEXT, 6, '~'}};
    const int modifiers = modifiers_of(key->dwControlKeyState);
    /* Alt with digits gives its character when it is let go. */
    if (!key->bKeyDown && key->wVirtualKeyCode != VK_MENU)
        return;
    for (size_t i = 0; i < sizeof named / sizeof *named; i++) {
        if (key->wVirtualKeyCode == named[i].key) {
            snprintf(sequence, TEX_SEQUENCE_SIZE, "\033[%d;%d%c", named[i].number, modifiers + 1,
                     named[i].final);
            return;
        }
    }
    if (key->wVirtualKeyCode == VK_TAB && key->dwControlKeyState & SHIFT_PRESSED)
        snprintf(sequence, TEX_SEQUENCE_SIZE, "\033[Z");
    else if (key->uChar.UnicodeChar)
        translate_character(sequence, key->uChar.UnicodeChar);
}

static int button_of(DWORD buttons) {
    return buttons & FROM_LEFT_1ST_BUTTON_PRESSED ? 0 : buttons & RIGHTMOST_BUTTON_PRESSED ? 2 : 1;
}

static void translate_mouse(char sequence[TEX_SEQUENCE_SIZE], const MOUSE_EVENT_RECORD *mouse) {
    enum { BUTTONS = 7, MOTION = 32, WHEEL = 64 };
    static DWORD held;
    const DWORD buttons = mouse->dwButtonState & BUTTONS;
    const DWORD changed = buttons ^ held;
    int code = 0;
    if (mouse->dwEventFlags & MOUSE_WHEELED)
        code = WHEEL + ((SHORT)HIWORD(mouse->dwButtonState) < 0);
    else if (mouse->dwEventFlags & MOUSE_HWHEELED || !(buttons | changed))
        return;
    else
        code = changed ? button_of(changed) : MOTION + button_of(buttons);
    const bool released = code < MOTION && !(changed & buttons);
    held = code < WHEEL ? buttons : held;
    /* Positions count from the top of the scrollback. */
    CONSOLE_SCREEN_BUFFER_INFO screen = {0};
    GetConsoleScreenBufferInfo(GetStdHandle(STD_OUTPUT_HANDLE), &screen);
    snprintf(sequence, TEX_SEQUENCE_SIZE, "\033[<%d;%d;%d%c",
             code + 4 * modifiers_of(mouse->dwControlKeyState),
             mouse->dwMousePosition.X - screen.srWindow.Left + 1,
             mouse->dwMousePosition.Y - screen.srWindow.Top + 1, released ? 'm' : 'M');
}

void tex_translate_input(char sequence[TEX_SEQUENCE_SIZE], const INPUT_RECORD *record) {
    sequence[0] = '\0';
    if (record->EventType == KEY_EVENT)
        translate_key(sequence, &record->Event.KeyEvent);
    else if (record->EventType == MOUSE_EVENT)
        translate_mouse(sequence, &record->Event.MouseEvent);
}
