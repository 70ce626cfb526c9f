#include "meaning/role.h"

#include "core/path.h"
#include "kinds/names.h"

static tex_status read_settings(tex_subject *subject, tex_error *error) {
    const tex_stream *stream = subject->stream;
    if (stream->file.format == TEX_FORMAT_AUTO || !tex_file_exists(stream->name))
        return TEX_OK;
    TEX_TRY(tex_find_project(&subject->project, stream->name, error));
    subject->engine = subject->project.engine;
    const tex_status status = tex_import_settings_find(&subject->settings, &subject->engine,
                                                       stream->name, &subject->settings_error);
    return status == TEX_ERROR_MEMORY ? TEX_FAIL_MEMORY(error) : TEX_OK;
}

static bool has_sound_lengths(const tex_subject *subject) {
    const tex_diagnosis *normals = &subject->normals;
    return normals->likeness == TEX_LIKENESS_STRONG && normals->layout == TEX_LAYOUT_RGB;
}

/* Whether the slopes are those of a surface, which neither a picture nor packed maps have. */
static tex_status has_surface(bool *found, tex_subject *subject, tex_error *error) {
    const tex_diagnosis *normals = &subject->normals;
    *found = false;
    if (normals->content != TEX_CONTENT_NORMALS || !normals->has_relief || normals->picture_like ||
        normals->diagonal_slats)
        return TEX_OK;
    TEX_TRY(tex_diagnose_surface(&subject->normals, subject->stream, subject->expected, error));
    *found = normals->green != TEX_GREEN_AUTO;
    return TEX_OK;
}

static tex_status are_unmistakable_normals(bool *found, tex_subject *subject, tex_error *error) {
    const tex_diagnosis *normals = &subject->normals;
    const tex_appearance *seen = &subject->appearance;
    /* A sky that fades to white, or a shaded sprite, can have unit length too, but it leans. */
    *found = has_sound_lengths(subject) && normals->has_relief && !seen->ramp_like &&
             !(tex_leans(normals) && (!seen->textured || seen->cut_out));
    /* Red that rises across and green that rises down, as in a picture of UVs, have no curl either,
     * but they leave the unit disc. */
    const bool too_long = normals->layout != TEX_LAYOUT_RGB && normals->lengths == TEX_LENGTHS_LONG;
    if (*found || normals->likeness == TEX_LIKENESS_NONE || too_long)
        return TEX_OK;
    return has_surface(found, subject, error);
}

/* Given a name that says so, damaged normals count too. */
static tex_status pass_for_normals(bool *found, tex_subject *subject, tex_error *error) {
    const tex_diagnosis *normals = &subject->normals;
    const bool fair = normals->likeness == TEX_LIKENESS_FAIR ||
                      (normals->damage.swapped && !tex_leans(normals) && !normals->picture_like);
    *found =
        normals->likeness == TEX_LIKENESS_STRONG || normals->is_flat ||
        (fair && normals->has_relief && !subject->appearance.cut_out && !normals->diagonal_slats) ||
        (normals->content == TEX_CONTENT_NO_ALPHA && subject->appearance.textured);
    return *found ? TEX_OK : has_surface(found, subject, error);
}

static bool has_linear_setting(const tex_subject *subject) {
    const tex_import_settings *settings = &subject->settings;
    return settings->states_srgb && !settings->srgb && !settings->normal_map;
}

/* "metal" and "mask" name the subject of many a picture, so they need better pixels than
 * "roughness" does. */
static bool holds_data(const tex_name_reading *name, const tex_appearance *seen) {
    const bool telling = name->evidence == TEX_NAME_TELLING || name->has_resolution;
    if (seen->grey)
        return (!seen->alpha_varies || (name->packed && !seen->cut_out)) &&
               (telling || !seen->tinted);
    const bool may_be_packed = name->kind == TEX_KIND_NONE
                                   ? name->packed || name->role == TEX_ROLE_AUTO
                                   : name->kind == TEX_KIND_MASK || name->kind == TEX_KIND_METALLIC;
    return may_be_packed && seen->packed && !(seen->cut_out && !telling);
}

static bool holds_ramps(const tex_appearance *seen) {
    const bool banded = seen->bands.count == 1 || seen->bands.atlas_rows || seen->runs_downward;
    return seen->ramp_like || (banded && !seen->cut_out && !seen->plain);
}

/* "wall_diffuse_ao" is an albedo with occlusion in alpha, unless it is grey and has no alpha. A
 * grey albedo is exported as "AlbedoTransparency" whether it has any or not. */
static bool is_only_its_second_word(const tex_name_reading *name, const tex_subject *subject) {
    const tex_shape shape = subject->image->shape;
    return name->channels[3] && subject->appearance.grey && !tex_has_alpha(shape) &&
           (name->channels[3] != TEX_KIND_OPACITY || shape.channels == 1);
}

