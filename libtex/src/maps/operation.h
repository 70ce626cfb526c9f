/* Writing an operation, and giving it its inputs. */
#ifndef TEX_MAPS_OPERATION_H
#define TEX_MAPS_OPERATION_H

#include "core/stream.h"
#include "params/table.h"

#include <tex/channels.h>
#include <tex/mesh.h>
#include <tex/operation.h>

/* One thing that a port was given. */
typedef struct tex_argument {
    const tex_port *port;
    char *name;          /* a file, @NAME, a shape, a colour or a number */
    tex_channel channel; /* of a grey port, as is `invert` */
    bool invert;
    bool built_in;      /* a shape, a colour or a number */
    tex_stream *stream; /* while the call is applied */
} tex_argument;

/* These give item `index` of the port `key`, or NULL past its last. The call owns it, and it lasts
 * as long as the result's stream. The first port's image is `apply`'s own stream instead. */
tex_status tex_port_image(tex_stream **stream, tex_operation_call *call, const char *key,
                          size_t index, tex_error *error);
tex_status tex_port_mesh(const tex_mesh **mesh, tex_operation_call *call, const char *key,
                         size_t index, tex_error *error);
/* Opens the image that a setting names, which the caller closes. An empty name gives NULL. */
tex_status tex_operation_open(tex_stream **stream, const tex_operation_call *call, const char *name,
                              tex_error *error);

bool tex_operation_states(const tex_operation_call *call, const char *key);
/* A number to the nearest 1 / `steps`. */
tex_measure tex_rounded_measure(const char *key, float value, double steps);
void tex_operation_tell(tex_operation_call *call, tex_measure measure);

/* The rest serves the program and materials, which give an operation its inputs. */

#define TEX_EACH_PORT(port, operation)                                                             \
    for (const tex_port *(port) = (operation)->ports;                                              \
         (port) < (operation)->ports + TEX_MAX_PORTS && (port)->key; (port)++)

/* The first port answers to "input" too. NULL if there is none. */
const tex_port *tex_port_find(const tex_operation *operation, const char *key);
/* The row that reads one item of the port: into a tex_channel_source if it is grey, or else text.
 */
tex_param tex_port_param(const tex_port *port);
/* Whether the operation adds to its first port's image, rather than starting a stream. */
static inline bool tex_starts_from_image(const tex_operation *operation) {
    return operation->ports[0].key && operation->ports[0].type != TEX_PORT_MESH;
}

/* NULL past the last. */
tex_argument *tex_argument_at(const tex_operation_call *call, const tex_port *port, size_t index);
/* The field of a setting, or NULL if there is no operation or it has no such key. */
void *tex_operation_field(const tex_operation_call *call, const char *key);
tex_role tex_operation_gives(const tex_operation_call *call);

/* End `copy` even after a failure. */
tex_status tex_operation_copy(tex_operation_call *copy, const tex_operation_call *call,
                              tex_error *error);
/* The first step of tex_operation_apply, for a caller that fits the settings to the images. */
tex_status tex_operation_open_ports(tex_stream **stream, tex_operation_call *call,
                                    tex_error *error);

/* Gives `each` every file and @NAME that the call reads, and with a `context` its meshes'
 * companion files too. */
tex_status tex_operation_visit(const tex_operation_call *call, const tex_context *context,
                               tex_path_visitor *each, void *user, tex_error *error);

/* Start a stream of one small image: of a number, or of a number or a CSS colour as text. */
tex_status tex_stream_constant(tex_stream **stream, double value, const tex_context *context,
                               tex_error *error);
tex_status tex_stream_color(tex_stream **stream, const char *text, const tex_context *context,
                            tex_error *error);
/* Starts a stream that takes `image` over, whatever happens. */
tex_status tex_stream_take_image(tex_stream **stream, tex_image *image, const char *name,
                                 const tex_context *context, tex_error *error);

#endif
