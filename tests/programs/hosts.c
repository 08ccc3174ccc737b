/* Programs that are hard on a guest such as the probe. Most leak one texture a cycle. */
#include "program.h"
#include "sandbox.h"

#include <dlfcn.h>
#include <plateau.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>

static void *volatile kept;

static void churn(int count)
{
    for (int i = 0; i < count; i++) {
        GLuint texture = new_texture(1, 1);
        glDeleteTextures(1, &texture);
    }
}

static void filtered(int cycle)
{
    static const int unused[] = {SYS_ioctl,      SYS_mincore,     SYS_io_setup,   SYS_prctl,
                                 SYS_newfstatat, SYS_sched_yield, SYS_readlinkat, SYS_getpid,
                                 SYS_madvise,    SYS_openat};
    if (cycle == 2)
        REQUIRE(forbid(unused, sizeof(unused) / sizeof(*unused), SECCOMP_RET_KILL_PROCESS));
    churn(2000);
    new_texture(16, 16);
    if (cycle == 8) {
        puts("cycle 8 done");
        _exit(0);
    }
}

static void filtered_too_tightly(int cycle)
{
    if (cycle == 2)
        REQUIRE(forbid((int[]){SYS_futex}, 1, SECCOMP_RET_KILL_PROCESS));
    usleep(1000);
}

static void pending_dlerror(int cycle)
{
    REQUIRE(!dlopen("libmissing.so", RTLD_NOW));
    EGLContext context = eglGetCurrentContext(), other = new_context(context);
    new_texture(16, 16);
    const char *message = dlerror();
    REQUIRE(eglGetProcAddress("glGenSamplers"));
    use_context(context);
    eglDestroyContext(display(), other);
    REQUIRE(message && strstr(message, "libmissing.so") && !dlerror());
}

static void fork_at_once(int unused)
{
    pid_t child = fork();
    if (child == 0)
        _exit(0);
    waitpid(child, NULL, 0);
}

static void *sleep_for_ever(void *unused)
{
    for (;;)
        pause();
    return NULL;
}

/* Labels keep it inside the ledger for much of the time, and out of malloc, which fork locks. */
static void forks_in_a_handler(int cycle)
{
    sigset_t alarm;
    sigemptyset(&alarm);
    sigaddset(&alarm, SIGALRM);
    pthread_sigmask(SIG_BLOCK, &alarm, NULL);
    if (cycle == 1)
        pthread_create(&(pthread_t){0}, NULL, sleep_for_ever, NULL);
    signal(SIGALRM, fork_at_once);
    GLuint texture = new_texture(16, 16);
    for (int forks = 0; forks < 10; forks++) {
        setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = 200}, NULL);
        pthread_sigmask(SIG_UNBLOCK, &alarm, NULL);
        for (int i = 0; i < 3000; i++)
            plateau_label_gl(GL_TEXTURE, texture, i % 2 ? "one" : "other");
        pthread_sigmask(SIG_BLOCK, &alarm, NULL);
    }
}

static sem_t finished;

static void churn_on_timer(union sigval share)
{
    EGLContext context = new_context(share.sival_ptr);
    sem_post(&finished);
    churn(10000);
    eglReleaseThread();
    eglDestroyContext(display(), context);
    sem_post(&finished);
}

/* glibc starts the timer's thread without a call that the probe can see. */
static void timer_thread(int cycle)
{
    timer_t timer;
    struct sigevent event = {.sigev_notify = SIGEV_THREAD,
                             .sigev_notify_function = churn_on_timer,
                             .sigev_value.sival_ptr = eglGetCurrentContext()};
    REQUIRE(timer_create(CLOCK_MONOTONIC, &event, &timer) == 0);
    timer_settime(timer, 0, &(struct itimerspec){.it_value.tv_nsec = 1}, NULL);
    sem_wait(&finished);
    churn(10000);
    sem_wait(&finished);
    timer_delete(timer);
    new_texture(16, 16);
}

static void descend(int depth) /* NOLINT(misc-no-recursion) */
{
    if (depth == 0)
        churn(1);
    else if (random() % 2)
        descend(depth - 1), kept = &kept;
    else
        descend(depth - 1), kept = NULL;
}

static void new_stacks(int cycle)
{
    for (int i = 0; i < 500; i++)
        descend(24);
}

static void new_labels(int cycle)
{
    for (int i = 0; i < 3000; i++) {
        char label[128];
        snprintf(label, sizeof(label), "%0100d", cycle * 3000 + i);
        GLuint texture = new_texture(1, 1);
        glObjectLabel(GL_TEXTURE, texture, -1, label);
        glDeleteTextures(1, &texture);
    }
}

/* The child lingers in its parent's memory, or a copy of it, as on a busy machine. */
static void start_helper(pid_t child)
{
    if (child == 0) {
        nanosleep(&(struct timespec){.tv_nsec = 120000000}, NULL);
        execl("/bin/true", "true", NULL);
    }
    waitpid(child, NULL, 0);
}

static void helpers(int cycle)
{
    if (cycle == 1)
        kept = memset(malloc(100 << 20), 1, 100 << 20);
    if (cycle == 3)
        start_helper(vfork()); /* NOLINT(*vfork) */
    if (cycle == 5)
        start_helper(fork());
}

static void worker(int cycle)
{
    if (cycle == 3 && fork() == 0) {
        usleep(50000);
        kept = memset(malloc(200 << 20), 1, 200 << 20);
        usleep(50000);
        _exit(0);
    }
    wait(NULL);
}

MAIN(VARIANT(filtered), VARIANT(filtered_too_tightly), VARIANT(pending_dlerror),
     VARIANT(forks_in_a_handler), VARIANT(timer_thread), VARIANT(new_stacks), VARIANT(new_labels),
     VARIANT(helpers), VARIANT(worker))
