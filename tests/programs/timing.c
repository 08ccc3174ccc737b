/* Healthy programs whose figures depend on the scheduler or the shader cache. $EXTRA adds to them.
 */
#include "program.h"

#include <pthread.h>
#include <semaphore.h>

enum { TILES = 8, SIDE = 1024 };

static sem_t wanted, ready;
static GLuint tiles[TILES];

static int extra(void)
{
    return getenv("EXTRA") ? atoi(getenv("EXTRA")) : 0;
}

static void *load_tiles(void *share)
{
    new_context(share);
    for (int next = 0; sem_wait(&wanted) == 0; next = (next + 1) % TILES) {
        tiles[next] = new_texture(SIDE, SIDE);
        glClearTexImage(tiles[next], 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
        glBindTexture(GL_TEXTURE_2D, 0);
        glFinish();
        sem_post(&ready);
    }
    return NULL;
}

/* In as many cycles as $EXTRA says, the loader gets ahead by all of the tiles. */
static void loader(int cycle)
{
    if (cycle == 1)
        pthread_create(&(pthread_t){0}, NULL, load_tiles, eglGetCurrentContext());
    int batch = cycle <= extra() ? TILES : 1;
    for (int done = 0; done < TILES; done += batch) {
        for (int i = 0; i < batch; i++) {
            sem_post(&wanted);
            sem_wait(&ready);
        }
        glDeleteTextures(batch, &tiles[done]);
    }
}

/* $EXTRA is in MiB of static memory, which only RSS has. */
static void shaders(int cycle)
{
    static volatile char ballast[64 << 20];
    for (int i = 0; i < extra() << 20; i += 4096)
        ballast[i] += 1;
    if (cycle > 1)
        return;
    GLuint framebuffer;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, new_texture(4, 4), 0);
    glViewport(0, 0, 4, 4);
    for (int i = 0; i < 50; i++) {
        char text[100];
        snprintf(text, sizeof(text), "void main() { gl_FragColor = sin(gl_FragCoord * %d.5); }", i);
        glUseProgram(glCreateShaderProgramv(GL_FRAGMENT_SHADER, 1, &(const char *){text}));
        glRectf(-1, -1, 1, 1);
        glFinish();
    }
}

MAIN(VARIANT(loader), VARIANT(shaders))
