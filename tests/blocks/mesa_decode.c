/* Usage: mesa_decode GL_FORMAT WIDTH HEIGHT < BLOCKS > RGBA. Mesa's own block decoders. */
#define GL_GLEXT_PROTOTYPES
#include <GL/osmesa.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    static GLubyte blocks[1 << 20];
    static GLubyte rgba[4 << 20];
    GLubyte window[4];
    OSMesaContext context = OSMesaCreateContext(OSMESA_RGBA, NULL);
    if (argc != 4 || !OSMesaMakeCurrent(context, window, GL_UNSIGNED_BYTE, 1, 1))
        return 1;
    const GLsizei width = (GLsizei)strtol(argv[2], NULL, 0);
    const GLsizei height = (GLsizei)strtol(argv[3], NULL, 0);
    const GLsizei size = (GLsizei)fread(blocks, 1, sizeof blocks, stdin);
    glCompressedTexImage2D(GL_TEXTURE_2D, 0, (GLenum)strtol(argv[1], NULL, 0), width, height, 0,
                           size, blocks);
    glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, rgba);
    fwrite(rgba, 4, (size_t)width * (size_t)height, stdout);
    return glGetError() != GL_NO_ERROR;
}
