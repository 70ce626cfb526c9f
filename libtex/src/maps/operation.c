/* One call of an operation, whichever it is: its settings and what its ports are given. */
#include "maps/operation.h"

#include "core/path.h"
#include "maps/channels_params.h"
#include "mesh/files.h"
#include "params/settings.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

tex_status tex_operation_begin(tex_operation_call *call, const tex_operation *operation,
                               const tex_context *context, tex_error *error) {
    *call = (tex_operation_call){
        .operation = operation,
        .params = malloc(operation->table()->struct_size),
        .context = context ? *context : tex_context_defaults(),
    };
    if (!call->params)
        return TEX_FAIL_MEMORY(error);
    tex_params_reset(operation->table(), call->params);
    return TEX_OK;
}

void tex_operation_end(tex_operation_call *call) {
    if (call->memo)
        call->operation->forget(call->memo);
    tex_stream_close(call->keeper);
    for (size_t i = 0; i < call->argument_count; i++)
        free(call->arguments[i].name);
    free(call->arguments);
    free(call->params);
    *call = (tex_operation_call){0};
}

const tex_port *tex_port_find(const tex_operation *operation, const char *key) {
    TEX_EACH_PORT(port, operation) {
        const bool is_input = port == operation->ports && !port->help;
        if (tex_same_word(key, port->key) || (is_input && tex_same_word(key, "input")))
            return port;
    }
    return NULL;
}

tex_param tex_port_param(const tex_port *port) {
    typedef struct grey {
        tex_channel_source source;
    } grey;
    static const tex_param rows[] = {
        [TEX_PORT_IMAGE] = {.type = TEX_PARAM_PATH,
                            .help = "The image to start from: a file, or @NAME for another map"},
        [TEX_PORT_COLOR] = {.type = TEX_PARAM_SOURCE,
                            .placeholder = "SRC",
                            .help = "A file, @NAME for another map, a colour or a number"},
        [TEX_PORT_GREY] = {TEX_CHANNEL_PARAM(grey, NULL, source),
                           .help = "FILE[:r|g|b|a][:invert], @NAME for another map, or a number"},
        [TEX_PORT_MESH] = {.type = TEX_PARAM_SOURCE,
                           .placeholder = "MESH",
                           .help = "A mesh's file, or a built-in shape"},
    };
    tex_param row = rows[port->type];
    row.key = port->key;
    row.help = port->help ? port->help : row.help;
    row.repeatable = port->list;
    return row;
}

tex_argument *tex_argument_at(const tex_operation_call *call, const tex_port *port, size_t index) {
    for (size_t i = 0; i < call->argument_count; i++) {
        if (call->arguments[i].port == port && index-- == 0)
            return &call->arguments[i];
    }
    return NULL;
}

/* Copies its name. Arguments stay in the order of their ports. */
static tex_status add_argument(tex_operation_call *call, tex_argument argument, tex_error *error) {
    tex_argument *all = realloc(call->arguments, (call->argument_count + 1) * sizeof *all);
    if (all)
        call->arguments = all;
    argument.name = all ? tex_strdup(argument.name) : NULL;
    if (!argument.name)
        return TEX_FAIL_MEMORY(error);
    size_t place = call->argument_count++;
    for (; place > 0 && all[place - 1].port > argument.port; place--)
        all[place] = all[place - 1];
    all[place] = argument;
    return TEX_OK;
}

static tex_status set_port(tex_operation_call *call, const tex_port *port, const char *text,
                           tex_error *error) {
    tex_argument *old = port->list ? NULL : tex_argument_at(call, port, 0);
    if (old) {
        free(old->name);
        memmove(old, old + 1,
                (size_t)(call->arguments + --call->argument_count - old) * sizeof *old);
    }
    if (!text[0])
        return TEX_OK;
    tex_argument argument = {port, .name = (char *)text};
    tex_channel_source grey;
    double number = 0;
    if (port->type == TEX_PORT_GREY) {
        TEX_TRY(tex_parse_channel_source(&grey, text, error));
        argument = (tex_argument){port, grey.path, grey.channel, grey.invert,
                                  .built_in = grey.origin == TEX_ORIGIN_CONSTANT};
    } else if (port->type == TEX_PORT_COLOR) {
        argument.built_in =
            tex_parse_numbers(&number, 1, text) == 1 ||
            !(tex_names_map(text) || tex_source_is_path(text) || !strcmp(text, "-"));
    } else if (port->type == TEX_PORT_MESH) {
        argument.built_in = tex_mesh_is_shape(text);
    }
    return add_argument(call, argument, error);
}

static tex_status choose_output(tex_operation_call *call, const char *name, tex_error *error) {
    const char *names[TEX_MAX_OUTPUTS + 1] = {NULL};
    for (size_t i = 0; call->operation->outputs[i].name; i++)
        names[i] = call->operation->outputs[i].name;
    return tex_parse_keyword(&call->output, names, name, error);
}

tex_status tex_operation_set(tex_operation_call *call, const char *key, const char *text,
                             tex_error *error) {
    const tex_port *port = tex_port_find(call->operation, key);
    if (port)
        return tex_at(port->key, set_port(call, port, text, error), error);
    if (call->operation->outputs && tex_same_word(key, "map"))
        return tex_at("map", choose_output(call, text, error), error);
    TEX_TRY(tex_params_set(call->operation->table(), call->params, key, text, error));
    call->stated |= tex_param_bit(call->operation->table(), key);
    return TEX_OK;
}

tex_status tex_operation_copy(tex_operation_call *copy, const tex_operation_call *call,
                              tex_error *error) {
    TEX_TRY(tex_operation_begin(copy, call->operation, &call->context, error));
    memcpy(copy->params, call->params, call->operation->table()->struct_size);
    copy->stated = call->stated;
    copy->output = call->output;
    for (size_t i = 0; i < call->argument_count; i++)
        TEX_TRY(add_argument(copy, call->arguments[i], error));
    return TEX_OK;
}

void *tex_operation_field(const tex_operation_call *call, const char *key) {
    const tex_param *row = call->operation ? tex_params_find(call->operation->table(), key) : NULL;
    return row ? (char *)call->params + row->offset : NULL;
}

bool tex_operation_states(const tex_operation_call *call, const char *key) {
    return call->operation && (call->stated & tex_param_bit(call->operation->table(), key));
}

tex_role tex_operation_gives(const tex_operation_call *call) {
    const tex_operation *operation = call->operation;
    return operation->outputs ? operation->outputs[call->output].gives : operation->gives;
}

void tex_operation_tell(tex_operation_call *call, tex_measure measure) {
    if (call->measure_count < TEX_MAX_MEASURES)
        call->measures[call->measure_count++] = measure;
}

tex_measure tex_rounded_measure(const char *key, float value, double steps) {
    return (tex_measure){.key = key, .number = round(steps * (double)value) / steps};
}
