/* A healthy game, and what a commit might do to it, as the build's macro chooses. */
#include "program.h"

static void *volatile kept;

static GLuint load(int side)
{
    return new_texture(side, side);
}

static void *allocate(size_t size)
{
    return kept = memset(malloc(size), 1, size);
}

static void battle(int cycle)
{
    GLuint textures[4] = {0};
#ifdef SAME_SIZE
    textures[3] = load(256); /* SAME_SIZE */
#endif
    textures[0] = load(256);
#ifndef REMOVED
    textures[1] = load(64);
#endif
#ifdef RESIZED
    textures[2] = load(200); /* RESIZED */
#else
    textures[2] = load(32);
#endif
#ifdef ADDED
    textures[3] = load(128); /* ADDED */
#endif
    glDeleteTextures(4, textures);
    if (cycle > 1)
        return;
    load(512);
    allocate(2 << 20);
#ifdef HEAP
    allocate(1 << 20); /* HEAP */
#endif
}

MAIN(VARIANT(battle))
