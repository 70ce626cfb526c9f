/* Reading file names as texture libraries, Substance Painter and engines' users write them. */
#include "kinds/names.h"

#include "core/path.h"

#include <string.h>

enum { MOST_WORDS = 128, LONGEST_PHRASE = 5, PHRASE_SIZE = 48 };

/* Where a picture's subject can be named so too, the word counts only at the end of a name. */
static const char everyday_words[] =
    " metal rough arm base alpha bump gloss spec reflection mtl "
    "met emit emi smooth parallax dif ord mos mas mods ht id position thickness sheen fuzz flow ";
/* These count anywhere, but are believed no more than the above. */
static const char common_words[] = " color colour mask ramp ramps metallic ";
static const char second_choices[] = " bump normalbump alphamasked mask b ";
/* Formats and the like, which stand beside the kind. */
static const char technical_words[] = " jpg jpeg png exr tif tiff tga hires srgb acescg noncolor "
                                      "8bit 16bit 32bit ";
/* These name a colour space only after the kind: "Concrete_Raw_Color" is raw concrete. */
static const char color_space_words[] = " raw linear aces utility ";

typedef struct vocabulary_row {
    const char *words;
    tex_role role;
    tex_kind channels[TEX_MAX_CHANNELS];
} vocabulary_row;

/* Packed maps, and then what is known but has no place in a material. */
static const vocabulary_row other_maps[] = {
    {" orm arm aorm occlusionroughnessmetallic occlusionroughnessmetalness occlusionroughmetal "
     "aoroughnessmetallic aoroughmetal ",
     TEX_ROLE_DATA,
     {TEX_KIND_OCCLUSION, TEX_KIND_ROUGHNESS, TEX_KIND_METALLIC}},
    {" rma rmo rmao ", TEX_ROLE_DATA, {TEX_KIND_ROUGHNESS, TEX_KIND_METALLIC, TEX_KIND_OCCLUSION}},
    {" mra mro mrao ", TEX_ROLE_DATA, {TEX_KIND_METALLIC, TEX_KIND_ROUGHNESS, TEX_KIND_OCCLUSION}},
    {" ord ordp ", TEX_ROLE_DATA, {TEX_KIND_OCCLUSION, TEX_KIND_ROUGHNESS, TEX_KIND_HEIGHT}},
    {" metallicroughness roughnessmetallic metalroughness metalrough ",
     TEX_ROLE_DATA,
     {TEX_KIND_NONE, TEX_KIND_ROUGHNESS, TEX_KIND_METALLIC}},
    {" metallicsmoothness metalnesssmoothness metalsmoothness metallicgloss metallicglossiness ",
     TEX_ROLE_DATA,
     {TEX_KIND_METALLIC, TEX_KIND_NONE, TEX_KIND_NONE, TEX_KIND_SMOOTHNESS}},
    {" specularsmoothness specularglossiness specgloss speculargloss specglossiness "
     "specsmoothness ",
     TEX_ROLE_DATA,
     {TEX_KIND_NONE, TEX_KIND_MASK, TEX_KIND_NONE, TEX_KIND_SMOOTHNESS}},
    {" maskmap hdrp urp mos mas mods maos ",
     TEX_ROLE_DATA,
     {TEX_KIND_METALLIC, TEX_KIND_OCCLUSION, TEX_KIND_NONE, TEX_KIND_SMOOTHNESS}},
    /* In a depth map white may be high or deep. */
    {" depth curvature cavity roughao dpr dprf thickness position fuzz sheen id idmap matid ior "
     "transmission anisotropy flow detailmask lightmap ilm sdf worldspacenormal worldspacenormals "
     "worldnormal objectspacenormal objectnormal ",
     TEX_ROLE_DATA,
     {TEX_KIND_NONE}},
    {" preview thumb thumbnail scattering sss subsurface translucency translucent detailalbedo ",
     TEX_ROLE_COLOR,
     {TEX_KIND_NONE}},
    {" bentnormal bentnormals detailnormal coatnormal ", TEX_ROLE_NORMAL, {TEX_KIND_NONE}},
    {" packed ", TEX_ROLE_AUTO, {TEX_KIND_NONE}},
};

