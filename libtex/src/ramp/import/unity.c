/* Unity's serialized gradients. They turn up in YAML, in JSON, and in JSON quoted inside either, so
 * this reads "key: number" pairs and passes over the punctuation between them. */
#include "ramp/import/tracks.h"

#include <math.h>
#include <string.h>

enum { SLOTS = 8, LAST_TIME = 65535, LINEAR_COLOR_SPACE = 1 };
typedef enum mode { BLEND, FIXED, PERCEPTUAL_BLEND } mode;

/* Indices of a gradient's numbers. Slot i holds the colour of colour key i and, unrelated to it,
 * the alpha of alpha key i. */
enum {
    KEYS = 0,
    COLOR_TIMES = KEYS + SLOTS * TEX_CHANNELS,
    ALPHA_TIMES = COLOR_TIMES + SLOTS,
    MODE = ALPHA_TIMES + SLOTS,
    COLOR_SPACE,
    COLOR_COUNT,
    ALPHA_COUNT,
    FIELDS
};

typedef struct gradient {
    double fields[FIELDS];
    uint64_t found; /* a bit for each field */
    int slot;       /* of the latest "keyN", or -1 */
} gradient;

typedef struct key {
    const char *text;
    size_t length;
    const char *value;
} key;

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"
#define QUOTING "\"\\ \t\r\n"

/* Finds the next word that a colon follows. Its length is 0 at the end. */
static key next_key(const char *text) {
    while (*text) {
        const size_t length = strspn(text, NAME_CHARACTERS);
        const char *after = text + length + strspn(text + length, QUOTING);
        if (length > 0 && *after == ':')
            return (key){text, length, after + 1 + strspn(after + 1, QUOTING)};
        text = after > text ? after : text + 1;
    }
    return (key){text, 0, text};
}

static bool is_key(key word, const char *name) {
    return word.length == strlen(name) && memcmp(word.text, name, word.length) == 0;
}

/* The N of "prefixN", or -1. */
static int slot_of(key word, const char *prefix) {
    const int digit = word.text[word.length - 1] - '0';
    word.length--;
    return is_key(word, prefix) && digit >= 0 && digit < SLOTS ? digit : -1;
}

static int field_of(key word, int slot) {
    static const char *const counters[] = {"m_Mode", "m_ColorSpace", "m_NumColorKeys",
                                           "m_NumAlphaKeys"};
    static const char channels[] = "rgba";
    if (slot >= 0 && (word.length == 1 || is_key(word, channels)) && strchr(channels, *word.text))
        return KEYS + slot * TEX_CHANNELS + (int)(strchr(channels, *word.text) - channels);
    if (slot_of(word, "ctime") >= 0)
        return COLOR_TIMES + slot_of(word, "ctime");
    if (slot_of(word, "atime") >= 0)
        return ALPHA_TIMES + slot_of(word, "atime");
    for (int i = 0; i < (int)TEX_COUNT_OF(counters); i++) {
        if (is_key(word, counters[i]))
            return MODE + i;
    }
    return -1;
}

static bool has(const gradient *unity, int field) {
    return unity->found >> field & 1;
}

static void set(gradient *unity, int field, double value) {
    unity->fields[field] = value;
    unity->found |= (uint64_t)1 << field;
}

/* Returns false for a key that belongs to something else, or to the next gradient. */
static bool take(gradient *unity, key word) {
    const int slot = slot_of(word, "key");
    if (slot >= 0) {
        unity->slot = slot;
        return !has(unity, KEYS + slot * TEX_CHANNELS);
    }
    const int field = field_of(word, unity->slot);
    if (field < 0 || has(unity, field))
        return is_key(word, "serializedVersion");
    double number = 0;
    if (!tex_scan_number(&word.value, &number))
        return true;
    if (!is_key(word, "rgba")) {
        set(unity, field, number);
        return true;
    }
    /* Before Unity 5.6 a key was one integer, with red in its lowest byte. */
    const uint32_t packed = (uint32_t)tex_clamp(number, 0, UINT32_MAX);
    for (int c = 0; c < TEX_CHANNELS; c++)
        set(unity, field + c, (packed >> 8 * c & 0xff) / 255.0);
    return true;
}

/* Reads one track: `counter` and `times` are fields, and each key needs the `channels` bits. */
static tex_status read_track(tex_stop keys[SLOTS], size_t *count, const gradient *unity,
                             int counter, int times, uint64_t channels, tex_error *error) {
    const double stated = unity->fields[counter];
    bool valid = has(unity, counter) && stated >= 1 && stated <= SLOTS;
    *count = valid ? (size_t)stated : 0;
    for (int i = 0; i < (int)*count; i++) {
        const double *rgba = &unity->fields[KEYS + i * TEX_CHANNELS];
        const double time = unity->fields[times + i];
        valid = valid && (unity->found >> (KEYS + i * TEX_CHANNELS) & channels) == channels &&
                has(unity, times + i) && time >= 0 && time <= LAST_TIME;
        keys[i] =
            tex_stop_at(tex_round_to(time / LAST_TIME, 6), tex_rgb(rgba[0], rgba[1], rgba[2]));
        keys[i].color.alpha = rgba[TEX_ALPHA_CHANNEL];
        if (unity->fields[COLOR_SPACE] == LINEAR_COLOR_SPACE)
            keys[i].color.space = TEX_SPACE_LINEAR;
    }
    return valid
               ? TEX_OK
               : TEX_FAIL(error, TEX_ERROR_FORMAT,
                          "the gradient's %s keys are cut off or damaged; save it from Unity again",
                          counter == COLOR_COUNT ? "colour" : "alpha");
}

