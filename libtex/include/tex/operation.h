/* Operations by name. One descriptor gives an operation its command, its help, --watch, and its
 * place as a material's recipe. */
#ifndef TEX_OPERATION_H
#define TEX_OPERATION_H

#include <tex/presets.h>
#include <tex/stream.h>

#define TEX_MAX_PORTS 10
#define TEX_MAX_OUTPUTS 16
#define TEX_MAX_MEASURES 8
#define TEX_MAX_EXAMPLES 6

/* What a port takes. In a material, @NAME may stand for any image. */
typedef enum tex_port_type {
    TEX_PORT_IMAGE, /* a file */
    TEX_PORT_COLOR, /* a file, a CSS colour or a number */
    TEX_PORT_GREY,  /* FILE[:r|g|b|a][:invert] or a number, read as one channel */
    TEX_PORT_MESH   /* a mesh's file, or a built-in shape */
} tex_port_type;

/* One input of an operation. */
typedef struct tex_port {
    const char *key; /* in a recipe, and of its flag */
    tex_port_type type;
    tex_role needs; /* what the image is read as; TEX_ROLE_AUTO takes any */
    /* A port with help is an optional flag of the command. The rest are its arguments, in order. */
    const char *help;
    bool list;            /* takes any number: a repeated flag, or an array */
    const char *fallback; /* the material's key that a recipe takes by default, such as "mesh" */
} tex_port;

/* One result of an operation that has several. A recipe chooses it by "map", or by its own key. */
typedef struct tex_output {
    const char *name;
    tex_role gives;
} tex_output;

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

/* An operation with its settings and inputs, to be applied to one image or to several in turn. */
typedef struct tex_operation_call {
    const tex_operation *operation;
    void *params;    /* the struct that the operation's table describes */
    uint64_t stated; /* bit i: the user gave the table's row i. See tex_operation_set */
    size_t output;   /* among the operation's `outputs` */
    tex_context context;
    struct tex_argument *arguments; /* what the ports were given */
    size_t argument_count;
    bool needs_meaning; /* the result goes where its role counts, such as to a GPU format */
    /* Unless it is for no engine, the green that the result needs there. Its alpha counts too. */
    tex_green engine_green;
    uint32_t size; /* of the material's longer sides, for a result that has no image to follow */

    /* Unless NULL, opens the image that `name` stands for, in place of the file of that name. */
    tex_status (*open_image)(void *user, const char *name, tex_stream **stream, tex_error *error);
    void *user;

    tex_stream *keeper; /* holds what the ports opened, until the result takes it over */
    void *memo;         /* the operation's own, kept from one image to the next; see `forget` */
    tex_measure measures[TEX_MAX_MEASURES]; /* of the last image */
    size_t measure_count;
} tex_operation_call;

struct tex_operation {
    const char *name;   /* of the command, and of a recipe's "make" */
    const char *suffix; /* follows the input's name when the result goes into a folder */
    const tex_param_table *(*table)(void);
    /* A command whose one argument is an image takes any number in turn. A row of the table that
     * names an image is an optional port too. */
    tex_port ports[TEX_MAX_PORTS];
    /* TEX_ROLE_AUTO is what the first port's image is. The rows "layout" and "green" describe a
     * normal map that it gives. */
    tex_role gives;
    bool takes_preset;
    tex_preset_kind preset_kind;
    /* Adds the operation to `*stream`, the first port's image. Without one, it starts the stream.
     */
    tex_status (*apply)(tex_stream **stream, tex_operation_call *call, tex_error *error);
    void (*forget)(void *memo); /* NULL if it keeps none */

    /* In place of `gives` and `apply`, for one pass with several results. The calls are all that a
     * material still wants of the same inputs, each with its own output and settings. It fills
     * images[0], and those of the others that fit in the same pass; the rest are asked again. */
    const tex_output *outputs; /* ends with a NULL name */
    tex_status (*make)(tex_image images[], tex_operation_call calls[], size_t count,
                       tex_error *error);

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
/* Sets a setting, a port or "map" from text, as a recipe's key does. */
TEX_API tex_status tex_operation_set(tex_operation_call *call, const char *key, const char *text,
                                     tex_error *error);
/* `*stream` is the first port's image, or NULL to have it opened. The caller closes it. */
TEX_API tex_status tex_operation_apply(tex_stream **stream, tex_operation_call *call,
                                       tex_error *error);
TEX_API void tex_operation_end(tex_operation_call *call);

#endif