static const struct {
    const char *word;
    tex_green green;
} green_words[] = {{"opengl", TEX_GREEN_UP},
                   {"ogl", TEX_GREEN_UP},
                   {"gl", TEX_GREEN_UP},
                   {"directx", TEX_GREEN_DOWN},
                   {"dx", TEX_GREEN_DOWN}};

typedef enum letter_class { SEPARATOR, LOWER, UPPER, DIGIT, OTHER_SCRIPT } letter_class;

typedef struct word {
    size_t start, end;
    bool technical;
} word;

typedef struct name_words {
    const char *text;
    size_t size;
    word words[MOST_WORDS];
    size_t count;
    bool has_resolution;
    bool may_have_alpha;
} name_words;

/* Words `first` up to `end`, joined, in lower case, with a space on both sides. */
typedef struct phrase {
    char text[PHRASE_SIZE];
} phrase;

static letter_class class_of(char c) {
    if (c >= 'a' && c <= 'z')
        return LOWER;
    if (c >= 'A' && c <= 'Z')
        return UPPER;
    if (c >= '0' && c <= '9')
        return DIGIT;
    return (unsigned char)c >= 0x80 ? OTHER_SCRIPT : SEPARATOR;
}

static char lowered(char c) {
    return class_of(c) == UPPER ? (char)(c - 'A' + 'a') : c;
}

/* Words part at separators, at digits, between scripts, and as in "camelCase" and "LEDColor". */
static bool continues_word(const char *c) {
    if (class_of(c[-1]) == UPPER && class_of(c[0]) == UPPER)
        return class_of(c[1]) != LOWER;
    return class_of(c[0]) == class_of(c[-1]) ||
           (class_of(c[-1]) == UPPER && class_of(c[0]) == LOWER);
}

static phrase phrase_of(const name_words *name, size_t first, size_t end) {
    phrase joined = {" "};
    size_t length = 1;
    for (size_t i = name->words[first].start; i < name->words[end - 1].end; i++) {
        if (length + 2 == PHRASE_SIZE)
            return (phrase){" ? "};
        if (class_of(name->text[i]) != SEPARATOR)
            joined.text[length++] = lowered(name->text[i]);
    }
    joined.text[length] = ' ';
    return joined;
}

static bool is_among(const char *list, const name_words *name, size_t first, size_t end) {
    return end <= name->count && strstr(list, phrase_of(name, first, end).text) != NULL;
}

static bool is_number(const name_words *name, size_t index) {
    return index < name->count && class_of(name->text[name->words[index].start]) == DIGIT;
}

static bool touches_previous(const name_words *name, size_t index) {
    return index > 0 && index < name->count &&
           name->words[index - 1].end == name->words[index].start;
}

/* How many words from `at` on spell "2K", "4096" or "2048x1024". */
static size_t resolution_words(const name_words *name, size_t at) {
    if (!is_number(name, at) || touches_previous(name, at))
        return 0;
    if (touches_previous(name, at + 1) && is_among(" k ", name, at + 1, at + 2))
        return 2;
    if (!is_among(" 256 512 1024 2048 4096 8192 16384 ", name, at, at + 1))
        return 0;
    return is_among(" x ", name, at + 1, at + 2) && is_number(name, at + 2) ? 3 : 1;
}

static size_t technical_words_at(const name_words *name, size_t at) {
    if (is_among(" lod var ", name, at, at + 1) && is_number(name, at + 1))
        return 2;
    if (is_among(technical_words, name, at, at + 2))
        return 2;
    return is_among(technical_words, name, at, at + 1) ? 1 : 0;
}

static void split(name_words *name, const char *text, size_t size) {
    *name = (name_words){.text = text, .size = size};
    for (size_t i = 0; i < size; i++) {
        if (class_of(text[i]) == SEPARATOR)
            continue;
        if (i > 0 && continues_word(text + i))
            name->words[name->count - 1].end = i + 1;
        else if (name->count < MOST_WORDS)
            name->words[name->count++] = (word){i, i + 1, false};
    }
    for (size_t at = 0; at < name->count; at++) {
        size_t length = resolution_words(name, at);
        name->has_resolution |= length > 0;
        if (length == 0 && at > 0)
            length = technical_words_at(name, at);
        for (size_t i = 0; i < length; i++)
            name->words[at + i].technical = true;
    }
}

