/* Operations by name. One descriptor gives an operation its command, its help, --watch, and its
 * place as a material's recipe. */
#ifndef TEX_OPERATION_H
#define TEX_OPERATION_H

#include <tex/presets.h>
#include <tex/stream.h>

#define TEX_MAX_OPERATION_INPUTS 2
#define TEX_MAX_MEASURES 8
#define TEX_MAX_EXAMPLES 6

typedef enum tex_measure_type {
    TEX_MEASURE_NUMBER,
    TEX_MEASURE_TRUTH, /* `number` is 0 or 1 */
    TEX_MEASURE_TEXT
} tex_measure_type;

/* Something that an operation found out. Its strings are never freed. */
typedef struct tex_measure {
    const char *key;
    tex_measure_type type;
    double number;
    const char *text;
} tex_measure;

typedef struct tex_operation tex_operation;

/* An operation with its settings, to be applied to one image or to several in turn. */
typedef struct tex_operation_call {
    const tex_operation *operation;
    void *params;    /* the struct that the operation's table describes */
    uint64_t stated; /* bit i: the user gave the table's row i. See tex_operation_set */
    tex_context context;
    tex_stream *second; /* the second input, which is used up; the caller closes it */
    /* Whether the result goes where its meaning counts: to a GPU format, or to an engine. */
    bool needs_meaning;
    bool knows_meaning; /* the input's meaning is certain, so nothing is to be guessed */

    /* Unless NULL, gives the image that `name` stands for, or NULL for the file of that name. The
     * image lasts as long as the stream. */
    tex_status (*find_image)(void *user, const char *name, const tex_image **image,
                             tex_error *error);
    void *user;

    void *memo; /* the operation's own, kept from one image to the next; see `forget` */
    tex_measure measures[TEX_MAX_MEASURES]; /* of the last image */
    size_t measure_count;
} tex_operation_call;

struct tex_operation {
    const char *name;   /* of the command, and of a recipe's "make" */
    const char *suffix; /* follows the input's name when the result goes into a folder */
    const tex_param_table *(*table)(void);
    /* A recipe's keys for the images that it starts from. The command takes them in this order,
     * and where there is one, takes any number in turn. */
    const char *inputs[TEX_MAX_OPERATION_INPUTS];
    bool takes_preset;
    tex_preset_kind preset_kind;
    bool makes_normals; /* its "layout" and "green" describe the result */
    bool keeps_meaning; /* the result is the same kind of map as the input */
    /* Adds the operation to `*stream`, the first input. With no inputs, it starts the stream. */
    tex_status (*apply)(tex_stream **stream, tex_operation_call *call, tex_error *error);
    void (*forget)(void *memo); /* NULL if it keeps none */
    /* The list in a report that takes the measures. With NULL they join the output's entry. */
    const char *measure_list;

    /* The manual. An operation whose command does more, and is written apart, has none. */
    const char *arguments; /* for the usage line: "ALBEDO... [-o OUT]" */
    const char *summary;   /* one line, without a full stop */
    const char *details;   /* '\n' starts a paragraph */
    const char *examples[TEX_MAX_EXAMPLES];
};

/* Returns NULL past the last. */
TEX_API const tex_operation *tex_operation_at(size_t index);
/* Ignores letter case. Returns NULL if there is none. */
TEX_API const tex_operation *tex_operation_find(const char *name);

/* Starts a call with the default settings. End it with tex_operation_end, even after a failure. */
TEX_API tex_status tex_operation_begin(tex_operation_call *call, const tex_operation *operation,
                                       const tex_context *context, tex_error *error);
/* Sets one of its settings from text, and marks it as stated. */
TEX_API tex_status tex_operation_set(tex_operation_call *call, const char *key, const char *text,
                                     tex_error *error);
/* `*stream` is the first input, or NULL if the operation has none. The caller closes it. */
TEX_API tex_status tex_operation_apply(tex_stream **stream, tex_operation_call *call,
                                       tex_error *error);
TEX_API void tex_operation_end(tex_operation_call *call);

/* For operations themselves. */
TEX_API bool tex_operation_states(const tex_operation_call *call, const char *key);
TEX_API void tex_operation_tell(tex_operation_call *call, tex_measure measure);
/* Sets `*image` if `name`, a setting's path, stands for another map of a material. */
TEX_API tex_status tex_operation_image(const tex_operation_call *call, const char *name,
                                       const tex_image **image, tex_error *error);

/* Fails if two of the `count` outputs are one file, or if one would replace another's input. An
 * output may replace its own input, which is read first. */
TEX_API tex_status tex_check_batch(const char *const *inputs, const char *const *outputs,
                                   size_t count, tex_error *error);

#endif
