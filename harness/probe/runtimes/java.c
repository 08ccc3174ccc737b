/* java.c: the HotSpot JVM, through its tool interface. */
#include "probe/arena.h"
#include "probe/runtimes/runtime.h"

#include <pthread.h>
#include <stdio.h>

/* Places in the tables of functions, as the specifications of JNI and JVMTI number them. */
enum { VM_GET_ENV = 6, JNI_DELETE_LOCAL_REF = 23 };
enum {
    DEALLOCATE = 47,
    GET_CLASS_SIGNATURE = 48,
    GET_SOURCE_FILE_NAME = 50,
    GET_METHOD_NAME = 64,
    GET_METHOD_DECLARING_CLASS = 65,
    GET_LINE_NUMBER_TABLE = 70,
    GET_STACK_TRACE = 104,
    FORCE_GARBAGE_COLLECTION = 108,
    ADD_CAPABILITIES = 142,
};
enum { JNI_1_6 = 0x00010006, JVMTI_1_2 = 0x30010200, FILE_NAMES_AND_LINES = 1 << 11 | 1 << 12 };

/* Every argument is an integer or a pointer, and so is passed alike. */
typedef int (*const *interface)(const void *self, ...);
#define TOOL(number, ...) (*tool)[(number)-1](tool, ##__VA_ARGS__)

struct place {
    void *method;
    int64_t bytecode; /* -1 in a native method. */
};

static struct {
    int (*JNI_GetCreatedJavaVMs)(interface **vms, int capacity, int *count);
    int64_t (*JVM_TotalMemory)(void), (*JVM_FreeMemory)(void);
    /* What HotSpot tells debuggers about its own structures. */
    const struct field {
        const char *type, *name, *field_type;
        int32_t is_static;
        uint64_t offset;
        const void *address;
    } * *gHotSpotVMStructs;
} api;

static const struct link_map *jvm;
static interface *_Atomic tool;

static struct known_place {
    UT_hash_handle hh;
    struct place place;
    struct book_frame frame;
} * known_places; /* Under the table lock. */

static bool adopt(const struct link_map *module)
{
    if (!RUNTIME_FIND(module, api, JVM_TotalMemory))
        return false;
    jvm = module;
    (void)RUNTIME_FIND(module, api, gHotSpotVMStructs);
    return RUNTIME_FIND(module, api, JNI_GetCreatedJavaVMs) &&
           RUNTIME_FIND(module, api, JVM_FreeMemory);
}

/* A foreign call that is marked critical leaves the thread in Java, and must not enter the JVM.
 * HotSpot keeps its thread under a POSIX key, and the JNI environment is part of that. */
static bool is_in_native_code(const char *environment)
{
    enum { KEYS = 128, THREAD_BYTES = 4096, IN_NATIVE = 4 };
    static _Atomic uint64_t state_offset;
    for (const struct field *at = api.gHotSpotVMStructs ? *api.gHotSpotVMStructs : NULL;
         !state_offset && at && at->type; at++)
        if (strcmp(at->type, "JavaThread") == 0 && strcmp(at->name, "_thread_state") == 0)
            state_offset = at->offset;
    for (pthread_key_t key = 0; state_offset && key < KEYS; key++) {
        const char *thread = pthread_getspecific(key);
        if (thread && (uintptr_t)environment - (uintptr_t)thread < THREAD_BYTES)
            return *(const volatile int *)(thread + state_offset) == IN_NATIVE;
    }
    return false;
}

/* The thread's JNI environment, if it may enter the JVM. */
static interface *enter(struct occasion occasion, const char **excuse)
{
    interface *vm = NULL, *environment = NULL, *fresh = NULL;
    int count = 0;
    if (api.JNI_GetCreatedJavaVMs(&vm, 1, &count) != 0 || count == 0 ||
        occasion_position_in(occasion, jvm))
        return NULL;
    *excuse = "the thread is not one of Java's";
    if ((*vm)[VM_GET_ENV](vm, &environment, JNI_1_6) != 0)
        return NULL;
    *excuse = "the JVM could not be entered safely from that call";
    if (!is_in_native_code((const char *)environment))
        return NULL;
    if (!tool && (*vm)[VM_GET_ENV](vm, &fresh, JVMTI_1_2) == 0) {
        (*fresh)[ADD_CAPABILITIES - 1](fresh, (uint32_t[4]){FILE_NAMES_AND_LINES});
        tool = fresh;
    }
    return tool ? environment : NULL;
}

