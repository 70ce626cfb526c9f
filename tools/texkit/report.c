#include "report.h"

#include "common.h"

#include <cjson/cJSON.h>

#include <stdio.h>

static bool incomplete;

static report_node *add(report_node *parent, const char *key, cJSON *item) {
    cJSON *container = (cJSON *)parent;
    if (key ? cJSON_AddItemToObject(container, key, item) : cJSON_AddItemToArray(container, item))
        return (report_node *)item;
    cJSON_Delete(item);
    incomplete = true;
    return NULL;
}

report_node *report_create(void) {
    return (report_node *)cJSON_CreateObject();
}

void report_free(report_node *root) {
    cJSON_Delete((cJSON *)root);
}

report_node *report_object(report_node *parent, const char *key) {
    return add(parent, key, cJSON_CreateObject());
}

report_node *report_array(report_node *parent, const char *key) {
    cJSON *array = cJSON_GetObjectItemCaseSensitive((cJSON *)parent, key);
    return array ? (report_node *)array : add(parent, key, cJSON_CreateArray());
}

void report_text(report_node *parent, const char *key, const char *text) {
    cJSON *string = cJSON_CreateString(text);
    /* cJSON escapes ASCII's control characters, but passes on C1 controls and broken UTF-8. */
    for (size_t i = 0; string && text[i]; i++) {
        if (i == 0)
            tex_make_printable(string->valuestring);
        if ((unsigned char)text[i] < ' ')
            string->valuestring[i] = text[i];
    }
    add(parent, key, string);
}

void report_number(report_node *parent, const char *key, double number) {
    add(parent, key, cJSON_CreateNumber(number));
}

void report_bool(report_node *parent, const char *key, bool value) {
    add(parent, key, cJSON_CreateBool(value));
}

tex_status report_print(const report_node *root, tex_error *error) {
    char *text = incomplete ? NULL : cJSON_Print((const cJSON *)root);
    if (!text)
        return fail_memory(error);
    if (((const cJSON *)root)->child)
        puts(text);
    cJSON_free(text);
    return TEX_OK;
}
