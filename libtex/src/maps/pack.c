/* From one normal layout to another. */
#include <tex/normal.h>

#include "io/evidence.h"
#include "maps/carry.h"
#include "maps/normal_stream.h"
#include "maps/operation.h"
#include "maps/shortcuts.h"

#include <math.h>

#define FIELD(...) TEX_FIELD(tex_pack_params, __VA_ARGS__)

static const tex_param pack_params[] = {
    TEX_INPUT_FORM_PARAMS(tex_pack_params),
    {FIELD("strength", strength, TEX_PARAM_NUMBER), .placeholder = "S", .initial = "1",
     .min = -1000, .max = 1000, .help = "Scale slopes; a negative S turns bumps into dents"},
    {FIELD("normalize", normalize, TEX_PARAM_SWITCH), .help = "Make each vector unit length"},
    TEX_OUTPUT_FORM_PARAMS(tex_pack_params, NULL, "; otherwise as the input's"),
    TEX_BITS_PARAM(tex_pack_params, NULL),
};

TEX_DEFINE_PARAMS(pack, pack_params)

typedef struct repacking {
    tex_normal_form from, to;      /* for the vectors */
    tex_normal_form input, output; /* for the rest */
    bool moves;                    /* the stored pair is carried over, not recomputed */
    double strength;
    const tex_shortcuts *shortcuts;
} repacking;

static void repack_batch(uint8_t *packed, const uint8_t *pixels, size_t count,
                         const repacking *job) {
    tex_normal_batch batch;
    /* A GPU's reading tells the two middle codes apart, so storing it gives each code back. */
    tex_load_batch(&batch, pixels, count, job->from,
                   job->moves ? TEX_READ_AS_GPU : TEX_READ_CENTERED);
    if (!job->moves)
        tex_renormalize(&batch, job->strength, job->to);
    /* Only oct can point inward. Elsewhere Z is what a shader would rebuild. */
    if (job->from.layout == TEX_LAYOUT_OCT && job->to.layout != TEX_LAYOUT_OCT) {
        for (size_t i = 0; i < count; i++)
            batch.z[i] = fabs(batch.z[i]);
    }
    tex_store_batch(packed, &batch, job->to);
}

static tex_status repack_strip(void *state, tex_strip *strip, tex_error *error) {
    (void)error;
    const repacking *job = state;
    const tex_normal_form from = job->from;
    const tex_normal_form to = job->to;
    const size_t count = strip->input_size / tex_normal_bytes(from);

    size_t first = 0;
    if (job->shortcuts->repack && job->moves && from.channels >= 3 &&
        from.sample == TEX_SAMPLE_U8 && to.sample == TEX_SAMPLE_U8)
        first = job->shortcuts->repack(strip->output, to, strip->input, from, count);
    for (; first < count; first += TEX_NORMAL_BATCH)
        repack_batch((uint8_t *)strip->output + first * tex_normal_bytes(to),
                     (const uint8_t *)strip->input + first * tex_normal_bytes(from),
                     TEX_MIN(count - first, TEX_NORMAL_BATCH), job);
    tex_carry_rest(strip->output, job->output, strip->input, job->input, count);
    return TEX_OK;
}

