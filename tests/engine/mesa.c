#define GL_GLEXT_PROTOTYPES
#include "engine/mesa.h"

#include "mesh/normals.h"

#include <tex/file.h>

#include <GL/osmesa.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct vertex {
    float position[3], normal[3], tangent[4], uv[2], smooth_normal[2];
} vertex;

static struct {
    OSMesaContext context;
    uint32_t unused_window;
    GLuint program;
    struct {
        GLuint program;
        GLenum culled; /* or 0 */
    } passes[4];
    size_t pass_count;
    GLsizei size;
    GLsizei index_count;
    GLint texture_count;
    float handedness;
} gl;

static void require(bool condition, const char *message) {
    if (!condition) {
        fprintf(stderr, "%s\n", message);
        exit(2);
    }
}

void require_ok(tex_status status, const tex_error *error) {
    require(status == TEX_OK, error->message);
}

static void attach_shader(GLenum stage, const char *text) {
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &text, NULL);
    glCompileShader(shader);
    char log[4096] = "";
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    GLint compiled = 0;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    require(compiled, log);
    glAttachShader(gl.program, shader);
}

static void attach_target(GLenum attachment, GLenum format) {
    GLuint target = 0;
    glGenRenderbuffers(1, &target);
    glBindRenderbuffer(GL_RENDERBUFFER, target);
    glRenderbufferStorage(GL_RENDERBUFFER, format, gl.size, gl.size);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, target);
}

static void test_depth(void) {
    attach_target(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24);
    glEnable(GL_DEPTH_TEST);
}

void mesa_add_pass(const char *vertex_text, const char *fragment_text, bool front, bool back) {
    require(gl.pass_count < sizeof gl.passes / sizeof *gl.passes, "too many passes");
    gl.passes[gl.pass_count].program = gl.program = glCreateProgram();
    gl.passes[gl.pass_count++].culled = front && back ? 0 : front ? GL_BACK : GL_FRONT;
    if (back)
        test_depth();
    attach_shader(GL_VERTEX_SHADER, vertex_text);
    attach_shader(GL_FRAGMENT_SHADER, fragment_text);
    glLinkProgram(gl.program);
    char log[4096] = "";
    glGetProgramInfoLog(gl.program, sizeof log, NULL, log);
    GLint linked = 0;
    glGetProgramiv(gl.program, GL_LINK_STATUS, &linked);
    require(linked, log);
    glUseProgram(gl.program);

    const float eye = 4.25F;
    const float zoom = (float)(1 / tan(M_PI / 12));
    const float columns[] = {zoom, 0, 0, 0, 0, zoom, 0, 0, 0, 0, -2, -1, 0, 0, 0, eye};
    glUniformMatrix4fv(glGetUniformLocation(gl.program, "view_projection"), 1, GL_FALSE, columns);
    glUniform3f(glGetUniformLocation(gl.program, "eye_position"), 0, 0, eye);
    glUniform1i(glGetUniformLocation(gl.program, "outline_pass"), !front);
}

static vertex in_our_axes(vertex point) {
    point.position[2] *= gl.handedness;
    point.normal[2] *= gl.handedness;
    point.tangent[2] *= gl.handedness;
    point.tangent[3] *= gl.handedness;
    if (gl.handedness < 0) /* Unity's importers turn v over */
        point.smooth_normal[1] = 1 - point.smooth_normal[1];
    return point;
}

static vertex sphere_vertex(float u, float v) {
    const float longitude = (u - 0.5F) * (float)(2 * M_PI);
    const float latitude = (v - 0.5F) * (float)M_PI;
    const float x = cosf(latitude) * sinf(longitude);
    const float y = sinf(latitude);
    const float z = cosf(latitude) * cosf(longitude);
    return (vertex){{x, y, z}, {x, y, z}, {cosf(longitude), 0, -sinf(longitude), 1}, {u, v}, {0}};
}

static void *map_new_buffer(GLenum target, size_t bytes) {
    GLuint buffer = 0;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, (GLsizeiptr)bytes, NULL, GL_STATIC_DRAW);
    return glMapBuffer(target, GL_WRITE_ONLY);
}

