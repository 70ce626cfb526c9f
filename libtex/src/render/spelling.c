/* From text to letters in the order that they are drawn: as much of Unicode's bidirectional
 * algorithm and of Arabic joining as a one-line label needs. */
#include "render/system_fonts.h"

#include "core/text.h"

enum { FIRST_ARABIC = 0x0621, FIRST_ARABIC_FORM = 0xFE80, TATWEEL = 0x0640 };

/* How many of the isolated, final, initial and medial forms each letter from FIRST_ARABIC on has.
 * They lie in that order from FIRST_ARABIC_FORM on. */
static const char FORM_COUNTS[] = "122224242444442222444444440000004444444224";

static uint32_t form_count(uint32_t code) {
    const uint32_t index = code - FIRST_ARABIC;
    return index < sizeof FORM_COUNTS - 1 ? (uint32_t)(FORM_COUNTS[index] - '0') : 0;
}

static void join_arabic(tex_letter *letters, size_t count) {
    bool joined = false; /* to the letter before */
    for (size_t i = 0; i < count; i++) {
        const uint32_t code = letters[i].code;
        const uint32_t next = i + 1 < count ? letters[i + 1].code : 0;
        const bool joins_next =
            (form_count(code) == 4 || code == TATWEEL) && (form_count(next) > 1 || next == TATWEEL);
        if (form_count(code) > 0) {
            letters[i].code = (uint32_t)FIRST_ARABIC_FORM + joined + 2U * joins_next;
            for (uint32_t earlier = FIRST_ARABIC; earlier < code; earlier++)
                letters[i].code += form_count(earlier);
        }
        joined = joins_next;
    }
}

static bool runs_leftward(uint32_t code) {
    const bool is_digit = (code >= 0x0660 && code <= 0x0669) || (code >= 0x06F0 && code <= 0x06F9);
    return (code >= 0x0590 && code <= 0x08FF && !is_digit) || (code >= 0xFB1D && code <= 0xFDFF) ||
           (code >= 0xFE70 && code <= 0xFEFC);
}

static void reverse(tex_letter *letters, size_t first, size_t last) {
    for (; first < last; first++, last--) {
        const tex_letter swapped = letters[first];
        letters[first] = letters[last];
        letters[last] = swapped;
    }
}

static bool parts_words(uint32_t code) {
    return code == ' ' || code == '_' || code == '-';
}

static void turn_leftward_runs(tex_letter *letters, size_t count) {
    for (size_t first = 0; first < count; first++) {
        if (!runs_leftward(letters[first].code))
            continue;
        size_t last = first;
        for (size_t i = first; i < count; i++) {
            if (runs_leftward(letters[i].code))
                last = i;
            else if (!parts_words(letters[i].code))
                break;
        }
        reverse(letters, first, last);
        first = last;
    }
}

size_t tex_spell(tex_letter *letters, size_t most, const char *text) {
    size_t count = 0;
    for (const char *cursor = text; *cursor; count++)
        tex_next_character(&cursor);
    for (; count > most; count--)
        tex_next_character(&text);
    for (size_t i = 0; i < count; i++)
        letters[i] = (tex_letter){.code = tex_next_character(&text)};
    join_arabic(letters, count);
    turn_leftward_runs(letters, count);
    return count;
}
