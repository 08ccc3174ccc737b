/* stress: programs that press on one part of the probe each.
 *
 *   stress malloc CYCLES      four threads make about two million allocations a second in all
 *   stress objects CYCLES N   N small textures live through every cycle
 *   stress cycles CYCLES      cycles that do next to nothing, and leak one texture each
 *   stress stacks CYCLES      each cycle reaches GL and malloc through 4096 different stacks
 *   stress screens CYCLES N   each cycle opens the next of N screens, which keeps a texture
 *   stress variety CYCLES N   N textures live through every cycle, each with its own size or stack
 *   stress buffer|heap|mapping CYCLES N   each cycle leaks N more bytes of that kind
 */
#include "../tests/programs/program.h"

#include <pthread.h>
#include <stdint.h>
#include <sys/mman.h>

enum { THREADS = 4, ALLOCATIONS_PER_THREAD = 25000, LIVE_BLOCKS = 256, WORK = 650 };

static void *allocate(void *seed)
{
    void *blocks[LIVE_BLOCKS] = {0};
    uint64_t state = (uintptr_t)seed;
    for (int i = 0; i < ALLOCATIONS_PER_THREAD; i++) {
        for (int step = 0; step < WORK; step++)
            state = state * 6364136223846793005 + 1;
        void **block = &blocks[(state >> 40) % LIVE_BLOCKS];
        free(*block);
        *block = i % 4 ? malloc(16 + (state >> 55)) : strdup("one in four comes through libc");
    }
    for (int i = 0; i < LIVE_BLOCKS; i++)
        free(blocks[i]);
    return NULL;
}

static void allocate_on_threads(void)
{
    pthread_t threads[THREADS];
    for (uintptr_t i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, allocate, (void *)i);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
}

static void load_and_unload(void)
{
    void *volatile pixels = malloc(64 * 64 * 4);
    GLuint texture = new_texture(64, 64);
    glDeleteTextures(1, &texture);
    free(pixels);
}

static int to_keep;

static void keep_some(void)
{
    for (int i = 0; i < 100 && to_keep > 0; i++, to_keep--)
        new_texture(1 + i, 1 + to_keep % 7);
}

static void open_screen(int cycle, int screens)
{
    printf("opening screen_%c%x\n", 'g' + cycle % screens % 20, cycle % screens);
    if (cycle <= screens)
        new_texture(8, 8);
}

__attribute__((noinline)) static void branch(int depth, void (*leaf)(void))
{
    if (depth == 0) {
        leaf();
        return;
    }
    branch(depth - 1, leaf);
    branch(depth - 1, leaf);
    __asm__ volatile(""); /* Keeps the second call from becoming a jump. */
}

static void leak(const char *kind, size_t bytes, size_t cycle)
{
    if (strcmp(kind, "buffer") == 0) {
        glBindBuffer(GL_ARRAY_BUFFER, 1);
        glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(bytes * cycle), NULL, GL_STATIC_DRAW);
    } else if (strcmp(kind, "heap") == 0 && bytes > 0) {
        void *volatile block = malloc(bytes);
        REQUIRE(block);
    } else if (strcmp(kind, "mapping") == 0) {
        mmap(NULL, bytes, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
    }
}

int main(int argc, char **argv)
{
    REQUIRE(argc >= 3);
    const char *mode = argv[1];
    int amount = argc > 3 ? atoi(argv[3]) : 0;
    new_context(EGL_NO_CONTEXT);
    for (int i = 0; strcmp(mode, "objects") == 0 && i < amount; i++)
        new_texture(1, 1);
    to_keep = strcmp(mode, "variety") == 0 ? amount : 0;
    branch(to_keep ? 12 : 0, keep_some);
    for (int cycle = 1; cycle <= atoi(argv[2]); cycle++) {
        if (strcmp(mode, "screens") == 0)
            open_screen(cycle, amount);
        if (strcmp(mode, "malloc") == 0)
            allocate_on_threads();
        else if (strcmp(mode, "cycles") == 0)
            new_texture(1, 1);
        else
            branch(strcmp(mode, "stacks") == 0 ? 12 : 0, load_and_unload);
        leak(mode, amount, cycle);
        puts("cycle done");
    }
    return 0;
}
