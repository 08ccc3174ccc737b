/* Ways in which a program uses memory, processes and output, for better or worse. */
#include "program.h"

#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <plateau.h>
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

static void *volatile kept;

static void *escape(void *block)
{
    return kept = block;
}

static void healthy(int cycle)
{
    GLuint texture = new_texture(16, 16);
    glDeleteTextures(1, &texture);
}

static void leaky(int cycle)
{
    new_texture(16, 16);
}

static void at_random(int cycle)
{
    if (cycle == 1)
        srandom(atoi(getenv("SEED")));
    if (random() % 3 == 0)
        new_texture(16, 16);
}

static void heap_at_random(int cycle)
{
    if (cycle == 1)
        srandom(atoi(getenv("SEED")));
    if (random() % 3 == 0)
        escape(malloc(1 << 20));
}

/* Leaves 7000 bytes. */
static void every_allocator(int cycle)
{
    void *aligned, *grown = realloc(escape(malloc(10)), 1000);
    REQUIRE(posix_memalign(&aligned, 256, 1000) == 0 && (uintptr_t)escape(aligned) % 256 == 0);
    memset(grown, 1, malloc_usable_size(grown));
    escape(reallocarray(grown, 2, 1000));
    escape(calloc(10, 100));
    escape(aligned_alloc(8, 1000));
    escape(memalign(64, 1000));
    char text[1000] = {0};
    escape(strdup(memset(text, 'a', sizeof(text) - 1)));

    volatile size_t too_much = SIZE_MAX - 4;
    void *block = escape(malloc(50));
    REQUIRE(!escape(realloc(block, too_much)) && errno == ENOMEM && !escape(calloc(too_much, 2)));
    free(block);
}

static void own_break(int cycle)
{
    memset(sbrk(1 << 20), 1, 1 << 20);
}

static void descriptor(int cycle)
{
    REQUIRE(open("/dev/null", O_RDONLY) >= 0);
}

static void *sleep_for_ever(void *unused)
{
    for (;;)
        pause();
    return NULL;
}

static void thread(int cycle)
{
    pthread_t id;
    REQUIRE(pthread_create(&id, NULL, sleep_for_ever, NULL) == 0);
}

static void *go_on_without_main(void *context)
{
    use_context(context);
    for (int cycle = 1; cycle <= 8; cycle++) {
        usleep(10000);
        descriptor(cycle);
        leaky(cycle);
        puts("cycle done");
    }
    exit(0);
}

static void main_thread_ends(int cycle)
{
    pthread_t id;
    EGLContext context = eglGetCurrentContext();
    use_context(EGL_NO_CONTEXT);
    pthread_create(&id, NULL, go_on_without_main, context);
    pthread_exit(NULL);
}

static void child_process(int cycle)
{
    if (fork() == 0) {
        setsid();
        signal(SIGTERM, SIG_IGN);
        sleep_for_ever(NULL);
    }
}

static void passing_children(int cycle)
{
    healthy(cycle);
    REQUIRE(system("true | cat") == 0);
}

/* The program goes on in a child, as one that makes itself a daemon does. */
static void daemonised(int cycle)
{
    if (cycle == 3 && fork() > 0)
        _exit(0);
    leaky(cycle);
}

static void *allocate_for_ever(void *unused)
{
    for (;;) {
        void *volatile block = strdup("a block that comes through the C library");
        free(block);
    }
    return NULL;
}

static void forks_among_threads(int cycle)
{
    pthread_t id;
    for (int i = 0; cycle == 1 && i < 2; i++)
        pthread_create(&id, NULL, allocate_for_ever, NULL);
    pid_t child = fork();
    if (child == 0) {
        free(escape(malloc(100)));
        _exit(7);
    }
    int status;
    REQUIRE(waitpid(child, &status, 0) == child && WEXITSTATUS(status) == 7);
    leaky(cycle);
}

static void *load_on_thread(void *share)
{
    EGLContext context = new_context(share);
    for (int i = 0; i < 500; i++)
        healthy(i);
    leaky(0);
    eglReleaseThread();
    eglDestroyContext(display(), context);
    return NULL;
}

