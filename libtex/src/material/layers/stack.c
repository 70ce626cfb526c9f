#include "material/layers/stack.h"

#include "layers/operations.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

tex_operand tex_operand_of(const char *format, ...) {
    tex_operand operand;
    va_list arguments;
    va_start(arguments, format);
    tex_vformat(operand.text, sizeof operand.text, format, arguments);
    va_end(arguments);
    return operand;
}

tex_operand tex_operand_number(double value) {
    return tex_operand_of("%s", tex_decimal_of(value).text);
}

tex_map *tex_stack_add_map(tex_stack *stack, const char *key, tex_kind kind) {
    tex_map *map = NULL;
    if (stack->status == TEX_OK)
        stack->status = tex_material_add_map(stack->material, &map, key, kind, stack->error);
    if (stack->status != TEX_OK)
        return NULL;
    stack->material->own_count = stack->material->count;
    map->from_layer = true;
    return map;
}

/* No map of the user's has a colon in its name. */
tex_operand tex_hide_map(tex_map *map) {
    const tex_operand name = tex_operand_of("@_%zu:%.40s", map->index, map->key);
    tex_format_text(map->key, sizeof map->key, "%s", name.text + 1);
    map->image_name = strchr(map->key, ':') + 1;
    return name;
}

void tex_stack_set(tex_stack *stack, tex_map *map, const char *const *settings) {
    for (; stack->status == TEX_OK && settings[0]; settings += 2) {
        if (settings[1] && settings[1][0])
            stack->status = tex_operation_set(&map->recipe, settings[0], settings[1], stack->error);
    }
}

tex_operand tex_stack_recipe(tex_stack *stack, const char *make, const char *const *settings) {
    static const tex_operation *const own[] = {&tex_facing_operation, &tex_project_operation,
                                               &tex_cover_operation};
    const tex_operation *operation = tex_operation_find(make);
    for (size_t i = 0; i < TEX_COUNT_OF(own); i++)
        operation = strcmp(make, own[i]->name) == 0 ? own[i] : operation;
    tex_map *map = tex_stack_add_map(stack, make, TEX_KIND_NONE);
    if (!map)
        return (tex_operand){""};
    stack->status = tex_map_set_operation(map, operation, stack->error);
    tex_stack_set(stack, map, settings);
    return tex_hide_map(map);
}

static bool names(const char *text, const char *key) {
    return text && tex_names_map(text) && tex_strcasecmp(text + 1, key) == 0;
}

static void redirect_text(tex_stack *stack, char **text, const char *key, const char *to) {
    if (!names(*text, key))
        return;
    char *copy = tex_strdup(to);
    if (!copy) {
        stack->status = TEX_FAIL_MEMORY(stack->error);
        return;
    }
    free(*text);
    *text = copy;
}

void tex_stack_redirect(tex_stack *stack, tex_map *map, const char *key, const char *to) {
    tex_operation_call *recipe = &map->recipe;
    redirect_text(stack, &map->input, key, to);
    for (size_t i = 0; i < recipe->argument_count; i++)
        redirect_text(stack, &recipe->arguments[i].name, key, to);
    const tex_param_table *table = recipe->operation ? recipe->operation->table() : NULL;
    for (size_t i = 0; table && i < table->count; i++) {
        const tex_param *row = &table->params[i];
        char *text = row->type == TEX_PARAM_SOURCE ? (char *)recipe->params + row->offset
                                                   : (char *)tex_param_file(row, recipe->params);
        if (names(text, key))
            tex_format_text(text, TEX_TEXT_SIZE, "%s", to);
    }
}
