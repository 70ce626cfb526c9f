#define GL_GLEXT_PROTOTYPES
#include "engine/mesa.h"

#include <tex/file.h>

#include <GL/osmesa.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct vertex {
    float position[3], tangent[4], uv[2];
} vertex;

static struct {
    OSMesaContext context;
    uint32_t unused_window;
    GLuint program;
    GLsizei size;
    GLsizei index_count;
    GLint texture_count;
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

static void use_program(const mesa_setup *setup) {
    gl.program = glCreateProgram();
    attach_shader(GL_VERTEX_SHADER, setup->vertex);
    attach_shader(GL_FRAGMENT_SHADER, setup->fragment);
    glLinkProgram(gl.program);
    char log[4096] = "";
    glGetProgramInfoLog(gl.program, sizeof log, NULL, log);
    GLint linked = 0;
    glGetProgramiv(gl.program, GL_LINK_STATUS, &linked);
    require(linked, log);
    glUseProgram(gl.program);

    /* Back faces are culled, so depth may be 0 everywhere. */
    const float eye = 4.25F;
    const float zoom = (float)(1 / tan(M_PI / 12));
    const float columns[] = {zoom, 0, 0, 0, 0, zoom, 0, 0, 0, 0, 0, -1, 0, 0, 0, eye};
    glUniformMatrix4fv(glGetUniformLocation(gl.program, "view_projection"), 1, GL_FALSE, columns);
    glUniform3f(glGetUniformLocation(gl.program, "eye_position"), 0, 0, eye);
    glEnable(GL_CULL_FACE);
}

static vertex vertex_at(float u, float v, float handedness) {
    const float longitude = (u - 0.5F) * (float)(2 * M_PI);
    const float latitude = (v - 0.5F) * (float)M_PI;
    return (vertex){{cosf(latitude) * sinf(longitude), sinf(latitude),
                     handedness * cosf(latitude) * cosf(longitude)},
                    {cosf(longitude), 0, handedness * -sinf(longitude), handedness},
                    {u, v}};
}

static void *map_new_buffer(GLenum target, size_t bytes) {
    GLuint buffer = 0;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, (GLsizeiptr)bytes, NULL, GL_STATIC_DRAW);
    return glMapBuffer(target, GL_WRITE_ONLY);
}

static void upload_sphere(uint32_t segments, float handedness) {
    const uint32_t rings = segments / 2;
    const uint32_t pitch = segments + 1;
    GLuint array = 0;
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    gl.index_count = (GLsizei)(6 * segments * rings);
    vertex *vertices = map_new_buffer(GL_ARRAY_BUFFER, sizeof *vertices * pitch * (rings + 1));
    uint32_t *indices =
        map_new_buffer(GL_ELEMENT_ARRAY_BUFFER, sizeof *indices * (size_t)gl.index_count);
    for (uint32_t y = 0; y <= rings; y++) {
        for (uint32_t x = 0; x <= segments; x++) {
            *vertices++ =
                vertex_at((float)x / (float)segments, (float)y / (float)rings, handedness);
            const uint32_t corners[] = {0, 1, pitch + 1, 0, pitch + 1, pitch};
            for (size_t i = 0; i < 6 && x < segments && y < rings; i++)
                *indices++ = y * pitch + x + corners[i];
        }
    }
    glUnmapBuffer(GL_ARRAY_BUFFER);
    glUnmapBuffer(GL_ELEMENT_ARRAY_BUFFER);
    const GLuint offsets[] = {0, 0, offsetof(vertex, tangent), offsetof(vertex, uv)};
    const GLint sizes[] = {3, 3, 4, 2};
    GLint buffer = 0;
    glGetIntegerv(GL_ARRAY_BUFFER_BINDING, &buffer);
    glBindVertexBuffer(0, (GLuint)buffer, 0, sizeof(vertex));
    for (GLuint i = 0; i < 4; i++) {
        glEnableVertexAttribArray(i);
        glVertexAttribFormat(i, sizes[i], GL_FLOAT, GL_FALSE, offsets[i]);
        glVertexAttribBinding(i, 0);
    }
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
    GLuint target = 0;
    GLuint framebuffer = 0;
    glGenRenderbuffers(1, &target);
    glBindRenderbuffer(GL_RENDERBUFFER, target);
    glRenderbufferStorage(GL_RENDERBUFFER, setup->srgb_target ? GL_SRGB8_ALPHA8 : GL_RGBA8, gl.size,
                          gl.size);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, target);
    glEnable(GL_FRAMEBUFFER_SRGB);
    glViewport(0, 0, gl.size, gl.size);
    use_program(setup);
    upload_sphere(setup->segments, setup->left_handed ? -1 : 1);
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
    glUniform1i(glGetUniformLocation(gl.program, uniform), gl.texture_count++);
    free(texels);
    tex_image_free(&image);
}

void mesa_draw(void) {
    glClear(GL_COLOR_BUFFER_BIT);
    glDrawElements(GL_TRIANGLES, gl.index_count, GL_UNSIGNED_INT, NULL);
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