/* Takes the keys of one gradient, and gives the key after them. */
static key read_fields(gradient *unity, key word) {
    *unity = (gradient){.slot = -1};
    while (word.length > 0 && take(unity, word))
        word = next_key(word.value);
    return word;
}

static tex_status make_ramp(tex_import *import, const gradient *unity, tex_error *error) {
    const double chosen = unity->fields[MODE];
    if (chosen != BLEND && chosen != FIXED && chosen != PERCEPTUAL_BLEND)
        return TEX_FAIL(error, TEX_ERROR_UNSUPPORTED,
                        "m_Mode %g is not known; choose Blend, Fixed or Perceptual in Unity",
                        chosen);
    tex_stop colors[SLOTS];
    tex_stop alphas[SLOTS];
    tex_tracks tracks = {.colors = colors,
                         .alphas = alphas,
                         .blend = chosen == FIXED ? TEX_BLEND_HOLD_RIGHT : TEX_BLEND_STRAIGHT};
    TEX_TRY(read_track(colors, &tracks.color_count, unity, COLOR_COUNT, COLOR_TIMES, 0x7, error));
    TEX_TRY(read_track(alphas, &tracks.alpha_count, unity, ALPHA_COUNT, ALPHA_TIMES, 0x8, error));
    tracks.space = chosen == PERCEPTUAL_BLEND ? TEX_SPACE_OKLAB : colors[0].color.space;
    if (colors[0].color.space == TEX_SPACE_LINEAR)
        tracks.encoding = TEX_ENCODING_LINEAR;
    return tex_import_tracks(import, &tracks, error);
}

static tex_status build(tex_import *import, const void *place, tex_error *error) {
    gradient unity;
    (void)read_fields(&unity, next_key(place));
    return tex_import_at(import, place, make_ramp(import, &unity, error), error);
}

typedef struct name {
    char text[TEX_IMPORT_NAME_LENGTH + 1];
} name;

/* The text after a key. Unity quotes it if it has punctuation, or letters beyond ASCII. */
static name text_value(key word) {
    const char *value = word.text + word.length + (word.text[word.length] == '"');
    value += strspn(value, ": \t");
    enum { LONGEST_ESCAPE = sizeof "\\uXXXX" };
    char line[LONGEST_ESCAPE * sizeof(name)] = "";
    memcpy(line, value, tex_strnlen(value, sizeof line - 1));
    name read = {""};
    tex_json *quoted = NULL;
    if (*value == '"' && tex_json_parse_prefix(&quoted, &(const char *){line}, NULL) == TEX_OK) {
        tex_format_text(read.text, sizeof read.text, "%s", tex_json_string(quoted));
        tex_json_free(quoted);
        return read;
    }
    const bool single = *value == '\'';
    value += single || *value == '"';
    for (size_t i = 0; i < TEX_IMPORT_NAME_LENGTH && !strchr("\"\r\n", *value); i++) {
        if (single && *value == '\'' && *++value != '\'')
            break;
        read.text[i] = *value++;
    }
    return read;
}

/* The keys that came before a gradient. */
typedef struct whereabouts {
    key field;
    key title;  /* the latest m_Name */
    key module; /* of a particle system */
} whereabouts;

/* Its field or, in a preset library, its title. A particle system's fields are all alike. */
static name name_of(const whereabouts *at) {
    if (is_key(at->field, "m_Gradient"))
        return text_value(at->title);
    const bool in_module = at->module.length > 0 &&
                           (is_key(at->field, "minGradient") || is_key(at->field, "maxGradient"));
    const int most = TEX_IMPORT_NAME_LENGTH;
    name joined;
    tex_format_text(joined.text, sizeof joined.text, "%.*s%s%.*s",
                    in_module ? (int)TEX_MIN(at->module.length, (size_t)most) : 0, at->module.text,
                    in_module ? "." : "", (int)TEX_MIN(at->field.length, (size_t)most),
                    at->field.text);
    return joined;
}

static tex_status survey(tex_import *import, tex_error *error) {
    (void)error;
    const key none = {"", 0, ""};
    whereabouts at = {none, none, none};
    for (key word = next_key(import->text); word.length > 0;) {
        const char *start = word.text;
        gradient unity;
        word = read_fields(&unity, word);
        if (has(&unity, KEYS) && has(&unity, COLOR_TIMES)) {
            const name called = name_of(&at);
            at.title = none;
            tex_import_offer(import, start, called.text, strlen(called.text));
        }
        if (word.text != start)
            continue;
        at.field = word;
        if (is_key(word, "m_Name"))
            at.title = word;
        if (tex_memmem(word.text, word.length, "Module", strlen("Module")))
            at.module = word;
        word = next_key(word.value);
    }
    return TEX_OK;
}

static bool recognises(const tex_import *import) {
    const char *time = strstr(import->text, "ctime0");
    return time && strstr(import->text, "key0") && next_key(time).text == time;
}

const tex_importer tex_unity_importer = {recognises, survey, build};
