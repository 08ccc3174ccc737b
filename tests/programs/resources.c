/* Mappings, shared memory, descriptors, threads and children. With TIDY set, each is given back. */
#include "program.h"

#include <dirent.h>
#include <fcntl.h>
#include <pthread.h>
#include <spawn.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <sys/shm.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <threads.h>
#include <unistd.h>

enum { KIB = 1 << 10, MIB = 1 << 20 };

#define TIDY(statement) REQUIRE(!getenv("TIDY") || (statement))

static void *volatile kept;

static char *map(size_t size, int protection)
{
    char *pages = kept = mmap(NULL, size, protection, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    REQUIRE(pages != MAP_FAILED);
    return pages;
}

static void mapping(int cycle)
{
    char *pages = map(200 * KIB, PROT_WRITE);
    TIDY(munmap(pages, 200 * KIB) == 0);
}

/* As a fibre's stack is made. */
static void reservation(int cycle)
{
    char *pages = map(MIB, PROT_NONE);
    REQUIRE(mmap(pages + 64 * KIB, 64 * KIB, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED,
                 -1, 0) != MAP_FAILED);
    TIDY(munmap(pages, MIB) == 0);
}

/* Leaves its first and last 64 KiB. */
static void hole(int cycle)
{
    char *pages = map(MIB, PROT_WRITE);
    REQUIRE(munmap(pages + 64 * KIB, MIB - 128 * KIB) == 0);
    TIDY(munmap(pages, 64 * KIB) == 0 && munmap(pages + MIB - 64 * KIB, 64 * KIB) == 0);
}

static void remapped(int cycle)
{
    static char *pages;
    static size_t size = 64 * KIB;
    size_t wanted = getenv("TIDY") ? (cycle % 3 + 1) * 64 * KIB : size + 64 * KIB;
    pages = mremap(pages ? pages : map(size, PROT_WRITE), size, wanted, MREMAP_MAYMOVE);
    REQUIRE(pages != MAP_FAILED);
    size = wanted;
}

/* Thousands at once, freed in no order, and one that is not. */
static void many_mappings(int cycle)
{
    enum { COUNT = 3000 };
    static char *pages[COUNT];
    for (int i = 0; i < COUNT; i++) {
        int other = (int)(random() % (i + 1));
        pages[i] = pages[other];
        pages[other] = map(64 * KIB, PROT_READ);
    }
    for (int i = !getenv("TIDY"); i < COUNT; i++)
        munmap(pages[i], 64 * KIB);
}

static void shared_frame(int cycle)
{
    int fd = memfd_create("frame", 0);
    REQUIRE(ftruncate(fd, 8 * MIB) == 0);
    kept = mmap(NULL, 8 * MIB, PROT_READ, MAP_SHARED, fd, 0);
    close(fd);
    TIDY(munmap(kept, 8 * MIB) == 0);
}

static void attached_segment(int cycle)
{
    int segment = shmget(IPC_PRIVATE, MIB, 0600);
    kept = shmat(segment, NULL, 0);
    shmctl(segment, IPC_RMID, NULL);
    TIDY(shmdt(kept) == 0);
}

/* The test removes what these two leave, by the names in the file. */
static void note_leftover(const char *name, int number)
{
    FILE *file = fopen("leftovers", "a");
    fprintf(file, "%s%d\n", name, number);
    fclose(file);
}

static void segment(int cycle)
{
    int id = shmget(IPC_PRIVATE, MIB, 0600);
    note_leftover("", id);
    shmdt(shmat(id, NULL, 0));
    TIDY(shmctl(id, IPC_RMID, NULL) == 0);
}

/* Every other one stays mapped as well, and must still count only once. */
static void named_memory(int cycle)
{
    char name[64];
    int number = getpid() * 100 + cycle;
    snprintf(name, sizeof(name), "/plateau-test-%d", number);
    note_leftover("/dev/shm/plateau-test-", number);
    int fd = shm_open(name, O_CREAT | O_RDWR, 0600);
    REQUIRE(ftruncate(fd, MIB) == 0);
    if (cycle % 2 && !getenv("TIDY"))
        kept = mmap(NULL, MIB, PROT_READ, MAP_SHARED, fd, 0);
    close(fd);
    TIDY(shm_unlink(name) == 0);
}

static void *do_nothing(void *unused)
{
    return NULL;
}

static int do_nothing_in_c11(void *unused)
{
    return 0;
}

static void wait_until_alone(void)
{
    static int alone;
    for (int count = INT32_MAX; count > alone; usleep(200)) {
        DIR *tasks = opendir("/proc/self/task");
        for (count = 0; readdir(tasks);)
            count++;
        closedir(tasks);
        alone = alone ? alone : count;
    }
}

static void unjoined(int cycle)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, MIB);
    pthread_t thread;
    wait_until_alone();
    REQUIRE(pthread_create(&thread, &attributes, do_nothing, NULL) == 0);
    if (cycle % 3 == 0)
        TIDY(pthread_detach(thread) == 0);
    wait_until_alone();
    if (cycle % 3 > 0)
        TIDY((cycle % 3 == 1 ? pthread_join(thread, NULL) : pthread_detach(thread)) == 0);
}

