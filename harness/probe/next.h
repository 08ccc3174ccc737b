/* next.h: the C library's functions, which the probe's own exports hide. */
#pragma once

#include <dlfcn.h>
#include <stdatomic.h>

/* RTLD_NEXT means after the probe. */
void *real_dlsym(void *handle, const char *name);
typedef void *dlsym_fn(void *handle, const char *name);
dlsym_fn *next_dlsym(void);

void dlerror_init(void);
/* Each call into ld.so frees the thread's dlerror message, read or not. Between these two, the
 * probe's own calls leave it alone. */
void *dlerror_set_aside(void);
void dlerror_put_back(void *message);

/* clang-format off */
#define OUTPUT_FUNCTIONS(X) \
    X(setvbuf) X(write) X(writev) X(fflush) X(fflush_unlocked) X(puts) X(fputs) X(fputs_unlocked) \
    X(putchar) X(putchar_unlocked) X(putc) X(putc_unlocked) X(fputc) X(fputc_unlocked) X(_IO_putc) \
    X(__overflow) X(fwrite) X(fwrite_unlocked) X(perror) X(putwchar) X(putwc) X(fputwc) X(fputws) \
    X(vfprintf) X(__vfprintf_chk) X(vdprintf) X(__vdprintf_chk) X(vfwprintf) X(__vfwprintf_chk)
#define HIDDEN_FUNCTIONS(X) \
    X(malloc) X(free) X(calloc) X(realloc) X(memalign) X(aligned_alloc) X(valloc) \
    X(posix_memalign) X(malloc_usable_size) X(dlopen) X(dlclose) X(pthread_create) X(wait4) \
    X(thrd_create) X(thrd_join) X(thrd_detach) \
    X(pthread_join) X(pthread_tryjoin_np) X(pthread_timedjoin_np) X(pthread_clockjoin_np) \
    X(pthread_detach) X(fork) X(posix_spawn) X(posix_spawnp) X(mmap) X(munmap) X(mremap) \
    X(shmget) X(shmat) X(shmdt) X(shm_open) X(open) X(openat) X(__open_2) X(__openat_2) X(creat) \
    X(fopen) X(tmpfile) X(popen) X(opendir) X(mkstemp) X(mkostemp) X(mkstemps) X(mkostemps) \
    X(socket) X(accept) X(accept4) X(socketpair) X(pipe) X(pipe2) X(dup) X(dup2) X(dup3) X(fcntl) \
    X(eventfd) X(epoll_create) X(epoll_create1) X(timerfd_create) X(signalfd) X(inotify_init) \
    X(inotify_init1) X(memfd_create) X(waitid) X(_exit) X(_Exit) X(quick_exit) X(kill) X(killpg) X(prctl) X(syscall) OUTPUT_FUNCTIONS(X)
/* clang-format on */

#define NEXT_INDEX(name) NEXT_##name,
enum { HIDDEN_FUNCTIONS(NEXT_INDEX) NEXT_COUNT };

extern void *_Atomic next_functions[NEXT_COUNT];
void next_resolve(void);

static inline void *next_function(int index)
{
    if (!atomic_load_explicit(&next_functions[index], memory_order_relaxed))
        next_resolve();
    return atomic_load_explicit(&next_functions[index], memory_order_relaxed);
}

/* NEXT(puts) is the puts that the program would have called without the probe. */
#define NEXT(name) ((__typeof__(name) *)next_function(NEXT_##name))
