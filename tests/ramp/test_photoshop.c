#include "ramp/ramps.h"

static void put_number(tex_buffer *file, uint64_t value, int bytes) {
    while (bytes-- > 0)
        tex_buffer_append(file, &(uint8_t){(uint8_t)(value >> 8 * bytes)}, 1);
}

static void put_id(tex_buffer *file, const char *id) {
    put_number(file, 0, 4);
    tex_buffer_print(file, "%-4s", id);
}

static void put_key(tex_buffer *file, const char *key, const char *type) {
    put_id(file, key);
    tex_buffer_print(file, "%s", type);
}

static void put_record(tex_buffer *file, const char *class, uint32_t keys) {
    put_number(file, 0, 4);
    put_id(file, class);
    put_number(file, keys, 4);
}

static void put_double(tex_buffer *file, const char *key, const char *type, double value) {
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    put_key(file, key, type);
    put_number(file, bits, 8);
}

static void put_long(tex_buffer *file, const char *key, const char *type, uint32_t value) {
    put_key(file, key, type);
    put_number(file, value, 4);
}

static void put_enum(tex_buffer *file, const char *key, const char *choice) {
    put_key(file, key, "enum");
    put_id(file, key);
    put_id(file, choice);
}

/* From black to one colour, and from opaque to `opacity` halfway along. */
typedef struct example {
    const char *model;
    const char *keys[4];
    double values[4];
    const char *expected;
    uint32_t smoothness; /* of 4096 */
    uint32_t midpoint;   /* 0 for 50 */
    double fade;         /* the opacity lost, in percent */
    const char *form;    /* NULL for solid */
} example;

static void put_color_stops(tex_buffer *file, const example *gradient) {
    put_long(file, "Clrs", "VlLs", 2);
    tex_buffer_print(file, "Objc");
    put_record(file, "Clrt", 3);
    put_enum(file, "Type", "FrgC");
    put_long(file, "Lctn", "long", 0);
    put_long(file, "Mdpn", "long", 90);
    tex_buffer_print(file, "Objc");
    put_record(file, "Clrt", 4);
    put_key(file, "Clr", "Objc");
    uint32_t count = 0;
    while (count < 4 && gradient->keys[count])
        count++;
    put_record(file, gradient->model, count);
    for (uint32_t i = 0; i < count; i++)
        put_double(file, gradient->keys[i], "doub", gradient->values[i]);
    put_enum(file, "Type", "UsrS");
    put_long(file, "Lctn", "long", 4096);
    put_long(file, "Mdpn", "long", gradient->midpoint ? gradient->midpoint : 50);
}

static tex_buffer file_of(const example *gradient) {
    tex_buffer file = {0};
    tex_buffer_append(&file, "8BGR\0\5\0\0\0\x10", 10);
    put_record(&file, "null", 1);
    put_long(&file, "GrdL", "VlLs", 1);
    tex_buffer_print(&file, "Objc");
    put_record(&file, "Grdn", 1);
    put_key(&file, "Grad", "Objc");
    put_record(&file, "Grdn", 5);
    put_long(&file, "Nm", "TEXT", 4);
    put_number(&file, 0x00e9d83cdf080000, 8);
    put_enum(&file, "GrdF", gradient->form ? gradient->form : "CstS");
    put_double(&file, "Intr", "doub", gradient->smoothness);
    put_color_stops(&file, gradient);
    put_long(&file, "Trns", "VlLs", 2);
    for (uint32_t i = 0; i < 2; i++) {
        tex_buffer_print(&file, "Objc");
        put_record(&file, "TrnS", 2);
        put_double(&file, "Opct", "UntF#Prc", 100 - i * gradient->fade);
        put_long(&file, "Lctn", "long", i * 2048);
    }
    return file;
}

#define RED .model = "RGBC", .keys = {"Rd", "Grn", "Bl"}, .values = {255, 0, 0}

static const example examples[] = {
    {RED, .expected = "0.25=64,0,0"},
    {RED, .midpoint = 20, .expected = "0.1=64,0,0 0.2=128,0,0 0.6=191,0,0"},
    /* Between two stops, the spline is the mean of a line and a smoothstep. */
    {RED, .smoothness = 4096, .expected = "0.25=51.8,0,0 0.5=127.5,0,0"},
    {RED, .smoothness = 2048, .expected = "0.25=57.8,0,0"},
    {RED, .fade = 80, .expected = "0.25=64,0,0,153 0.75=191,0,0,51"},
    {"HSBC", {"H", "Strt", "Brgh"}, {120, 50, 80}, .expected = "1=102,204,102"},
    {"LbCl", {"Lmnc", "A", "B"}, {54.2905, 80.8049, 69.891}, .expected = "1=255,0,0"},
    {"CMYC", {"Cyn", "Mgnt", "Ylw", "Blck"}, {100, 0, 50, 20}, .expected = "1=0,204,102"},
    {"Grsc", {"Gry"}, {20}, .expected = "1=204,204,204"},
};

START_TEST(reads_solid_gradients) {
    tex_buffer file = file_of(&examples[_i]);
    tex_ramp *ramp = NULL;
    ASSERT_OK(decode_bytes(&ramp, file.data, file.size, ""));
    assert_colors(ramp, examples[_i].expected, 1);
    ck_assert_str_eq(tex_ramp_name(ramp), "é🌈");
    ASSERT_CONTAINS(notices, "foreground");
    tex_ramp_free(ramp);
    tex_buffer_free(&file);
}
END_TEST

static const example refusals[] = {
    {RED, .form = "ClNs", .expected = "noise gradient"},
    {"BkCl", .expected = "library of inks"},
};

START_TEST(refuses_by_name) {
    tex_buffer file = file_of(&refusals[_i]);
    tex_ramp *ramp = NULL;
    ASSERT_FAILS(decode_bytes(&ramp, file.data, file.size, ""), refusals[_i].expected);
    file.data[5] = 3;
    ASSERT_FAILS(decode_bytes(&ramp, file.data, file.size, ""), "version 3");
    tex_buffer_free(&file);
}
END_TEST

START_TEST(refuses_every_cut) {
    tex_buffer file = file_of(examples);
    tex_ramp *ramp = NULL;
    for (size_t size = 4; size < file.size; size++)
        ASSERT_QUIETLY(decode_bytes(&ramp, file.data, size, "") == TEX_ERROR_FORMAT &&
                           strstr(last_error.message, "cut off"),
                       "at %zu bytes", size);
    tex_buffer_free(&file);
}
END_TEST

TEST_MAIN(EACH(reads_solid_gradients, examples), EACH(refuses_by_name, refusals),
          ONCE(refuses_every_cut))