tex_status tex_stream_pack(tex_stream *stream, const tex_pack_params *params, tex_error *error) {
    const tex_pack_params defaults = tex_pack_defaults();
    params = params ? params : &defaults;
    TEX_TRY(tex_params_check(tex_pack_table(), params, error));
    tex_normal_form from;
    const tex_meaning stated = {.layout = params->from, .green = params->from_green};
    const bool depends_on_green = params->green || params->layout == TEX_LAYOUT_HEMI_OCT;
    TEX_TRY(tex_stream_take_normals(&from, stream, stated, depends_on_green, params->green, error));
    const tex_green green = params->green ? params->green : stream->meaning.green;
    const tex_sample sample = tex_sample_for(params->bits, from.sample);
    const tex_normal_form to =
        tex_with_alpha_of(tex_written_form(stream, params->layout, green, sample), from);
    TEX_TRY(tex_stream_watch_losses(stream, &to, error));
    const bool octahedral =
        tex_layout_is_octahedral(from.layout) || tex_layout_is_octahedral(to.layout);
    const bool same_pair = !octahedral || from.layout == to.layout;

    repacking *job = tex_stream_allocate(stream, sizeof *job, NULL);
    if (!job)
        return TEX_FAIL_MEMORY(error);
    *job = (repacking){from,
                       to,
                       from,
                       to,
                       same_pair && params->strength == 1 && !params->normalize,
                       (double)params->strength,
                       tex_shortcuts_for(&stream->context)};
    /* An octahedral pair sits where rg keeps X and Y. */
    if (job->moves && octahedral)
        job->from.layout = job->to.layout = TEX_LAYOUT_RG;
    TEX_TRY(
        tex_stream_add_normals(stream, (tex_stage){.run = repack_strip, .state = job}, to, error));
    stream->meaning.green = green;
    return TEX_OK;
}

tex_status tex_stream_turn_green(tex_stream *stream, tex_error *error) {
    tex_meaning meaning = stream->meaning;
    tex_pack_params params = tex_pack_defaults();
    /* Read as rg, blue is carried along whatever it holds. */
    params.from = params.layout = TEX_MAX(meaning.layout, TEX_LAYOUT_RG);
    params.green = meaning.green = meaning.green == TEX_GREEN_DOWN ? TEX_GREEN_UP : TEX_GREEN_DOWN;
    TEX_TRY(tex_stream_pack(stream, &params, error));
    stream->meaning = meaning;
    return TEX_OK;
}

tex_status tex_normal_pack(tex_image *packed, const tex_image *normal,
                           const tex_pack_params *params, tex_error *error) {
    TEX_RETURN_IN_MEMORY(packed, normal, tex_stream_pack(stream, params, error), error);
}

static tex_status apply(tex_stream **stream, tex_operation_call *call, tex_error *error) {
    const tex_pack_params *params = call->params;
    const bool describes_input = tex_operation_states(call, "from-green");
    if (describes_input && !params->from_green) {
        const tex_meaning before = (*stream)->meaning;
        tex_stream_state(*stream, (tex_meaning){.layout = params->from});
        TEX_TRY(tex_settle_x_in_alpha(*stream, error));
        TEX_TRY(tex_settle_green(*stream, error));
        tex_tell_decisions(*stream, before,
                           (tex_input_flags){.layout = "--from", .green = "--from-green"});
    }
    TEX_TRY(tex_stream_pack(*stream, params, error));
    if (describes_input && !params->green && (*stream)->meaning.green == TEX_GREEN_DOWN)
        tex_notify(&call->context, TEX_NOTE, "%s: green stays down; to turn it, give --green up",
                   (*stream)->name);
    return TEX_OK;
}

const tex_operation tex_pack_operation = {
    .name = "pack",
    .suffix = "_packed",
    .table = tex_pack_table,
    .ports = {{"input", .needs = TEX_ROLE_NORMAL}},
    .gives = TEX_ROLE_NORMAL,
    .apply = apply,
    .arguments = "NORMAL... [-o OUT]",
    .summary = "Change a normal map's layout, green direction or strength",
    .details = "rgb holds X, Y and Z. rg holds X and Y, as BC5 does. ag has X in alpha and Y in "
               "green, as Unity's DXT5nm does. oct and hemi-oct are octahedral.\n"
               "Among rgb, rg and ag, X and Y move untouched unless --strength or --normalize is "
               "given. Z is always rebuilt from them. Alpha is kept, and so is blue among rg, oct "
               "and hemi-oct; "
               "a warning names any channel that is lost. The output has the input's depth unless "
               "--bits is given.",
    .examples =
        {
            "texkit pack normal.png --layout ag -o packed.png",
            "texkit pack packed.png --from ag --green down -o directx.png",
            "texkit pack directx.png --green up --strength 0.5 -o gentle.png",
            "texkit pack normal.png -o normal.ktx2",
        },
};