static void map_geometry(vertex **vertices, size_t vertex_count, uint32_t **indices,
                         size_t index_count) {
    GLuint array = 0;
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    gl.index_count = (GLsizei)index_count;
    *vertices = map_new_buffer(GL_ARRAY_BUFFER, sizeof **vertices * vertex_count);
    *indices = map_new_buffer(GL_ELEMENT_ARRAY_BUFFER, sizeof **indices * index_count);
}

static void finish_geometry(void) {
    glUnmapBuffer(GL_ARRAY_BUFFER);
    glUnmapBuffer(GL_ELEMENT_ARRAY_BUFFER);
    const GLuint offsets[] = {offsetof(vertex, position), offsetof(vertex, normal),
                              offsetof(vertex, tangent), offsetof(vertex, uv),
                              offsetof(vertex, smooth_normal)};
    const GLint sizes[] = {3, 3, 4, 2, 2};
    GLint buffer = 0;
    glGetIntegerv(GL_ARRAY_BUFFER_BINDING, &buffer);
    glBindVertexBuffer(0, (GLuint)buffer, 0, sizeof(vertex));
    for (GLuint i = 0; i < 5; i++) {
        glEnableVertexAttribArray(i);
        glVertexAttribFormat(i, sizes[i], GL_FLOAT, GL_FALSE, offsets[i]);
        glVertexAttribBinding(i, 0);
    }
}

static void upload_sphere(uint32_t segments) {
    const uint32_t rings = segments / 2;
    const uint32_t pitch = segments + 1;
    vertex *vertices = NULL;
    uint32_t *indices = NULL;
    map_geometry(&vertices, (size_t)pitch * (rings + 1), &indices, (size_t)6 * segments * rings);
    for (uint32_t y = 0; y <= rings; y++) {
        for (uint32_t x = 0; x <= segments; x++) {
            *vertices++ =
                in_our_axes(sphere_vertex((float)x / (float)segments, (float)y / (float)rings));
            const uint32_t corners[] = {0, 1, pitch + 1, 0, pitch + 1, pitch};
            for (size_t i = 0; i < 6 && x < segments && y < rings; i++)
                *indices++ = y * pitch + x + corners[i];
        }
    }
    finish_geometry();
}

/* Octahedral, in tangent space, with 8 added to x. */
static void encode_smooth_normal(vertex *point, const float smooth[3]) {
    const float *n = point->normal;
    const float *t = point->tangent;
    float local[3] = {0};
    for (size_t i = 0; i < 3; i++) {
        const size_t j = (i + 1) % 3;
        const size_t k = (i + 2) % 3;
        local[0] += smooth[i] * t[i];
        local[1] += smooth[i] * t[3] * (n[j] * t[k] - n[k] * t[j]);
        local[2] += smooth[i] * n[i];
    }
    require(local[2] > 0, "the mesh has too sharp an edge");
    const float sum = fabsf(local[0]) + fabsf(local[1]) + local[2];
    point->smooth_normal[0] = 8 + local[0] / sum;
    point->smooth_normal[1] = local[1] / sum;
}

void mesa_use_mesh(const tex_mesh *mesh) {
    tex_error error;
    float *smooth = calloc(mesh->vertex_count, sizeof(float[3]));
    require(smooth, "out of memory");
    require_ok(tex_smooth_normals(smooth, mesh->positions, mesh->vertex_count, mesh->indices,
                                  mesh->triangle_count, &error),
               &error);
    const size_t index_count = (size_t)3 * mesh->triangle_count;
    vertex *vertices = NULL;
    uint32_t *indices = NULL;
    map_geometry(&vertices, mesh->vertex_count, &indices, index_count);
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        vertex point;
        memcpy(point.position, mesh->positions + 3 * i, sizeof point.position);
        memcpy(point.normal, mesh->normals + 3 * i, sizeof point.normal);
        memcpy(point.tangent, mesh->tangents + 4 * i, sizeof point.tangent);
        memcpy(point.uv, mesh->uvs + 2 * i, sizeof point.uv);
        encode_smooth_normal(&point, smooth + 3 * i);
        vertices[i] = in_our_axes(point);
    }
    free(smooth);
    memcpy(indices, mesh->indices, sizeof *indices * index_count);
    finish_geometry();
    test_depth();
}

