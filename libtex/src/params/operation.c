/* One call of an operation, whichever it is. */
#include <tex/operation.h>

#include "params/table.h"

#include <stdlib.h>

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

tex_status tex_operation_set(tex_operation_call *call, const char *key, const char *text,
                             tex_error *error) {
    TEX_TRY(tex_params_set(call->operation->table(), call->params, key, text, error));
    call->stated |= tex_param_bit(call->operation->table(), key);
    return TEX_OK;
}

tex_status tex_operation_apply(tex_stream **stream, tex_operation_call *call, tex_error *error) {
    const tex_operation *operation = call->operation;
    const tex_stream *const given[TEX_MAX_OPERATION_INPUTS] = {*stream, call->second};
    for (size_t i = 0; i < TEX_MAX_OPERATION_INPUTS; i++) {
        if (!operation->inputs[i] != !given[i])
            return TEX_FAIL(error, TEX_ERROR_ARGUMENT, "%s was given too %s images",
                            operation->name, given[i] ? "many" : "few");
    }
    call->measure_count = 0;
    return operation->apply(stream, call, error);
}

void tex_operation_end(tex_operation_call *call) {
    if (call->memo)
        call->operation->forget(call->memo);
    free(call->params);
    *call = (tex_operation_call){0};
}

bool tex_operation_states(const tex_operation_call *call, const char *key) {
    return (call->stated & tex_param_bit(call->operation->table(), key)) != 0;
}

void tex_operation_tell(tex_operation_call *call, tex_measure measure) {
    if (call->measure_count < TEX_MAX_MEASURES)
        call->measures[call->measure_count++] = measure;
}

tex_status tex_operation_image(const tex_operation_call *call, const char *name,
                               const tex_image **image, tex_error *error) {
    return call->find_image && name[0] ? call->find_image(call->user, name, image, error) : TEX_OK;
}
