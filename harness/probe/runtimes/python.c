/* python.c: CPython 3.9 and later.
 *
 * Only a thread itself changes its frames, and they keep their code alive, so they can be read
 * without the GIL, which could not be taken without the risk of a deadlock. The API for frames
 * needs it, and allocates, so this goes by their layout. */
#include "probe/runtimes/runtime.h"

#include <stdlib.h>

enum { NONE = -1, TYPE = 8, TEXT_LENGTH = 16, TEXT_STATE = 32, IS_ASCII = 1 << 6, MAX_TEXT = 512 };

/* Offsets, from each version's headers. */
static const struct layout {
    int first_minor, last_minor;
    int in_thread, in_c_frame; /* The way to the innermost frame. */
    int code, previous;        /* In a frame. */
    int file, name;            /* In its code. */
    int characters;            /* In an ASCII string. */
} layouts[] = {
    {9, 10, 24, NONE, 32, 24, 104, 112, 48},
    {11, 11, 56, 8, 32, 48, 112, 120, 48},
    {12, 12, 56, 0, 0, 8, 112, 120, 40},
    {13, 15, 72, NONE, 0, 8, 112, 120, 40},
};

static struct {
    int (*Py_IsInitialized)(void);
    const char *(*Py_GetVersion)(void);
    char *(*PyGILState_GetThisThreadState)(void);
    const void *PyCode_Type;
    uint32_t (*PyUnicode_ReadChar)(const void *text, ssize_t index);
    int (*PyFrame_GetLineNumber)(const void *frame);
    int (*PyCode_Addr2Line)(const void *code, int offset);
    int (*PyUnstable_InterpreterFrame_GetLine)(const void *frame);
    int (*Py_AddPendingCall)(int (*call)(void *), void *argument);
    ssize_t (*PyGC_Collect)(void);
} api;

static const struct layout *layout; /* NULL: not one that is known. */

static bool adopt(const struct link_map *module)
{
    if (!RUNTIME_FIND(module, api, Py_IsInitialized) || !RUNTIME_FIND(module, api, Py_GetVersion) ||
        !RUNTIME_FIND(module, api, PyGILState_GetThisThreadState) ||
        !RUNTIME_FIND(module, api, PyCode_Type) || !RUNTIME_FIND(module, api, PyUnicode_ReadChar) ||
        !RUNTIME_FIND(module, api, PyFrame_GetLineNumber) ||
        !RUNTIME_FIND(module, api, PyCode_Addr2Line) ||
        !RUNTIME_FIND(module, api, Py_AddPendingCall) || !RUNTIME_FIND(module, api, PyGC_Collect))
        return false;
    (void)RUNTIME_FIND(module, api, PyUnstable_InterpreterFrame_GetLine);
    /* A program that embeds Python may have had the variable moved into itself. */
    const void *moved = module_definition(module_first(), "PyCode_Type").address;
    api.PyCode_Type = moved ? moved : api.PyCode_Type;
    /* Builds without the GIL, and those that list every object, have larger headers. */
    if (module_definition(module, "_Py_DecRefShared").address ||
        module_definition(module, "PyModule_Create2TraceRefs").address)
        return true;
    const char *version = api.Py_GetVersion();
    long minor = version[0] == '3' ? strtol(version + 2, NULL, 10) : 0;
    for (size_t i = 0; i < sizeof(layouts) / sizeof(*layouts); i++)
        if (minor >= layouts[i].first_minor && minor <= layouts[i].last_minor)
            layout = &layouts[i];
    return true;
}

static char *pointer_at(const char *base, int offset)
{
    return *(char *const *)(base + offset);
}

/* In UTF-8. A byte that a file name could not decode has become a surrogate. */
static char *encode(char *out, uint32_t character)
{
    if (character < 0x80 || (character >= 0xDC80 && character <= 0xDCFF)) {
        *out++ = (char)character;
        return out;
    }
    int more = 1 + (character >= 0x800) + (character >= 0x10000);
    *out++ = (char)(0xFF80 >> more | character >> 6 * more);
    while (more-- > 0)
        *out++ = (char)(0x80 | (character >> 6 * more & 0x3F));
    return out;
}

static uint32_t intern_string(const char *text)
{
    ssize_t length = *(const ssize_t *)(text + TEXT_LENGTH);
    if (text[TEXT_STATE] & IS_ASCII)
        return text_intern(text + layout->characters, length < MAX_TEXT ? length : MAX_TEXT);
    char bytes[MAX_TEXT + 4], *end = bytes;
    for (ssize_t i = 0; i < length && end < bytes + MAX_TEXT; i++)
        end = encode(end, api.PyUnicode_ReadChar(text, i));
    return text_intern(bytes, end - bytes);
}

/* Not above 0 for a frame that is only the interpreter's bookkeeping. */
static int line_of(const char *frame, const char *code)
{
    enum { INSTRUCTION_11 = 56, BYTECODE_11 = 184, OWNER_12 = 70, OWNED_BY_C_STACK = 3 };
    if (!code || pointer_at(code, TYPE) != api.PyCode_Type)
        return 0;
    if (layout->first_minor < 11)
        return api.PyFrame_GetLineNumber(frame);
    if (layout->first_minor == 11)
        return api.PyCode_Addr2Line(code,
                                    (int)(pointer_at(frame, INSTRUCTION_11) - code) - BYTECODE_11);
    if (layout->first_minor == 12 && frame[OWNER_12] == OWNED_BY_C_STACK)
        return 0;
    return api.PyUnstable_InterpreterFrame_GetLine(frame);
}

static const char *read_stack(struct book_site *stack, struct occasion occasion)
{
    if (!api.Py_IsInitialized())
        return NULL;
    if (!layout)
        return "this version or build of Python is not one whose frames plateau can read";
    /* The line that happens to need a new pool says nothing about what fills the pools. */
    if (occasion.is_mapping &&
        module_at((const void *)occasion.caller.ip) == module_at(api.Py_GetVersion))
        return "these are the pools for Python's own small objects, which tracemalloc can tell "
               "apart";
    const char *frame = api.PyGILState_GetThisThreadState();
    if (!frame)
        return "the thread is not one of Python's";
    frame = pointer_at(frame, layout->in_thread);
    if (frame && layout->in_c_frame != NONE)
        frame = pointer_at(frame, layout->in_c_frame);
    for (bool has_room = true; frame && has_room; frame = pointer_at(frame, layout->previous)) {
        /* From 3.14, the lowest bits are tags. */
        const char *code = (const char *)((uintptr_t)pointer_at(frame, layout->code) & ~3UL);
        int line = line_of(frame, code);
        if (line > 0)
            has_room = runtime_add_frame(stack, intern_string(pointer_at(code, layout->name)),
                                         intern_string(pointer_at(code, layout->file)), line);
    }
    return NULL;
}

static int collect_now(void *unused)
{
    api.PyGC_Collect();
    runtime_note_collection(&python_runtime);
    return 0;
}

/* The main thread makes the call between two instructions. It does nothing after gc.disable(). */
static bool collect(struct occasion occasion)
{
    return api.Py_IsInitialized() && api.Py_AddPendingCall(collect_now, NULL) == 0;
}

const struct runtime python_runtime = {"Python", adopt, read_stack, collect, NULL};
