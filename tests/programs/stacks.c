/* Reaches GL through 4,096 stacks that each spell a number, of which one keeps its texture. */
#include "program.h"

enum { BITS = 12, STACKS = 1 << BITS, LEAKING = 0xA53 };

static void descend(int number, int bits);
static volatile int calls; /* Keeps the calls from becoming jumps, and the functions apart. */

__attribute__((noinline)) static void zero(int number, int bits)
{
    descend(number, bits);
    calls--;
}

__attribute__((noinline)) static void one(int number, int bits)
{
    descend(number, bits);
    calls++;
}

static void descend(int number, int bits)
{
    if (bits > 0) {
        (number >> (bits - 1) & 1 ? one : zero)(number, bits - 1);
        return;
    }
    GLuint texture = new_texture(4, 4);
    if (number != LEAKING)
        glDeleteTextures(1, &texture);
}

static void in_order(int cycle)
{
    for (int number = 0; number < STACKS; number++)
        descend(number, BITS);
}

static void shuffled(int cycle)
{
    for (int i = 0; i < STACKS; i++)
        descend((i * (2 * cycle + 1) + cycle) % STACKS, BITS);
}

MAIN(VARIANT(in_order), VARIANT(shuffled))
