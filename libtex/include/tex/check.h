/* Finding what is wrong with a texture, fixing normal maps, and comparing images. */
#ifndef TEX_CHECK_H
#define TEX_CHECK_H

#include <tex/engine.h>
#include <tex/kinds.h>
#include <tex/params.h>
#include <tex/stream.h>

/* What the image is meant to be. Without a layout or a green, check detects it and accepts any. */
typedef struct tex_check_params {
    tex_role role;
    tex_layout layout;
    tex_green green;
    bool seams;       /* for tex_stream_mend: also cross-fade borders that do not meet */
    bool lean;        /* and rotate a map upright whose lean may be meant */
    uint64_t ignored; /* the codes to leave out; each use of the key "ignore" adds some */
} tex_check_params;

TEX_API tex_check_params tex_check_defaults(void);
TEX_API const tex_param_table *tex_check_table(void);

typedef struct tex_finding {
    const char *code; /* stable, such as "normal-gamma"; docs/checking.md lists them */
    tex_severity severity;
    const char *message; /* what is wrong, and its usual cause */
    bool fixable;        /* by tex_stream_mend, with the same params */
    tex_engine engine;   /* whose import settings can fix it; otherwise TEX_ENGINE_NONE */
    const char *command; /* fixes it, quoted for this system's shell; NULL where no command can */
    bool guessed;        /* it holds only if a guessed role is right, and so is a note */
    bool accepted;       /* a baseline lists it */
    bool fixed;
    const char *changes; /* that fixed it in the import settings, one a line; or NULL */
} tex_finding;

/* Owns its findings and their text. */
typedef struct tex_findings {
    tex_meaning meaning; /* as found; `green` is TEX_GREEN_AUTO where the pixels do not tell */
    tex_finding *items;
    size_t count;
    tex_evidence evidence;
    tex_kind kind;       /* TEX_KIND_NONE unless the name or the settings give one */
    bool packed;         /* data with a different map in each channel */
    uint32_t atlas_rows; /* of a ramp that holds several; otherwise 0 */
} tex_findings;

/* Checks the stream's pixels and, for a stream opened from a path, any Unity or Godot import
 * settings beside that file. The stream is read into memory, and can still be used. */
TEX_API tex_status tex_stream_check(tex_stream *stream, const tex_check_params *params,
                                    tex_findings *findings, tex_error *error);

/* Releases the findings and empties the struct. */
TEX_API void tex_findings_free(tex_findings *findings);

/* An error or a warning that is neither fixed nor accepted. */
TEX_API bool tex_finding_fails(const tex_finding *finding);

/* Adds the step that fixes what tex_stream_check finds in a normal map. The result has the stated
 * layout, or else the input's, and the stated green, or else up. Fails for any other image. */
TEX_API tex_status tex_stream_mend(tex_stream *stream, const tex_check_params *params,
                                   tex_error *error);

/* Fixes the pixels of a stream that was just checked, as by tex_stream_mend, and saves them. */
typedef tex_status tex_pixel_fixer(void *user, tex_stream *stream, const char *path,
                                   const tex_check_params *params, tex_error *error);

/* For checking many files together. */
typedef struct tex_audit_params {
    char rules[TEX_TEXT_SIZE];    /* a JSON file of rules; empty for none */
    char baseline[TEX_TEXT_SIZE]; /* a JSON file of findings that pass; empty for none */
    bool update_baseline;         /* first write to it those that would fail */
    bool fix_settings;
    tex_engine engine; /* whose settings are fixed; TEX_ENGINE_NONE for every engine's */
    /* If set, it is called for each file, and the files are taken one at a time. */
    tex_pixel_fixer *fix_pixels;
    void *user;
} tex_audit_params;

TEX_API tex_audit_params tex_audit_defaults(void);
TEX_API const tex_param_table *tex_audit_table(void);

typedef enum tex_audit_outcome {
    TEX_AUDIT_CHECKED,
    TEX_AUDIT_EXCLUDED, /* by a rule */
    TEX_AUDIT_SKIPPED,  /* it was found in a folder, in a format that libtex does not read */
    TEX_AUDIT_FAILED    /* it could not be read or fixed */
} tex_audit_outcome;

typedef struct tex_audited_file {
    const char *path;
    bool named; /* by the caller; otherwise it was found in a folder */
    tex_audit_outcome outcome;
    const char *problem; /* why it failed, or was skipped despite its extension; or NULL */
    tex_findings findings;
} tex_audited_file;

/* Owns all that it points to. */
typedef struct tex_audit {
    tex_audited_file *files; /* in the order given, and within a folder in byte order */
    size_t count;
    size_t outcomes[TEX_AUDIT_FAILED + 1]; /* how many files had each */
    size_t severities[TEX_ERROR + 1];      /* findings that are neither fixed nor accepted */
    size_t fixed;
    size_t accepted;
    size_t stale; /* entries of the baseline whose file was checked, and no longer has them */
} tex_audit;

/* Checks files, and the images in and beneath folders, in parallel and in bounded memory. What
 * `check` states outranks the rules. A file that was found in a folder gets no finding that rests
 * on a guess. One file's failure is recorded in `audit`, and is no failure of the call. */
TEX_API tex_status tex_audit_paths(tex_audit *audit, const char *const *paths, size_t count,
                                   const tex_check_params *check, const tex_audit_params *params,
                                   const tex_context *context, tex_error *error);
TEX_API void tex_audit_free(tex_audit *audit);

typedef struct tex_diff_params {
    tex_role role;     /* normal maps are compared as directions, and all else as stored */
    tex_layout layout; /* of both; without it, that of each is found */
    tex_green green;   /* of both */
    double max;        /* the largest difference that is allowed */
} tex_diff_params;

TEX_API tex_diff_params tex_diff_defaults(void);
TEX_API const tex_param_table *tex_diff_table(void);

/* In degrees for normal maps, and otherwise in 8-bit steps of a channel. */
typedef struct tex_difference {
    double largest;
    double rms;
    uint32_t x, y;    /* of the first pixel with the largest difference, from the top left */
    size_t differing; /* pixels */
    bool exceeds;     /* `largest` is above the params' `max` */
} tex_difference;

/* Compares two images of one size; grey stands for R, G and B, and a missing alpha is 1. `stream`
 * then gives a heat map, from black for no difference to white for the largest, and borrows `other`
 * until that has run. */
TEX_API tex_status tex_stream_diff(tex_stream *stream, tex_stream *other,
                                   const tex_diff_params *params, tex_difference *difference,
                                   tex_error *error);

#endif