static bool look_up_exactly(tex_name_reading *reading, const phrase *key) {
    for (size_t i = 0; i < TEX_COUNT_OF(other_maps); i++) {
        if (!strstr(other_maps[i].words, key->text))
            continue;
        reading->role = other_maps[i].role;
        for (size_t c = 0; c < TEX_MAX_CHANNELS; c++) {
            reading->channels[c] = other_maps[i].channels[c];
            reading->packed |= reading->channels[c] != TEX_KIND_NONE;
        }
        return true;
    }
    for (tex_kind kind = TEX_KIND_ALBEDO; kind < TEX_KIND_COUNT; kind++) {
        if (strstr(tex_kind_describe(kind)->words, key->text)) {
            reading->kind = kind;
            reading->role = tex_kind_describe(kind)->role;
            return true;
        }
    }
    return false;
}

static bool drop_ending(phrase *key, const char *ending) {
    const size_t length = strlen(key->text) - 1;
    const size_t dropped = strlen(ending);
    if (length <= dropped + 1 || memcmp(key->text + length - dropped, ending, dropped) != 0)
        return false;
    memcpy(key->text + length - dropped, " ", 2);
    return true;
}

static bool drop_start(phrase *key, const char *start) {
    const size_t dropped = strlen(start);
    if (strncmp(key->text + 1, start, dropped) != 0)
        return false;
    memmove(key->text + 1, key->text + 1 + dropped, strlen(key->text) - dropped);
    return true;
}

/* Any word may be followed by "map" or "16", and a normal map's may have its green on either side.
 */
static bool look_up(tex_name_reading *reading, phrase key) {
    *reading = (tex_name_reading){.evidence = TEX_NAME_TELLING};
    drop_ending(&key, "16");
    for (size_t i = 0; i < TEX_COUNT_OF(green_words) && reading->green == TEX_GREEN_AUTO; i++) {
        if (drop_ending(&key, green_words[i].word) ||
            (strstr(key.text, "nor") && drop_start(&key, green_words[i].word)))
            reading->green = green_words[i].green;
    }
    if (look_up_exactly(reading, &key)) {
        if (strstr(everyday_words, key.text) || strstr(common_words, key.text))
            reading->evidence = TEX_NAME_EVERYDAY;
    } else if (!(drop_ending(&key, "map") || drop_ending(&key, "texture") ||
                 drop_ending(&key, "贴图")) ||
               !look_up_exactly(reading, &key)) {
        return false;
    }
    reading->second_choice = reading->kind && strstr(second_choices, key.text);
    if (strstr(" alphamasked albedotransparency albedoopacity ", key.text) && reading->kind)
        reading->channels[3] = TEX_KIND_OPACITY;
    if (strcmp(key.text, " ddna ") == 0) /* CryEngine's */
        reading->channels[3] = TEX_KIND_SMOOTHNESS;
    return reading->green == TEX_GREEN_AUTO || reading->role == TEX_ROLE_NORMAL;
}

/* The name without words `first` up to `end`, and without technical ones. */
static void finish(tex_name_reading *reading, const name_words *name, size_t first, size_t end) {
    size_t length = 0;
    for (size_t i = 0; i < name->count; i++) {
        if (name->words[i].technical || (i >= first && i < end))
            continue;
        const size_t from = length > 0 ? name->words[i - 1].end : name->words[i].start;
        const size_t size = name->words[i].end - from;
        if (length + size >= TEX_SET_NAME_SIZE)
            break;
        memcpy(reading->set + length, name->text + from, size);
        length += size;
    }
    /* A closing bracket was dropped with the separators. */
    if (memchr(reading->set, '(', length) && !memchr(reading->set, ')', length) &&
        length + 1 < TEX_SET_NAME_SIZE)
        reading->set[length++] = ')';
    reading->set[length] = '\0';
    reading->has_resolution = name->has_resolution;
}

/* One past the last word before `end` that is not technical. */
static size_t end_of_meaning(const name_words *name, size_t end) {
    while (end > 0 && name->words[end - 1].technical)
        end--;
    return end;
}

/* Substance Painter puts the colour space last, or before the number of a UDIM tile. */
static void mark_color_space(name_words *name) {
    for (size_t end = name->count; end > 1; end--) {
        if (is_among(color_space_words, name, end - 1, end))
            name->words[end - 1].technical = true;
        else if (!name->words[end - 1].technical && !is_number(name, end - 1))
            break;
    }
}

