/* Which tables and keys make up each kind of JSON file. */
#include "io/format.h"
#include "material/sections.h"
#include "params/schema.h"
#include "ramp/preset.h"

#include <tex/mask.h>
#include <tex/normal.h>
#include <tex/schema.h>

#include <stdlib.h>
#include <string.h>

#define TEXT_OF(number) #number
#define TEXT_OF_VALUE(macro) TEXT_OF(macro)

#define LIST_OF(items) "\"type\": \"array\", \"minItems\": 1, \"items\": " items
#define EITHER(first, second) "{ \"anyOf\": [" first ", " second "] }"
#define STOPS                                                                                      \
    "{ " LIST_OF(                                                                                  \
        EITHER(TEX_SCHEMA_REF("color"),                                                            \
               TEX_SCHEMA_REF("stop"))) ", \"maxItems\": " TEXT_OF_VALUE(TEX_MAX_STOPS) " }"
#define MAKE_RAMP "{ \"const\": \"ramp\" }"
#define REQUIRED(key) "\"required\": [\"" key "\"]"

#define ROWS                                                                                       \
    "{ " LIST_OF("{ \"anyOf\": [{ \"type\": \"string\" }, " TEX_SCHEMA_REF("row") "] }") " }"

static const char *const row_properties[] = {"stops", STOPS, NULL};
/* A ramp's own file has all but the first. */
static const char *const ramp_properties[] = {"make", MAKE_RAMP, "stops", STOPS,
                                              "rows", ROWS,      NULL};
static const char *const edited_ramp_properties[] = {"make", MAKE_RAMP, NULL};

enum { RAMP_OBJECTS = 3, MOST_OPERATIONS = 48, PHRASE_SIZE = 512 };

static void add_ramp_objects(tex_schema_object objects[RAMP_OBJECTS], bool in_material) {
    objects[0] = (tex_schema_object){
        "ramp",
        {tex_ramp_table()},
        ramp_properties + (in_material ? 0 : 2),
        .constraint = "\"oneOf\": [{ " REQUIRED("stops") " }, { " REQUIRED("rows") " }]"};
    objects[1] = (tex_schema_object){
        "row",
        {tex_ramp_row_table(), tex_ramp_row_source_table(), tex_ramp_load_table()},
        row_properties,
        .constraint = "\"anyOf\": [{ " REQUIRED("stops") " }, { " REQUIRED("input") " }]"};
    objects[2] =
        (tex_schema_object){"stop", {tex_ramp_stop_table()}, .constraint = REQUIRED("color")};
}

/* The text that one operation's definition points into. */
typedef struct recipe_text {
    char name[PHRASE_SIZE];
    char make[PHRASE_SIZE];
    char constraint[PHRASE_SIZE];
    const char *properties[3];
    const char *outputs[TEX_MAX_OUTPUTS + 1];
    tex_param rows[TEX_MAX_PORTS + 2];
    tex_param_table ports;
} recipe_text;

/* Lists the keys that a recipe has beside its settings, and those that it cannot do without. */
static void describe_ports(recipe_text *text, const tex_operation *operation) {
    char required[PHRASE_SIZE / 2] = "";
    tex_param *row = text->rows;
    TEX_EACH_PORT(port, operation) {
        *row++ = tex_port_param(port);
        const size_t length = strlen(required);
        if (!port->help && !port->fallback)
            tex_format_text(required + length, sizeof required - length, "%s\"%s\"",
                            length ? ", " : "", port->key);
    }
    if (required[0])
        tex_format_text(text->constraint, PHRASE_SIZE, "\"required\": [%s]", required);
    if (tex_port_find(operation, "input") && strcmp(text->rows[0].key, "input") != 0) {
        *row = text->rows[0];
        row++->key = "input";
        if (required[0])
            tex_format_text(
                text->constraint, PHRASE_SIZE,
                "\"oneOf\": [{ \"required\": [%s] }, { \"required\": [\"make\", \"input\"] }]",
                required);
    }
    for (size_t i = 0; operation->outputs && operation->outputs[i].name; i++)
        text->outputs[i] = operation->outputs[i].name;
    if (operation->outputs)
        *row++ = (tex_param){"map", .help = "Which result it is, if not the one that its key names",
                             .type = TEX_PARAM_KEYWORD, .keywords = text->outputs};
    text->ports = (tex_param_table){text->rows, (size_t)(row - text->rows), 0};
}

