#include "params/schema.h"

#include "params/settings.h"

#include <string.h>

static const char COLOR[] =
    "{ \"type\": [\"string\", \"array\"], \"minItems\": 3, \"maxItems\": 4, "
    "\"items\": { \"type\": \"number\", \"minimum\": 0, \"maximum\": 1 } }";

static const char *const common_properties[] = {
    "$schema",     "{ \"type\": \"string\" }",
    "version",     "{ \"type\": \"integer\", \"minimum\": 1, \"maximum\": 1 }",
    "name",        "{ \"type\": \"string\" }",
    "description", "{ \"type\": \"string\" }",
    NULL,
};
_Static_assert(TEX_JSON_VERSION == 1, "the schema's highest version follows it");

static void print_range(tex_buffer *json, const char *types, const tex_param *param) {
    tex_buffer_print(json, "\"type\": %s, \"minimum\": %s, \"maximum\": %s", types,
                     tex_decimal_of(param->min).text, tex_decimal_of(param->max).text);
}

static void print_keywords(tex_buffer *json, const char *const *keywords) {
    const char *separator = "\"enum\": [";
    for (; *keywords; keywords++) {
        if (!**keywords)
            continue;
        tex_buffer_print(json, "%s", separator);
        if (strspn(*keywords, "0123456789") == strlen(*keywords))
            tex_buffer_print(json, "%s, ", *keywords);
        tex_json_quote(json, *keywords);
        separator = ", ";
    }
    tex_buffer_print(json, "]");
}

static int count_items(const char *placeholder) {
    int count = 1;
    for (; *placeholder; placeholder++)
        count += *placeholder == ',';
    return count;
}

static void print_type(tex_buffer *json, const tex_param *param) {
    const int count = param->type == TEX_PARAM_PAIR ? 2 : 3;
    switch (param->type) {
    case TEX_PARAM_SWITCH:
        tex_buffer_print(json, "\"type\": \"boolean\"");
        break;
    case TEX_PARAM_COUNT:
        print_range(json, param->implied ? "[\"integer\", \"boolean\"]" : "\"integer\"", param);
        break;
    case TEX_PARAM_NUMBER:
    case TEX_PARAM_DOUBLE:
        print_range(json, tex_param_is_share(param) ? "[\"number\", \"string\"]" : "\"number\"",
                    param);
        if (tex_param_is_share(param))
            tex_buffer_print(json, ", \"pattern\": \"^[.0-9]+ *%%$\"");
        break;
    case TEX_PARAM_PAIR:
    case TEX_PARAM_TRIPLE:
        tex_buffer_print(json,
                         "\"type\": [\"array\", \"string\"%s], \"minItems\": %d, \"maxItems\": %d, "
                         "\"items\": { ",
                         tex_param_is_factors(param) ? ", \"number\"" : "", count, count);
        print_range(json, "\"number\"", param);
        tex_buffer_print(json, " }");
        break;
    case TEX_PARAM_KEYWORD:
        print_keywords(json, param->keywords);
        break;
    case TEX_PARAM_LENGTH:
        print_range(json, "[\"number\", \"string\"]", param);
        tex_buffer_print(json, ", \"pattern\": \"^[-+.0-9eE]+ *(px|%%)?$\"");
        break;
    case TEX_PARAM_COLOR:
        tex_buffer_print(json, "\"allOf\": [" TEX_SCHEMA_REF("color") "]");
        break;
    case TEX_PARAM_PATH:
    case TEX_PARAM_SOURCE:
        tex_buffer_print(json, "\"type\": \"string\"");
        break;
    default: {
        const bool is_list =
            param->repeatable || (param->placeholder && strchr(param->placeholder, ','));
        tex_buffer_print(json, "\"type\": [\"string\", \"number\"%s]",
                         is_list ? ", \"array\"" : "");
        if (is_list && !param->repeatable)
            tex_buffer_print(json, ", \"maxItems\": %d", count_items(param->placeholder));
    }
    }
}

static void print_default(tex_buffer *json, const tex_param *param) {
    union {
        tex_color color;
        char text[TEX_TEXT_SIZE];
    } field = {0};
    tex_param alone = *param;
    alone.offset = 0;
    tex_buffer_print(json, ", \"default\": ");
    if (param->type != TEX_PARAM_CUSTOM &&
        tex_param_parse(&alone, &field, param->initial, NULL) == TEX_OK)
        tex_setting_write(json, &alone, &field);
    else
        tex_json_quote(json, param->initial);
}

static void print_param(tex_buffer *json, const tex_param *param) {
    tex_buffer_print(json, "{ \"description\": ");
    tex_json_quote(json, param->help);
    tex_buffer_print(json, ", ");
    print_type(json, param);
    if (param->initial)
        print_default(json, param);
    tex_buffer_print(json, " }");
}

static void print_object(tex_buffer *json, const tex_schema_object *object, int indent) {
    tex_buffer_print(json, "%*s\"type\": \"object\",\n%*s\"additionalProperties\": false,\n",
                     indent, "", indent, "");
    if (object->constraint)
        tex_buffer_print(json, "%*s%s,\n", indent, "", object->constraint);
    tex_buffer_print(json, "%*s\"properties\": {", indent, "");
    const char *separator = "";
    const char *const *lists[] = {common_properties, object->properties};
    for (size_t i = 0; i < TEX_COUNT_OF(lists); i++) {
        for (const char *const *pair = lists[i]; pair && *pair; pair += 2) {
            tex_buffer_print(json, "%s\n%*s\"%s\": %s", separator, indent + 2, "", pair[0],
                             pair[1]);
            separator = ",";
        }
    }
    for (size_t t = 0; t < TEX_SCHEMA_MOST_TABLES && object->tables[t]; t++) {
        for (size_t p = 0; p < object->tables[t]->count; p++) {
            tex_buffer_print(json, ",\n%*s\"%s\": ", indent + 2, "",
                             object->tables[t]->params[p].key);
            print_param(json, &object->tables[t]->params[p]);
        }
    }
    tex_buffer_print(json, "\n%*s}", indent, "");
}

void tex_schema_print(tex_buffer *json, const char *title, const tex_schema_object *objects,
                      size_t count) {
    tex_buffer_print(json,
                     "{\n  \"$schema\": \"http://json-schema.org/draft-07/schema#\",\n"
                     "  \"title\": \"texkit %s\",\n",
                     title);
    print_object(json, &objects[0], 2);
    tex_buffer_print(json, ",\n  \"definitions\": {\n    \"color\": %s", COLOR);
    for (size_t i = 1; i < count; i++) {
        if (objects[i].instead) {
            tex_buffer_print(json, ",\n    \"%s\": %s", objects[i].name, objects[i].instead);
            continue;
        }
        tex_buffer_print(json, ",\n    \"%s\": {\n", objects[i].name);
        print_object(json, &objects[i], 6);
        tex_buffer_print(json, "\n    }");
    }
    tex_buffer_print(json, "\n  }\n}\n");
}
