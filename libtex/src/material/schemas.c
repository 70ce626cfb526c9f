/* Which tables and keys make up each kind of JSON file. */
#include "material/material.h"
#include "params/schema.h"
#include "ramp/preset.h"

#include <tex/schema.h>

#define SPELL(number) #number
#define SPELL_VALUE(macro) SPELL(macro)

#define LIST_OF(items) "\"type\": \"array\", \"minItems\": 1, \"items\": " items
#define EITHER(first, second) "{ \"anyOf\": [" first ", " second "] }"
#define STOPS                                                                                      \
    "{ " LIST_OF(                                                                                  \
        EITHER(TEX_SCHEMA_REF("color"),                                                            \
               TEX_SCHEMA_REF("stop"))) ", \"maxItems\": " SPELL_VALUE(TEX_MAX_STOPS) " }"
#define NAME_OR(sections) EITHER("{ \"type\": [\"string\", \"null\"] }", sections)
#define RAMP_SECTION NAME_OR(TEX_SCHEMA_REF("ramp") ", " TEX_SCHEMA_REF("edited-ramp"))
#define REQUIRED(key) "\"required\": [\"" key "\"]"

static const char *const row_properties[] = {"stops", STOPS, NULL};
static const char *const ramp_properties[] = {"stops", STOPS, "rows",
                                              "{ " LIST_OF(TEX_SCHEMA_REF("row")) " }", NULL};
static const char *const material_properties[] = {
    "albedo",  "{ \"type\": [\"string\", \"null\"] }",
    "ramp",    RAMP_SECTION,
    "tint",    RAMP_SECTION,
    "mask",    NAME_OR(TEX_SCHEMA_REF("mask")),
    "normal",  NAME_OR(TEX_SCHEMA_REF("derived-normal") ", " TEX_SCHEMA_REF("repacked-normal")),
    "preview", TEX_SCHEMA_REF("preview"),
    NULL,
};

static tex_schema_object section(const char *name, tex_map_method method, const char *constraint) {
    const tex_section_form form = tex_section_form_of(method);
    const tex_param_table *extra = form.takes_preset ? tex_preset_key_table() : NULL;
    if (method == TEX_MAP_RAMP_EDITED)
        extra = tex_ramp_table();
    return (tex_schema_object){
        name, {form.input, form.table(), tex_write_table(), extra}, .constraint = constraint};
}

/* A material holds a ramp, so a ramp's schema is the tail of a material's. */
static void print_nested(tex_buffer *json, tex_preset_kind kind) {
    enum { RAMP_OBJECTS = 3 };
    const tex_schema_object objects[] = {
        {"material", {tex_engine_table(), tex_write_table()}, material_properties, NULL},
        section("mask", TEX_MAP_MASK, NULL),
        section("derived-normal", TEX_MAP_FROM_HEIGHT, REQUIRED("height-map")),
        section("repacked-normal", TEX_MAP_REPACKED, REQUIRED("input")),
        section("edited-ramp", TEX_MAP_RAMP_EDITED, REQUIRED("input")),
        {"preview", {tex_preview_table(), tex_preset_key_table()}, NULL, NULL},
        {"ramp",
         {tex_ramp_table()},
         ramp_properties,
         "\"oneOf\": [{ " REQUIRED("stops") " }, { " REQUIRED("rows") " }]"},
        {"row", {tex_ramp_row_table()}, row_properties, REQUIRED("stops")},
        {"stop", {tex_ramp_stop_table()}, NULL, REQUIRED("color")},
    };
    const size_t count = kind == TEX_PRESET_RAMP ? RAMP_OBJECTS : TEX_COUNT_OF(objects);
    tex_schema_print(json, tex_preset_kind_name(kind), objects + TEX_COUNT_OF(objects) - count,
                     count);
}

static void print_flat(tex_buffer *json, tex_preset_kind kind, const tex_param_table *table) {
    const tex_schema_object preset = {.tables = {table, tex_write_table(), tex_engine_table()}};
    tex_schema_print(json, tex_preset_kind_name(kind), &preset, 1);
}

tex_status tex_schema(char **json, tex_preset_kind kind, tex_error *error) {
    tex_buffer text = {0};
    if (kind == TEX_PRESET_MASK)
        print_flat(&text, kind, tex_mask_table());
    else if (kind == TEX_PRESET_NORMAL)
        print_flat(&text, kind, tex_normal_table());
    else if (kind == TEX_PRESET_PREVIEW)
        print_flat(&text, kind, tex_preview_table());
    else
        print_nested(&text, kind);
    const tex_status status = tex_buffer_status(&text, error);
    if (status != TEX_OK)
        tex_buffer_free(&text);
    *json = text.data;
    return status;
}