static tex_schema_object recipe_object(recipe_text *text, const tex_operation *operation) {

    tex_format_text(text->name, PHRASE_SIZE, "%s-recipe", operation->name);
    tex_format_text(text->make, PHRASE_SIZE, "{ \"const\": \"%s\" }", operation->name);
    text->properties[0] = "make";
    text->properties[1] = text->make;
    describe_ports(text, operation);
    return (tex_schema_object){text->name,
                               {&text->ports, operation->table(), tex_write_table(),
                                operation->takes_preset ? tex_preset_key_table() : NULL},
                               text->properties,
                               .constraint = text->constraint[0] ? text->constraint : NULL};
}

static void describe_kind(char text[PHRASE_SIZE], tex_kind kind) {
    const tex_kind_info *info = tex_kind_describe(kind);
    char usual[PHRASE_SIZE / 2] = "";
    if (info->role == TEX_ROLE_RAMP)
        tex_format_text(usual, sizeof usual,
                        TEX_SCHEMA_REF("ramp") ", " TEX_SCHEMA_REF("edited-ramp") ", ");
    else if (tex_operation_find(info->operation))
        tex_format_text(usual, sizeof usual, TEX_SCHEMA_REF("%s-recipe") ", %s", info->operation,
                        kind == TEX_KIND_NORMAL ? TEX_SCHEMA_REF("pack-recipe") ", " : "");
    tex_format_text(text, PHRASE_SIZE,
                    "{ \"description\": \"%s\", \"anyOf\": [{ \"type\": [\"string\", \"null\"] }, "
                    "%s%s" TEX_SCHEMA_REF("recipe") "] }",
                    info->help,
                    info->grey ? "{ \"type\": \"number\", \"minimum\": 0, \"maximum\": 1 }, " : "",
                    usual);
}

typedef struct material_schema {
    tex_schema_object objects[5 + RAMP_OBJECTS + MOST_OPERATIONS];
    recipe_text recipes[MOST_OPERATIONS];

    char kinds[TEX_KIND_COUNT][PHRASE_SIZE];
    const char *properties[2 * (TEX_KIND_COUNT + 5)];
    const char *layer_properties[2 * (TEX_KIND_COUNT + 5)];
} material_schema;

/* Those of a material up to `end`, but for its ramps and its opacity, which is a setting here. */
static void list_layer_properties(const char **next, const char **shared, const char **end) {
    for (; shared < end; shared += 2) {
        const tex_kind kind = tex_kind_find(shared[0]);
        if (kind == TEX_KIND_OPACITY || (kind && tex_kind_describe(kind)->role == TEX_ROLE_RAMP))
            continue;
        *next++ = shared[0];
        *next++ = shared[1];
    }
    *next++ = "material";
    *next++ =
        "{ \"description\": \"A built-in layer, or a file, that gives the keys not given here\", "
        "\"type\": \"string\" }";
    *next++ = "where";
    *next =
        "{ \"description\": \"edges, crevices, top, bottom, joints, part:NAME, a grey map or a "
        "recipe; or a list of them\", \"type\": [\"string\", \"number\", \"object\", \"array\"] }";
}