/* Poliigon ends names with the workflow, as in "Bricks01_COL_2K_METALNESS". */
static void mark_workflow(name_words *name) {
    const size_t last = name->count - 1;
    if (name->count < 4 || !name->words[last - 1].technical ||
        !is_among(" metalness specular ", name, last, last + 1))
        return;
    size_t end = end_of_meaning(name, last);
    if (end > 0 && is_among(" 16 ", name, end - 1, end))
        end--;
    tex_name_reading reading;
    name->words[last].technical = end > 1 && !touches_previous(name, end - 1) &&
                                  !is_among(" metal rough color base ", name, end - 1, end) &&
                                  look_up(&reading, phrase_of(name, end - 1, end));
}

static bool read_suffix(tex_name_reading *reading, const name_words *name, size_t end) {
    if (end < 2 || !strchr("_-", name->text[name->words[end - 1].start - 1]))
        return false;
    const phrase key = phrase_of(name, end - 1, end);
    for (tex_kind kind = TEX_KIND_ALBEDO; kind < TEX_KIND_COUNT; kind++) {
        if (strstr(tex_kind_describe(kind)->suffixes, key.text)) {
            *reading = (tex_name_reading){.evidence = TEX_NAME_SUFFIX,
                                          .role = tex_kind_describe(kind)->role,
                                          .kind = kind,
                                          .second_choice = strstr(second_choices, key.text)};
            finish(reading, name, end - 1, end);
            return true;
        }
    }
    return false;
}

/* As `build` names its outputs. Spelled any other way, "ramp map" is a ramp. */
static bool read_key(tex_name_reading *reading, const name_words *name) {
    const tex_kind_info *info = tex_kind_describe(TEX_KIND_RAMP_MAP);
    const size_t length = strlen(info->key);
    if (name->size < length || memcmp(name->text + name->size - length, info->key, length) != 0)
        return false;
    *reading = (tex_name_reading){
        .evidence = TEX_NAME_TELLING, .role = info->role, .kind = TEX_KIND_RAMP_MAP};
    finish(reading, name, name->count - 2, name->count);
    return true;
}

static void swap_first_two(tex_name_reading *readings) {
    const tex_name_reading first = readings[0];
    readings[0] = readings[1];
    readings[1] = first;
}

/* Two words, as in "rock_alb_ht", are a map in the colour channels and a grey one in alpha. `grey`
 * is what the words from `first` up to `end` say alone. */
static bool read_pair(tex_name_reading *pair, const tex_name_reading *grey, const name_words *name,
                      size_t first, size_t end) {
    if (grey->kind == TEX_KIND_NONE || !tex_kind_describe(grey->kind)->grey || grey->second_choice)
        return false;
    for (size_t start = first - TEX_MIN(first, LONGEST_PHRASE); start < first; start++) {
        if (!look_up(pair, phrase_of(name, start, first)) || pair->channels[3] != TEX_KIND_NONE ||
            (pair->role != TEX_ROLE_COLOR && pair->role != TEX_ROLE_NORMAL) ||
            pair->kind == TEX_KIND_NONE)
            continue;
        /* "Cobblestone_color" is a set as likely as not, unless the words are run together. */
        if (pair->evidence == TEX_NAME_EVERYDAY && touches_previous(name, first) && start > 0 &&
            !touches_previous(name, start))
            pair->evidence = TEX_NAME_TELLING;
        pair->channels[3] = grey->kind;
        finish(pair, name, start, end);
        return true;
    }
    return false;
}