static tex_status bears_out(bool *found, const tex_name_reading *name, tex_subject *subject,
                            tex_error *error) {
    const tex_appearance *seen = &subject->appearance;
    if (name->role == TEX_ROLE_NORMAL)
        return pass_for_normals(found, subject, error);
    if (name->role == TEX_ROLE_COLOR)
        *found = !seen->ramp_like && !is_only_its_second_word(name, subject);
    else
        *found = name->role == TEX_ROLE_RAMP ? holds_ramps(seen) : holds_data(name, seen);
    return TEX_OK;
}

/* Only texkit's own kind of mask is expected to span its range; a library's specular map is not. */
static bool says_mask(const tex_subject *subject, const tex_name_reading *name) {
    return name->role == TEX_ROLE_MASK &&
           tex_strcasestr(tex_path_name(subject->stream->name), "mask");
}

static void take_name(tex_subject *subject, const tex_name_reading *name, bool sure) {
    subject->name = *name;
    subject->role = name->role;
    subject->evidence = sure ? TEX_EVIDENCE_NAME : TEX_EVIDENCE_GUESS;
    if (name->role == TEX_ROLE_AUTO ||
        (name->role == TEX_ROLE_MASK && (subject->appearance.packed || !says_mask(subject, name))))
        subject->role = TEX_ROLE_DATA;
}

/* Words come before a last letter, which may only tell variants apart, and is a guess unless it
 * stands for normals. Leaves the role alone if the pixels bear out neither. */
static tex_status weigh_name(tex_subject *subject, const tex_name_reading *readings, size_t count,
                             tex_error *error) {
    for (size_t i = 0; i < 2 * count; i++) {
        const tex_name_reading *name = &readings[i < count ? i : i - count];
        const bool suffix = name->evidence == TEX_NAME_SUFFIX;
        if (name->evidence == TEX_NAME_SILENT || suffix != (i >= count))
            continue;
        bool found = false;
        TEX_TRY(bears_out(&found, name, subject, error));
        if (found) {
            take_name(subject, name, !suffix || name->role == TEX_ROLE_NORMAL);
            break;
        }
    }
    return TEX_OK;
}

/* Diagonal slats are shaded like a picture, but their vectors have unit length and face outward. */
static bool are_sound(const tex_diagnosis *normals) {
    return normals->layout == TEX_LAYOUT_RGB && normals->lengths <= TEX_LENGTHS_NEAR_UNIT &&
           !tex_leans(normals) && !tex_is_damaged(normals->damage);
}

/* A word that the pixels do not bear out is still the best guess, unless it may name what is
 * pictured: "rusty_metal", "skate_ramp", or the "button_normal" beside "button_pressed". */
static bool is_worth_a_guess(const tex_subject *subject, const tex_name_reading *name) {
    const tex_appearance *seen = &subject->appearance;
    if (name->evidence < TEX_NAME_EVERYDAY || (seen->cut_out && !says_mask(subject, name)))
        return false;
    enum { FEWEST_TELLING_TEXELS = 16 };
    if (name->role == TEX_ROLE_NORMAL)
        return (subject->normals.content == TEX_CONTENT_NORMALS &&
                (!seen->textured || are_sound(&subject->normals))) ||
               tex_pixel_count(subject->image->shape) < FEWEST_TELLING_TEXELS;
    if (name->role == TEX_ROLE_RAMP)
        return !seen->textured;
    if (name->role == TEX_ROLE_MASK)
        return seen->grey || says_mask(subject, name);
    return name->role != TEX_ROLE_DATA || name->evidence == TEX_NAME_TELLING || seen->grey;
}

static bool may_be_normals(const tex_subject *subject) {
    const tex_diagnosis *normals = &subject->normals;
    const tex_appearance *seen = &subject->appearance;
    const tex_likeness needed =
        seen->ramp_like || seen->cut_out ? TEX_LIKENESS_STRONG : TEX_LIKENESS_FAIR;
    if (normals->content == TEX_CONTENT_OBJECT_SPACE)
        return !seen->ramp_like;
    return normals->likeness >= needed && !normals->blue_is_data &&
           !(seen->cut_out && tex_leans(normals));
}

static tex_role guess_by_pixels(const tex_subject *subject) {
    const tex_stream *stream = subject->stream;
    const tex_appearance *seen = &subject->appearance;
    if (may_be_normals(subject))
        return TEX_ROLE_NORMAL;
    if (seen->ramp_like)
        return TEX_ROLE_RAMP;
    if (stream->meaning.role != TEX_ROLE_AUTO)
        return stream->meaning.role;
    const bool holds_light =
        stream->file.format == TEX_FORMAT_EXR || stream->file.format == TEX_FORMAT_HDR ||
        (stream->shape.sample == TEX_SAMPLE_F32 && seen->textured && !seen->packed);
    if (holds_light && !seen->grey)
        return TEX_ROLE_COLOR;
    if (stream->shape.sample == TEX_SAMPLE_F32 || stream->meaning.encoding == TEX_ENCODING_LINEAR)
        return TEX_ROLE_DATA;
    if (seen->grey && !tex_has_alpha(stream->shape))
        return stream->shape.sample == TEX_SAMPLE_U8 ? TEX_ROLE_MASK : TEX_ROLE_DATA;
    return TEX_ROLE_COLOR;
}