void mesa_start(const mesa_setup *setup) {
    const int wishes[] = {OSMESA_PROFILE,
                          OSMESA_CORE_PROFILE,
                          OSMESA_CONTEXT_MAJOR_VERSION,
                          4,
                          OSMESA_CONTEXT_MINOR_VERSION,
                          3,
                          0};
    gl.context = OSMesaCreateContextAttribs(wishes, NULL);
    require(gl.context && OSMesaMakeCurrent(gl.context, &gl.unused_window, GL_UNSIGNED_BYTE, 1, 1),
            "Mesa has no OpenGL 4.3");
    gl.size = (GLsizei)setup->size;
    gl.texture_count = 0;
    gl.handedness = setup->left_handed ? -1 : 1;
    GLuint framebuffer = 0;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    attach_target(GL_COLOR_ATTACHMENT0, setup->srgb_target ? GL_SRGB8_ALPHA8 : GL_RGBA8);
    if (setup->blend)
        glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    glEnable(GL_FRAMEBUFFER_SRGB);
    glViewport(0, 0, gl.size, gl.size);
    gl.pass_count = 0;
    if (setup->vertex)
        mesa_add_pass(setup->vertex, setup->fragment, true, false);
    upload_sphere(setup->segments);
}

void mesa_add_texture(const char *uniform, const char *path, bool srgb, bool repeat) {
    tex_error error;
    tex_image image;
    require_ok(tex_image_load(&image, path, &error), &error);
    const tex_shape shape = image.shape;
    float(*texels)[4] = malloc(sizeof *texels * shape.width * shape.height);
    require(texels, "out of memory");
    for (uint32_t y = 0; y < shape.height; y++) {
        for (uint32_t x = 0; x < shape.width; x++)
            tex_image_pixel(&image, x, shape.height - 1 - y, texels[(size_t)y * shape.width + x]);
    }
    GLuint texture = 0;
    glGenTextures(1, &texture);
    glActiveTexture(GL_TEXTURE0 + (GLenum)gl.texture_count);
    glBindTexture(GL_TEXTURE_2D, texture);
    const GLint plain = shape.sample == TEX_SAMPLE_U8 ? GL_RGBA8 : GL_RGBA16;
    glTexImage2D(GL_TEXTURE_2D, 0, srgb ? GL_SRGB8_ALPHA8 : plain, (GLsizei)shape.width,
                 (GLsizei)shape.height, 0, GL_RGBA, GL_FLOAT, texels);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, repeat ? GL_REPEAT : GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, repeat ? GL_REPEAT : GL_CLAMP_TO_EDGE);
    for (size_t i = 0; i < gl.pass_count; i++) {
        const GLuint program = gl.passes[i].program;
        glProgramUniform1i(program, glGetUniformLocation(program, uniform), gl.texture_count);
    }
    gl.texture_count++;
    free(texels);
    tex_image_free(&image);
}

void mesa_draw(void) {
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    for (size_t i = 0; i < gl.pass_count; i++) {
        glUseProgram(gl.passes[i].program);
        glDisable(GL_CULL_FACE);
        if (gl.passes[i].culled) {
            glEnable(GL_CULL_FACE);
            glCullFace(gl.passes[i].culled);
        }
        glDrawElements(GL_TRIANGLES, gl.index_count, GL_UNSIGNED_INT, NULL);
    }
    glFinish();
    require(glGetError() == GL_NO_ERROR, "OpenGL reported an error");
}

tex_image mesa_picture(void) {
    tex_error error;
    tex_image picture;
    const tex_shape shape = {(uint32_t)gl.size, (uint32_t)gl.size, 4, TEX_SAMPLE_U8};
    require_ok(tex_image_create(&picture, shape, &error), &error);
    for (GLsizei y = 0; y < gl.size; y++)
        glReadPixels(0, gl.size - 1 - y, gl.size, 1, GL_RGBA, GL_UNSIGNED_BYTE,
                     tex_image_row(&picture, (uint32_t)y));
    return picture;
}

void mesa_stop(void) {
    OSMesaDestroyContext(gl.context);
}