static int line_of(struct place place)
{
    struct {
        int64_t start;
        int32_t line;
    } *lines = NULL;
    int count = 0, line = 0;
    int64_t nearest = 0;
    TOOL(GET_LINE_NUMBER_TABLE, place.method, &count, &lines);
    for (int i = 0; i < count; i++) {
        if (lines[i].start <= place.bytecode && lines[i].start >= nearest) {
            nearest = lines[i].start;
            line = lines[i].line;
        }
    }
    TOOL(DEALLOCATE, lines);
    return line;
}

/* The class "Lcom/game/Menu;" gives "Menu.open" in "com/game/Menu.java". */
static struct book_frame describe(interface *environment, struct place place)
{
    char *method = NULL, *signature = NULL, *source = NULL, function[256], file[256];
    void *class = NULL;
    TOOL(GET_METHOD_NAME, place.method, &method, NULL, NULL);
    TOOL(GET_METHOD_DECLARING_CLASS, place.method, &class);
    TOOL(GET_CLASS_SIGNATURE, class, &signature, NULL);
    TOOL(GET_SOURCE_FILE_NAME, class, &source);
    (*environment)[JNI_DELETE_LOCAL_REF](environment, class);

    const char *path = signature ? signature + 1 : "", *name = basename(path);
    /* A lambda's class has an address after a dot, which differs from run to run. */
    (void)snprintf(function, sizeof(function), "%.*s.%s", (int)strcspn(name, ".;"), name,
                   method ? method : "");
    (void)snprintf(file, sizeof(file), "%.*s%s", (int)(name - path), path, source ? source : "");
    TOOL(DEALLOCATE, method);
    TOOL(DEALLOCATE, signature);
    TOOL(DEALLOCATE, source);
    return (struct book_frame){source ? string_intern(file) : 0, string_intern(function),
                               line_of(place)};
}

static struct book_frame recall(interface *environment, struct place place)
{
    const struct allocator *allocator = &table_allocator;
    lock_take(&probe.table_lock);
    struct known_place *known;
    HASH_FIND(hh, known_places, &place, sizeof(place), known);
    lock_release(&probe.table_lock);
    if (known)
        return known->frame;

    struct book_frame frame = describe(environment, place);
    lock_take(&probe.table_lock);
    known = allocator->take(sizeof(*known));
    *known = (struct known_place){.place = place, .frame = frame};
    HASH_ADD(hh, known_places, place, sizeof(place), known);
    lock_release(&probe.table_lock);
    return frame;
}

static const char *read_stack(struct book_site *stack, struct occasion occasion)
{
    const char *excuse = NULL;
    interface *environment = enter(occasion, &excuse);
    if (!environment)
        return excuse;
    struct place places[BOOK_SITE_FRAMES];
    int count = 0;
    TOOL(GET_STACK_TRACE, NULL, 0, BOOK_SITE_FRAMES, places, &count);
    for (int i = 0; i < count; i++) {
        struct book_frame frame = recall(environment, places[i]);
        if (frame.file)
            runtime_add_frame(stack, frame.function, frame.file, (int)frame.position);
    }
    return NULL;
}

/* A binding may have an array pinned during a GL call, and the collector would wait for that. */
static bool is_at_rest(struct occasion occasion)
{
    return occasion.kind == OCCASION_PAUSE && enter(occasion, &(const char *){NULL});
}

static bool collect(struct occasion occasion)
{
    if (!is_at_rest(occasion))
        return false;
    if (TOOL(FORCE_GARBAGE_COLLECTION) == 0)
        runtime_note_collection(&java_runtime);
    return true;
}

static int64_t heap_bytes(struct occasion occasion)
{
    if (!is_at_rest(occasion))
        return 0;
    probe.book->script_heap_room = api.JVM_TotalMemory();
    return probe.book->script_heap_room - api.JVM_FreeMemory();
}

const struct runtime java_runtime = {"the JVM", adopt, read_stack, collect, heap_bytes};
