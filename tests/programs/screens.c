/* Programs with several screens, which they open by a line or by plateau_open(). */
#include "program.h"

#include <plateau.h>

static void *volatile kept;

static GLuint load(int side)
{
    GLuint texture = new_texture(side, side);
    glBindTexture(GL_TEXTURE_2D, 0);
    return texture;
}

static void unload(GLuint texture)
{
    glDeleteTextures(1, &texture);
}

static int setting(const char *name, int otherwise)
{
    return getenv(name) ? atoi(getenv(name)) : otherwise;
}

static int open_by_turns(int cycle)
{
    printf("opening %s\n", cycle % 2 ? "battle" : "shop");
    return cycle % 2 == 0;
}

/* The font stays after the cycle that FONT names. */
static void by_turns(int cycle)
{
    int is_shop = open_by_turns(cycle);
    GLuint background = load(is_shop ? setting("SHOP", 64) : 512);
    if (cycle == setting("FONT", 0))
        load(128); /* The font. */
    unload(background);
}

/* All come from one stack, as in an engine that uploads from a queue. */
static void deferred(int cycle)
{
    static GLuint queue[3];
    open_by_turns(cycle);
    unload(queue[cycle % 3]);
    for (int i = 0; i <= (cycle == setting("FONT", 0)); i++)
        queue[cycle % 3] = load(128);
}

static void garbage(int cycle)
{
    static GLuint pile[5];
    open_by_turns(cycle);
    if (cycle % 5 == 0)
        glDeleteTextures(5, pile);
    pile[cycle % 5] = load(32 + cycle);
}

static void shop_leaks(int cycle)
{
    if (open_by_turns(cycle))
        load(16);
}

static void shop_leaks_heap(int cycle)
{
    if (open_by_turns(cycle))
        kept = malloc(50000);
}

static void numbered(int cycle)
{
    printf("opening level%d\n", cycle);
    load(16);
}

static void in_one_cycle(int cycle)
{
    plateau_open("map");
    GLuint map = load(256);
    plateau_open("tooltip <b>");
    unload(load(16));
    if (cycle == 1)
        glCreateProgram();
    plateau_open(NULL);
    unload(load(512));
    unload(map);
}

static void too_many(int cycle)
{
    for (int i = 0; i < 200; i++)
        plateau_open("again");
}

static void with_api_cycles(int cycle)
{
    by_turns(cycle);
    plateau_cycle();
}

MAIN(VARIANT(by_turns), VARIANT(deferred), VARIANT(garbage), VARIANT(shop_leaks),
     VARIANT(shop_leaks_heap), VARIANT(numbered), VARIANT(in_one_cycle), VARIANT(too_many),
     VARIANT(with_api_cycles))
