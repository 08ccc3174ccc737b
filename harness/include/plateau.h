/* plateau.h: lets a program tell plateau about its cycles, gauges and objects.
 *
 * Header only, for C99 and C++11 or later. Outside plateau, and on systems other than Linux,
 * every call does nothing. Any thread may call. Strings are copied. */
#ifndef PLATEAU_H
#define PLATEAU_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>
#ifdef __linux__
#include <dlfcn.h>
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* The values are GL's own identifiers, as glObjectLabel takes them. */
enum plateau_gl_kind {
    PLATEAU_TEXTURE = 0x1702,
    PLATEAU_VERTEX_ARRAY = 0x8074,
    PLATEAU_BUFFER = 0x82E0,
    PLATEAU_SHADER = 0x82E1,
    PLATEAU_PROGRAM = 0x82E2,
    PLATEAU_QUERY = 0x82E3,
    PLATEAU_SAMPLER = 0x82E6,
    PLATEAU_FRAMEBUFFER = 0x8D40,
    PLATEAU_RENDERBUFFER = 0x8D41
};

struct plateau_frame {
    const char *function; /* NULL: anonymous. */
    const char *file;
    int line;
};

/* Writes up to `capacity` frames of the running script, innermost first, and returns how many.
 * The strings must last until its next call. It must not call GL or plateau. */
typedef int (*plateau_script_stack_fn)(struct plateau_frame *frames, int capacity, void *data);

/* What the probe exports. Programs use the functions below. */
struct plateau_api_v1 {
    void (*cycle)(void);
    void (*gauge)(const char *name, int64_t value);
    void (*label_gl)(unsigned kind, unsigned name, const char *label);
    void (*track)(const void *object, const char *kind, const char *label);
    void (*untrack)(const void *object);
    void (*retain)(const void *holder, const void *object);
    void (*release)(const void *holder, const void *object);
    void (*retain_gl)(const void *holder, unsigned kind, unsigned name);
    void (*state)(const void *object, const char *state);
    void (*dropped)(const void *holder, const char *skipped_call);
    void (*script_stack)(plateau_script_stack_fn read, void *data);
};

struct plateau_export {
    int searched;
    void *address;
};

static inline void *plateau_find(const char *name, struct plateau_export *known)
{
#ifdef __linux__
    if (!__atomic_load_n(&known->searched, __ATOMIC_ACQUIRE)) {
        /* NULL is RTLD_DEFAULT, which dlfcn.h names only under _GNU_SOURCE. */
        void *found = dlsym(NULL, name);
        if (!found)
            (void)dlerror();
        __atomic_store_n(&known->address, found, __ATOMIC_RELAXED);
        __atomic_store_n(&known->searched, 1, __ATOMIC_RELEASE);
    }
    return __atomic_load_n(&known->address, __ATOMIC_RELAXED);
#else
    (void)name;
    (void)known;
    return NULL;
#endif
}

static inline const struct plateau_api_v1 *plateau_find_api(void)
{
    static struct plateau_export known;
    return (const struct plateau_api_v1 *)plateau_find("plateau_probe_api_v1", &known);
}

/* Whether the program is running under plateau. */
static inline int plateau_active(void)
{
    return plateau_find_api() != NULL;
}

/* Opens a screen, which the next call or the end of the cycle closes. NULL only closes it. */
static inline void plateau_open(const char *screen)
{
    /* It is an export of its own, which the first release's probe lacks. */
    static struct plateau_export known;
    void *address = plateau_find("plateau_probe_open", &known);
    void (*open_screen)(const char *);
    memcpy(&open_screen, &address, sizeof(open_screen));
    if (address)
        open_screen(screen);
}

/* Ends a cycle, and returns once the sample is taken. */
static inline void plateau_cycle(void)
{
    if (plateau_active())
        plateau_find_api()->cycle();
}

/* Sets a metric of your own. It keeps its value until set again. Names that end in `_bytes` are
 * shown and judged as sizes. */
static inline void plateau_gauge(const char *name, int64_t value)
{
    if (plateau_active())
        plateau_find_api()->gauge(name, value);
}

/* Labels a GL object of the current context, like glObjectLabel but in every GL version. */
static inline void plateau_label_gl(enum plateau_gl_kind kind, unsigned name, const char *label)
{
    if (plateau_active())
        plateau_find_api()->label_gl(kind, name, label);
}

/* Reports a new object, such as ("Sprite", "hero"); `label` may be NULL. The address is its
 * identity and is never read. A second call for a live object changes its kind and label. */
static inline void plateau_track(const void *object, const char *kind, const char *label)
{
    if (plateau_active())
        plateau_find_api()->track(object, kind, label);
}

/* Reports that the object is freed. References from it and to it end with it. */
static inline void plateau_untrack(const void *object)
{
    if (plateau_active())
        plateau_find_api()->untrack(object);
}

/* Reports that one tracked object keeps another alive. A NULL `holder` is a retain by hand, which
 * only a matching release undoes. */
static inline void plateau_retain(const void *holder, const void *object)
{
    if (plateau_active())
        plateau_find_api()->retain(holder, object);
}

/* Undoes the latest matching plateau_retain. */
static inline void plateau_release(const void *holder, const void *object)
{
    if (plateau_active())
        plateau_find_api()->release(holder, object);
}

/* Reports that a tracked object owns a GL object of the current context, until either ends. */
static inline void plateau_retain_gl(const void *holder, enum plateau_gl_kind kind, unsigned name)
{
    if (plateau_active())
        plateau_find_api()->retain_gl(holder, kind, name);
}

/* Sets the words shown beside the object should it leak, such as "never disposed". NULL clears
 * them. */
static inline void plateau_state(const void *object, const char *state)
{
    if (plateau_active())
        plateau_find_api()->state(object, state);
}

/* Reports that a container is going away without a call that its contents needed, such as
 * "clear()". Call it while the container still retains them. It is blamed only if they leak. */
static inline void plateau_dropped(const void *holder, const char *skipped_call)
{
    if (plateau_active())
        plateau_find_api()->dropped(holder, skipped_call);
}

/* Registers how to read the script's stack on this thread; NULL removes it. The script's frames
 * are then recorded with each new object and each retain. */
static inline void plateau_script_stack(plateau_script_stack_fn read, void *data)
{
    if (plateau_active())
        plateau_find_api()->script_stack(read, data);
}

#ifdef __cplusplus
}
#endif

#endif