static void take_role(tex_subject *subject, tex_role role, tex_evidence evidence) {
    subject->name = (tex_name_reading){.kind = TEX_KIND_NONE};
    subject->misnamed = false;
    subject->role = role;
    subject->evidence = evidence;
}

static tex_status weigh_name_and_pixels(tex_subject *subject, tex_error *error) {
    if (subject->appearance.lookup_table) {
        subject->role = TEX_ROLE_COLOR;
        return TEX_OK;
    }
    tex_name_reading readings[TEX_MOST_READINGS];
    const size_t count = tex_name_readings(readings, subject->stream->name);
    TEX_TRY(weigh_name(subject, readings, count, error));
    if (subject->role == TEX_ROLE_NORMAL)
        return TEX_OK;
    bool normals = false;
    TEX_TRY(are_unmistakable_normals(&normals, subject, error));
    if (normals)
        take_role(subject, TEX_ROLE_NORMAL, TEX_EVIDENCE_PIXELS);
    for (size_t i = 0; i < count && subject->role == TEX_ROLE_AUTO; i++) {
        subject->misnamed |= readings[i].role == TEX_ROLE_NORMAL &&
                             readings[i].evidence == TEX_NAME_TELLING &&
                             !subject->appearance.cut_out;
        const bool packed_normals = readings[i].role == TEX_ROLE_AUTO && has_sound_lengths(subject);
        if (!packed_normals && is_worth_a_guess(subject, &readings[i]))
            take_name(subject, &readings[i], false);
    }
    if (subject->role == TEX_ROLE_AUTO)
        subject->role = guess_by_pixels(subject);
    return TEX_OK;
}

/* Only an albedo that is called so beyond doubt outweighs an sRGB setting that someone turned off.
 */
static bool is_named_color(const tex_subject *subject) {
    const tex_name_reading *name = &subject->name;
    return subject->evidence == TEX_EVIDENCE_NAME && name->kind != TEX_KIND_NONE &&
           (name->evidence == TEX_NAME_TELLING || name->has_resolution);
}

/* A setting that is not the engine's default is someone's word on what the image is. Where the name
 * and the pixels together contradict it, it is a fault instead. */
static void weigh_settings(tex_subject *subject) {
    const tex_import_settings *settings = &subject->settings;
    const bool guessed = subject->evidence == TEX_EVIDENCE_GUESS;
    const bool normals = subject->role == TEX_ROLE_NORMAL && !guessed;
    const bool linear = has_linear_setting(subject);
    if (settings->picture) {
        take_role(subject, TEX_ROLE_COLOR, TEX_EVIDENCE_SETTINGS);
    } else if (settings->from_heights && !normals) {
        take_role(subject, TEX_ROLE_DATA, TEX_EVIDENCE_SETTINGS);
        subject->name.kind = TEX_KIND_HEIGHT;
    } else if (settings->normal_map) {
        if (guessed || subject->normals.likeness != TEX_LIKENESS_NONE)
            take_role(subject, TEX_ROLE_NORMAL, TEX_EVIDENCE_SETTINGS);
    } else if (linear && subject->role == TEX_ROLE_COLOR && !is_named_color(subject)) {
        take_role(subject, TEX_ROLE_DATA, TEX_EVIDENCE_SETTINGS);
    } else if (linear && guessed && subject->role == TEX_ROLE_NORMAL &&
               !has_sound_lengths(subject) &&
               subject->normals.content != TEX_CONTENT_OBJECT_SPACE) {
        /* Packed maps can pass for normals, but nothing else says that these are. */
        take_role(subject, TEX_ROLE_DATA, TEX_EVIDENCE_GUESS);
    }
}

tex_status tex_study_subject(tex_subject *subject, tex_stream *stream, tex_role stated,
                             tex_layout expected, tex_error *error) {
    *subject =
        (tex_subject){.stream = stream, .expected = expected, .evidence = TEX_EVIDENCE_GUESS};
    TEX_TRY(tex_stream_snapshot(stream, &subject->image, error));
    TEX_TRY(read_settings(subject, error));
    TEX_TRY(tex_find_appearance(&subject->appearance, subject->image, stream->file, error));
    TEX_TRY(tex_diagnose_values(&subject->normals, subject->image, stream->file, expected, error));
    if (stated != TEX_ROLE_AUTO) {
        take_role(subject, stated, TEX_EVIDENCE_STATED);
    } else if (stream->preset) {
        take_role(subject, TEX_ROLE_RAMP, TEX_EVIDENCE_PRESET);
    } else {
        TEX_TRY(weigh_name_and_pixels(subject, error));
        weigh_settings(subject);
    }
    return TEX_OK;
}