static void unjoined_c11(int cycle)
{
    thrd_t thread;
    wait_until_alone();
    REQUIRE(thrd_create(&thread, do_nothing_in_c11, NULL) == thrd_success);
    wait_until_alone();
    TIDY((cycle % 2 ? thrd_join(thread, NULL) : thrd_detach(thread)) == thrd_success);
}

static void *sleep_for_ever(void *unused)
{
    for (;;)
        pause();
    return NULL;
}

static void sleeper(int cycle)
{
    pthread_t thread;
    REQUIRE(pthread_create(&thread, NULL, sleep_for_ever, NULL) == 0);
    TIDY(pthread_cancel(thread) == 0 && pthread_join(thread, NULL) == 0);
}

static void await_end(pid_t child)
{
    siginfo_t status;
    REQUIRE(waitid(P_PID, child, &status, WEXITED | (getenv("TIDY") ? 0 : WNOWAIT)) == 0);
}

static void forked(int cycle)
{
    pid_t child = fork();
    if (child == 0)
        _exit(0);
    await_end(child);
}

static void spawned(int cycle)
{
    pid_t child;
    REQUIRE(posix_spawnp(&child, "true", NULL, NULL, (char *[]){"true", NULL}, environ) == 0);
    await_end(child);
}

static void file(int cycle)
{
    int fd = open("/dev/null", O_RDONLY);
    TIDY(close(fd) == 0);
}

static void stream(int cycle)
{
    FILE *opened = kept = fopen("/dev/zero", "r");
    TIDY(fclose(opened) == 0);
}

static void sockets(int cycle)
{
    int fds[2];
    REQUIRE(socketpair(AF_UNIX, SOCK_STREAM, 0, fds) == 0);
    close(fds[0]);
    TIDY(close(fds[1]) == 0);
}

static void event(int cycle)
{
    int fd = eventfd(0, 0);
    TIDY(close(fd) == 0);
}

/* It takes a number that has just had a stack, and which must not be blamed. */
static void unseen_file(int cycle)
{
    close(open("/dev/zero", O_RDONLY));
    int fd = (int)syscall(SYS_openat, AT_FDCWD, "/dev/null", O_RDONLY);
    TIDY(close(fd) == 0);
}

static void small_blocks(int cycle)
{
    char *bones = kept = malloc(1720), *poses = kept = malloc(2752);
    if (getenv("TIDY")) {
        free(bones);
        free(poses);
    }
}

static void tiny_block(int cycle)
{
    kept = malloc(300);
}

/* Another thread goes on replacing blocks of random sizes while the samples are taken. */
static void *churn(void *unused)
{
    static void *blocks[200];
    for (unsigned seed = 1, i = 0;; i++) {
        free(blocks[i % 200]);
        blocks[i % 200] = malloc(4000 + rand_r(&seed) % 60000);
        usleep(20);
    }
    return NULL;
}

static void busy_worker(int cycle)
{
    if (cycle == 1 && fork() == 0)
        churn(NULL);
    usleep(cycle == 1 ? 100000 : 5000);
}

MAIN(VARIANT(mapping), VARIANT(reservation), VARIANT(hole), VARIANT(remapped),
     VARIANT(many_mappings), VARIANT(shared_frame), VARIANT(attached_segment), VARIANT(segment),
     VARIANT(named_memory), VARIANT(unjoined), VARIANT(unjoined_c11), VARIANT(sleeper),
     VARIANT(forked), VARIANT(spawned), VARIANT(file), VARIANT(stream), VARIANT(sockets),
     VARIANT(event), VARIANT(unseen_file), VARIANT(small_blocks), VARIANT(tiny_block),
     VARIANT(busy_worker))