/* Adds the phrases that end with word `end` - 1, the most likely first. */
static size_t read_phrases(tex_name_reading *readings, size_t room, const name_words *name,
                           size_t end, bool is_last) {
    size_t count = 0;
    bool first_is_doubtful = false;
    for (size_t first = end - TEX_MIN(end, LONGEST_PHRASE); first < end && count < room; first++) {
        if (!look_up(&readings[count], phrase_of(name, first, end)) ||
            (!is_last && is_among(everyday_words, name, first, end)))
            continue;
        /* "Metal030" and "Ramp2" are subjects. */
        if (readings[count].evidence == TEX_NAME_EVERYDAY && touches_previous(name, end) &&
            is_number(name, end))
            continue;
        finish(&readings[count], name, first, end);
        /* A library's "mask" is for opacity, or for recolouring. */
        if (name->has_resolution && is_among(" mask ", name, first, end))
            readings[count].kind = TEX_KIND_NONE;
        if (count == 0)
            first_is_doubtful = first + 1 < end && !touches_previous(name, first + 1) &&
                                is_among(" metal mask ", name, first, first + 1) &&
                                !is_among(" map ", name, first + 1, end);
        count++;
        if (count == 1 && room > 1 && name->may_have_alpha &&
            read_pair(&readings[1], &readings[0], name, first, end)) {
            first_is_doubtful = readings[1].evidence == TEX_NAME_TELLING;
            count++;
        }
    }
    if (count > 1 && first_is_doubtful)
        swap_first_two(readings);
    return count;
}

/* A number after the word may tell one set from another, or the colours of one set apart. */
static bool read_variant(tex_name_reading *reading, const name_words *name, size_t end) {
    for (size_t first = end - TEX_MIN(end, LONGEST_PHRASE); first < end; first++) {
        if (look_up(reading, phrase_of(name, first, end))) {
            finish(reading, name, first, end + 1);
            reading->is_variant = true;
            return true;
        }
    }
    return false;
}

size_t tex_name_readings(tex_name_reading readings[TEX_MOST_READINGS], const char *path) {
    const char *text = tex_path_name(path);
    name_words name;
    split(&name, text, strlen(text) - strlen(tex_path_extension(text)));
    name.may_have_alpha = tex_strncasecmp(tex_path_extension(text), ".jp", 3) != 0;
    mark_color_space(&name);
    mark_workflow(&name);
    const size_t last = end_of_meaning(&name, name.count);
    /* Unreal's convention allows a number after the suffix, as in "T_Sand_BC_01". */
    const size_t suffix =
        last > 0 && is_number(&name, last - 1) && !touches_previous(&name, last - 1) ? last - 1
                                                                                     : last;
    size_t count = read_key(&readings[0], &name) || read_suffix(&readings[0], &name, suffix);
    for (size_t end = last; end > 0; end--) {
        const size_t found =
            read_phrases(readings + count, TEX_MOST_READINGS - 2 - count, &name, end, end == last);
        count += found;
        /* In "wall_normal_b" the letter is a variant's. */
        if (found > 0 && end + 1 == suffix && readings[0].evidence == TEX_NAME_SUFFIX &&
            readings[1].evidence == TEX_NAME_TELLING)
            swap_first_two(readings);
        if (found > 0 && end + 1 == last && is_number(&name, end))
            count += read_variant(&readings[count], &name, end);
        if (found > 0)
            break;
    }
    readings[count] = (tex_name_reading){0};
    finish(&readings[count], &name, 0, 0);
    return count + 1;
}

tex_name_reading tex_name_read(const char *path) {
    tex_name_reading readings[TEX_MOST_READINGS];
    tex_name_readings(readings, path);
    return readings[0];
}

bool tex_name_read_prefix(tex_name_reading *reading, const char *path) {
    const char *text = tex_path_name(path);
    name_words name;
    split(&name, text, strlen(text) - strlen(tex_path_extension(text)));
    if (!touches_previous(&name, 1) || is_number(&name, 1) ||
        !look_up(reading, phrase_of(&name, 0, 1)))
        return false;
    reading->evidence = TEX_NAME_EVERYDAY;
    finish(reading, &name, 0, 1);
    return true;
}

void tex_name_essence(char *essence, size_t size, const char *text) {
    name_words name;
    split(&name, text, strlen(text));
    size_t length = 0;
    for (const word *each = name.words; each < name.words + name.count; each++) {
        if (!each->technical && length > 0 && length + 1 < size &&
            class_of(essence[length - 1]) == DIGIT && class_of(text[each->start]) == DIGIT)
            essence[length++] = '_';
        for (const char *c = text + each->start; c < text + each->end && !each->technical;) {
            const uint32_t code = tex_next_folded(&c);
            /* Seven bits a byte, with the top bit set as in any other script. */
            for (uint32_t rest = code; rest > 0 && length + 1 < size; rest >>= 7)
                essence[length++] = (char)(code < 0x80 ? rest : rest | 0x80);
        }
    }
    essence[length] = '\0';
}
