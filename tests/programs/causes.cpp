// Leaks whose findings must name a label, a holder, a C++ function or a picture.
#include "program.h"

#include <array>
#include <memory>
#include <plateau.h>
#include <string>
#include <vector>

namespace game
{

struct Texture {
    GLuint name = new_texture(32, 32);
    Texture()
    {
        plateau_track(this, "Texture", "hero.png");
        plateau_retain_gl(this, PLATEAU_TEXTURE, name);
    }
    ~Texture()
    {
        glDeleteTextures(1, &name);
        plateau_untrack(this);
    }
};

struct Sprite {
    std::shared_ptr<Texture> texture = std::make_shared<Texture>();
    std::shared_ptr<Sprite> partner;
    explicit Sprite(const char *label)
    {
        plateau_track(this, "Sprite", label);
        plateau_retain(this, texture.get());
    }
    ~Sprite()
    {
        plateau_untrack(this);
    }
};

struct Level {
    __attribute__((noinline)) static std::vector<char> *load()
    {
        return new std::vector<char>(100000);
    }
};

} // namespace game

static void *volatile kept;

static void registry(int cycle)
{
    static std::vector<std::shared_ptr<game::Sprite>> sprites;
    if (cycle == 1)
        plateau_track(&sprites, "Registry", nullptr);
    sprites.push_back(std::make_shared<game::Sprite>("hero"));
    plateau_retain(&sprites, sprites.back().get()); // the registry's retain
}

static void by_hand(int)
{
    auto *sprite = new game::Sprite("hero");
    plateau_retain(nullptr, sprite); // the retain by hand
}

static void each_other(int)
{
    auto cat = std::make_shared<game::Sprite>("cat");
    auto dog = std::make_shared<game::Sprite>("dog");
    cat->partner = dog;
    dog->partner = cat;
    plateau_retain(cat.get(), dog.get());
    plateau_retain(dog.get(), cat.get());
}

static void cpp_heap(int)
{
    kept = game::Level::load();
}

static void labelled(int)
{
    GLubyte pixels[16][32][4] = {};
    for (int y = 0; y < 16; y++)
        for (int x = 0; x < 32; x++)
            pixels[y][x][x < 16 ? 0 : 2] = pixels[y][x][3] = 255;
    GLuint texture = new_texture(32, 16);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 32, 16, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    glObjectLabel(GL_TEXTURE, texture, -1, "a<b>&c\x1b[31m\xff");
}

static void debug_group(int)
{
    glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, 4, "shop and more");
    new_texture(8, 8);
    glPopDebugGroup();
}

static void numbered_labels(int cycle)
{
    for (int i = 0; i < 100; i++) {
        std::string label = "tile " + std::to_string(cycle * 100 + i);
        plateau_label_gl(PLATEAU_TEXTURE, new_texture(2, 2), label.c_str());
    }
}

static void two_causes(int cycle)
{
    debug_group(cycle);
    new_texture(512, 512);
}

static void beside_a_drain(int cycle)
{
    static std::vector<GLuint> warm;
    while (cycle == 1 && warm.size() < 100)
        warm.push_back(new_texture(64, 64));
    for (int i = 0; i < 2; i++) {
        glDeleteTextures(1, &warm.back());
        warm.pop_back();
    }
    new_texture(8, 8);
}

static void heap_beside_a_drain(int cycle)
{
    static std::vector<std::vector<char>> warm(100, std::vector<char>(200000));
    warm.pop_back();
    cpp_heap(cycle);
}

/* Full from the third cycle on. Its entries are replaced, and so drift to groups with whole
 * stacks. */
static void heap_cache(int cycle)
{
    static std::unique_ptr<char[]> entries[60];
    for (int i = 0; i < (cycle <= 3 ? 20 : 1); i++)
        entries[cycle <= 3 ? (cycle - 1) * 20 + i : cycle].reset(new char[100000]);
}

static void doubling_vector(int)
{
    static std::vector<std::array<char, 200000>> history;
    history.emplace_back();
}

static void slow_cache(int cycle)
{
    static GLuint entries[40];
    glDeleteTextures(1, &entries[cycle % 40]);
    entries[cycle % 40] = new_texture(16, 16);
}

/* Its last step of the first 24 cycles comes in the 14th. */
static void doubling_buffer(int cycle)
{
    static GLsizeiptr room = 4096;
    while (room < 10000L * cycle)
        room *= 2;
    glBindBuffer(GL_ARRAY_BUFFER, 1);
    glBufferData(GL_ARRAY_BUFFER, room, nullptr, GL_DYNAMIC_DRAW);
}

static void throwing_callback(int cycle)
{
    glEnable(GL_DEBUG_OUTPUT);
    glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    glDebugMessageCallback(
        [](GLenum, GLenum type, GLuint, GLenum, GLsizei, const GLchar *, const void *) {
            if (type == GL_DEBUG_TYPE_ERROR)
                throw type;
        },
        nullptr);
    try {
        glBindTexture(GL_RGBA, 0);
    } catch (GLenum) {
        new_texture(8, 8);
    }
}

MAIN(VARIANT(heap_beside_a_drain), VARIANT(heap_cache), VARIANT(slow_cache),
     VARIANT(doubling_buffer), VARIANT(doubling_vector), VARIANT(throwing_callback),
     VARIANT(registry), VARIANT(by_hand), VARIANT(each_other), VARIANT(cpp_heap), VARIANT(labelled),
     VARIANT(debug_group), VARIANT(numbered_labels), VARIANT(two_causes), VARIANT(beside_a_drain))