static void loader_threads(int cycle)
{
    pthread_t ids[4];
    for (int i = 0; i < 4; i++)
        pthread_create(&ids[i], NULL, load_on_thread, eglGetCurrentContext());
    for (int i = 0; i < 4; i++)
        pthread_join(ids[i], NULL);
}

static void leak_on_fibre(void)
{
    volatile size_t size = 16 + random() % 4096;
    memset(escape(alloca(size)), 0, size);
    leaky(0);
}

static void fibre(int cycle)
{
    enum { STACK_BYTES = 1 << 20 };
    ucontext_t caller, callee;
    getcontext(&callee);
    callee.uc_stack = (stack_t){.ss_sp = malloc(STACK_BYTES), .ss_size = STACK_BYTES};
    callee.uc_link = &caller;
    makecontext(&callee, leak_on_fibre, 0);
    swapcontext(&caller, &callee);
    free(callee.uc_stack.ss_sp);
}

static void own_buffer(int cycle)
{
    static char buffer[BUFSIZ];
    if (cycle == 1)
        setbuf(stdout, buffer);
    leaky(cycle);
}

static void closes_descriptors(int cycle)
{
    closefrom(3);
    leaky(cycle);
}

/* Its mark bypasses the C library, and comes after enough events for the gate to poll. */
static void raw_mark(int cycle)
{
    for (int i = 0; i < 500; i++)
        healthy(i);
    leaky(cycle);
    escape(malloc(24));
    syscall(SYS_write, STDERR_FILENO, "raw mark\n", 9);
    escape(malloc(1000));
    free(kept);
    healthy(cycle);
}

static void api_cycle(int cycle)
{
    leaky(cycle);
    plateau_gauge("open_screens", 1);
    plateau_gauge("open_screens", 0);
    plateau_gauge("textures", 5);
    if (cycle > 2)
        plateau_gauge("listeners", 2L * cycle);
    plateau_cycle();
}

static void bunched_marks(int cycle)
{
    leaky(cycle);
    REQUIRE(write(STDOUT_FILENO, "twice\ntwice\n", 12) == 12);
}

static void binary_flood(int cycle)
{
    static unsigned char noise[1 << 20];
    for (size_t i = 0; i < sizeof(noise); i++)
        noise[i] = (unsigned char)random();
    fwrite(noise, 1, sizeof(noise), stdout);
    puts("");
    leaky(cycle);
}

static void endless_line(int cycle)
{
    while (cycle == 8)
        fputs("and on, ", stdout);
}

static void closes_output(int cycle)
{
    if (cycle == 4) {
        fclose(stdout);
        fclose(stderr);
    }
}

static void reads_input(int cycle)
{
    REQUIRE(getchar() == EOF);
}

static void killed(int cycle)
{
    if (cycle == 8)
        raise(SIGKILL);
}

static void fails(int cycle)
{
    if (cycle == 8) {
        fputs("cannot open level.dat\n", stderr);
        exit(4);
    }
}

static void short_spike(int cycle)
{
    size_t size = cycle == 5 ? 200 << 20 : 4096;
    munmap(
        mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0),
        size);
}

MAIN(VARIANT(own_break), VARIANT(heap_at_random), VARIANT(main_thread_ends), VARIANT(own_buffer),
     VARIANT(healthy), VARIANT(leaky), VARIANT(at_random), VARIANT(every_allocator),
     VARIANT(descriptor), VARIANT(thread), VARIANT(child_process), VARIANT(passing_children),
     VARIANT(daemonised), VARIANT(forks_among_threads), VARIANT(loader_threads), VARIANT(fibre),
     VARIANT(closes_descriptors), VARIANT(raw_mark), VARIANT(api_cycle), VARIANT(bunched_marks),
     VARIANT(binary_flood), VARIANT(endless_line), VARIANT(closes_output), VARIANT(reads_input),
     VARIANT(killed), VARIANT(fails), VARIANT(short_spike))