static void list_material_properties(material_schema *schema) {
    const char **next = schema->properties;
    for (tex_kind kind = TEX_KIND_ALBEDO; kind < TEX_KIND_COUNT; kind++) {
        describe_kind(schema->kinds[kind], kind);
        *next++ = tex_kind_describe(kind)->key;
        *next++ = schema->kinds[kind];
    }
    *next++ = "maps";
    *next++ = "{ \"description\": \"Maps of your own, by name; those that begin with _ are not "
              "written\", "
              "\"type\": [\"object\", \"null\"], \"maxProperties\": " TEXT_OF_VALUE(
                  TEX_MAX_MAPS) ", "
                                "\"additionalProperties\": " EITHER("{ \"type\": \"null\" }",
                                                                    TEX_SCHEMA_REF("recipe")) " }";
    *next++ = "layers";
    *next++ = "{ \"description\": \"Laid over the material's own maps, in order\", "
              "\"type\": [\"array\", \"null\"], \"maxItems\": " TEXT_OF_VALUE(
                  TEX_MAX_LAYERS) ", "
                                  "\"items\": " EITHER("{ \"type\": \"string\" }",
                                                       TEX_SCHEMA_REF("layer")) " }";
    list_layer_properties(schema->layer_properties, schema->properties, next);
    *next++ = "size";
    *next++ = "{ \"description\": \"Caps the longer side of every texture but ramps, or as WxH "
              "sets both sides\", "
              "\"type\": [\"integer\", \"string\"], \"minimum\": 1, \"maximum\": " TEXT_OF_VALUE(
                  TEX_MAX_SIDE) " }";
    *next++ = "parts";
    *next++ = "{ \"description\": \"For each of the mesh's materials, by name: keys of its own, or "
              "a material file\", "
              "\"type\": [\"object\", \"null\"], \"additionalProperties\": " EITHER(
                  "{ \"type\": [\"string\", \"null\"] }", "{ \"$ref\": \"#\" }") " }";
    *next++ = "preview";
    *next = EITHER("{ \"type\": [\"boolean\", \"null\"] }", TEX_SCHEMA_REF("preview"));
}

static void print_material(tex_buffer *json) {
    material_schema *schema = calloc(1, sizeof *schema);
    if (!schema) {
        json->failed = true;
        return;
    }
    list_material_properties(schema);

    tex_schema_object *next = schema->objects;
    *next++ = (tex_schema_object){
        "material",
        {tex_mesh_key_table(), tex_engine_table(), tex_write_table(), tex_reading_table()},
        .properties = schema->properties};
    tex_buffer any = {0};
    tex_buffer_print(&any, "{ \"type\": \"object\", " REQUIRED("make") ", \"anyOf\": [");
    for (size_t i = 0; i < MOST_OPERATIONS && tex_operation_at(i); i++) {
        *next++ = recipe_object(&schema->recipes[i], tex_operation_at(i));
        tex_buffer_print(&any, TEX_SCHEMA_REF("%s") ", ", schema->recipes[i].name);
    }
    tex_buffer_print(&any, TEX_SCHEMA_REF("ramp") ", " TEX_SCHEMA_REF("edited-ramp") "] }");
    *next++ =
        (tex_schema_object){"layer", {tex_layer_table()}, .properties = schema->layer_properties};
    *next++ = (tex_schema_object){"recipe", .instead = any.data};
    *next++ =
        (tex_schema_object){"preview", .tables = {tex_preview_table(), tex_preset_key_table()}};
    *next++ = (tex_schema_object){
        "edited-ramp",
        {tex_ramp_input_table(), tex_ramp_load_table(), tex_write_table(), tex_ramp_table()},
        edited_ramp_properties,
        .constraint = REQUIRED("input")};
    add_ramp_objects(next, true);
    json->failed |= any.failed;
    tex_schema_print(json, "material", schema->objects,
                     (size_t)(next - schema->objects) + RAMP_OBJECTS);
    tex_buffer_free(&any);
    free(schema);
}

static void print_ramp(tex_buffer *json) {
    tex_schema_object objects[RAMP_OBJECTS];
    add_ramp_objects(objects, false);
    tex_schema_print(json, "ramp", objects, RAMP_OBJECTS);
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
    else if (kind == TEX_PRESET_RAMP)
        print_ramp(&text);
    else
        print_material(&text);
    const tex_status status = tex_buffer_status(&text, error);
    if (status != TEX_OK)
        tex_buffer_free(&text);
    *json = text.data;
    return status;
}
