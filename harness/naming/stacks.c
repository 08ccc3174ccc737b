/* stacks.c: see stacks.h. */
#include "naming/stacks.h"

#include "model/each.h"

#include <glib/gstdio.h>
#include <inttypes.h>
#include <string.h>

enum {
    CONTEXT_LINES = 2,
    FRAMES_WITH_SOURCE = 8,
    NAMING_FRAMES = 8,
    MAX_SOURCE_BYTES = 8 << 20,
    MAX_LINE_BYTES = 240
};

void stacks_init(struct stacks *stacks, const struct recording *recording)
{
    g_autofree char *folder = g_get_current_dir();
    /* Debug information has real paths, and $PWD may lead through a link. */
    g_autofree char *real = realpath(folder, NULL);
    *stacks = (struct stacks){
        .symbols = symbols_create(recording->symbols),
        .folder = g_build_filename(real ? real : folder, "/", NULL),
        .sources =
            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_strfreev),
    };
}

void stacks_finish(struct stacks *stacks)
{
    symbols_destroy(stacks->symbols);
    g_free(stacks->folder);
    g_hash_table_unref(stacks->sources);
}

static bool is_system(const char *path)
{
    static const char *const folders[] = {"/lib/",     "/lib64/",     "/usr/lib/",    "/usr/lib64/",
                                          "/usr/bin/", "/usr/games/", "/usr/include/"};
    for (size_t i = 0; path && i < G_N_ELEMENTS(folders); i++)
        if (g_str_has_prefix(path, folders[i]))
            return true;
    return false;
}

static bool is_in(const struct site_frame *frame, const char *library)
{
    return frame->file && strstr(frame->file, library);
}

static bool is_runtime(const struct site_frame *frame)
{
    return is_in(frame, "/libc.so") || is_in(frame, "/libstdc++.so") ||
           is_in(frame, "/libplateau-probe.so");
}

/* Where all of a program is installed in the system, only the C and C++ libraries are not its
 * own. */
const struct site_frame *stacks_own_frame(const struct site *site)
{
    const struct site_frame *fallback = NULL;
    for (int i = 0; site && i < site->count; i++) {
        const struct site_frame *frame = &site->frames[i];
        if (is_runtime(frame))
            continue;
        if (!is_system(frame->file))
            return frame;
        fallback = fallback ? fallback : frame;
    }
    return fallback;
}

/* Leaves out how the C library came to call main or a thread's function. */
static const struct site_frame *end_of_own_frames(const struct site *site)
{
    int count = site->count;
    while (count > 1 && is_runtime(&site->frames[count - 1]))
        count--;
    return &site->frames[count];
}

static char **read_lines(struct stacks *stacks, const char *path)
{
    void *lines = NULL;
    if (!g_hash_table_lookup_extended(stacks->sources, path, NULL, &lines)) {
        GStatBuf status;
        g_autofree char *text = NULL;
        if (g_stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size > 0 &&
            status.st_size <= MAX_SOURCE_BYTES && g_file_get_contents(path, &text, NULL, NULL))
            lines = g_strsplit(text, "\n", -1);
        g_hash_table_insert(stacks->sources, g_strdup(path), lines);
    }
    return lines;
}

static void add_source(struct stacks *stacks, struct frame *frame, const char *path)
{
    char **lines = read_lines(stacks, path);
    int count = lines ? (int)g_strv_length(lines) : 0;
    if (frame->line < 1 || frame->line > count)
        return;
    g_autoptr(GString) text = g_string_new("");
    frame->source_line = MAX(1, frame->line - CONTEXT_LINES);
    for (int line = frame->source_line; line <= MIN(count, frame->line + CONTEXT_LINES); line++)
        g_string_append_printf(text, "%s%.*s", line > frame->source_line ? "\n" : "",
                               (int)MIN(strcspn(lines[line - 1], "\r"), MAX_LINE_BYTES),
                               lines[line - 1]);
    frame->source = g_utf8_make_valid(text->str, -1);
}

static void add_frame(struct stacks *stacks, GPtrArray *stack, const struct frame *from,
                      int *sources_left)
{
    struct frame *frame = stack_add_copy(stack, from);
    if (!from->file)
        return;
    bool is_below = g_str_has_prefix(from->file, stacks->folder);
    g_free(frame->file);
    frame->file = g_utf8_make_valid(from->file + (is_below ? strlen(stacks->folder) : 0), -1);
    if (--*sources_left >= 0)
        add_source(stacks, frame, from->file);
}

/* What a header inlines, such as std::vector's insides or plateau.h, is not the program's own. */
static bool is_from_header(const struct frame *frame)
{
    return frame->file && (g_str_has_prefix(frame->file, "/usr/include/") ||
                           g_str_has_suffix(frame->file, "/plateau.h"));
}

static void add_script_frames(struct stacks *stacks, const struct site *script, GPtrArray *stack)
{
    int sources_left = FRAMES_WITH_SOURCE;
    for (int i = 0; script && i < script->count; i++) {
        const struct site_frame *at = &script->frames[i];
        struct frame frame = {
            .function = (char *)at->function,
            .file = (char *)at->file,
            .line = (int)MIN(at->position, INT_MAX / 2),
        };
        add_frame(stacks, stack, &frame, &sources_left);
    }
}

static void add_native_frames(struct stacks *stacks, const struct group *group, GPtrArray *stack)
{
    int sources_left = FRAMES_WITH_SOURCE;
    guint start = stack->len;
    const struct site_frame *own = stacks_own_frame(group->site);
    for (const struct site_frame *at = own; at && at < end_of_own_frames(group->site); at++) {
        /* Beyond the program's module lies the interpreter, and the script's frames say more. */
        if (group->script && at->file != own->file)
            break;
        FOR_EACH (struct frame, frame, symbols_resolve(stacks->symbols, at))
            if (stack->len > start || !is_from_header(frame))
                add_frame(stacks, stack, frame, &sources_left);
    }
}

void stacks_fill(struct stacks *stacks, const struct group *group, GPtrArray *stack)
{
    add_native_frames(stacks, group, stack);
    add_script_frames(stacks, group->script, stack);
}

char *stacks_place(struct stacks *stacks, const struct group *group)
{
    g_autoptr(GPtrArray) stack = stack_create();
    stacks_fill(stacks, group, stack);
    if (stack->len == 0)
        return g_strdup("unknown place");
    const struct frame *frame = stack_blamed_frame(stack);
    if (!frame)
        frame = stack->pdata[0];
    if (!frame->file)
        return frame->function ? g_strdup(frame->function)
                               : g_strdup_printf("%s+0x%" PRIx64, frame->module, frame->offset);
    g_autofree char *file = g_path_get_basename(frame->file);
    return g_strdup_printf("%s:%d", file, frame->line);
}

char *stacks_function(struct stacks *stacks, const struct group *group)
{
    const struct site_frame *frame = stacks_own_frame(group->site);
    char *function = frame ? symbols_function(stacks->symbols, frame) : NULL;
    return function ? function
                    : g_filename_display_basename(frame && frame->file ? frame->file : "unknown");
}

GPtrArray *stacks_functions(struct stacks *stacks, const struct group *group)
{
    g_autoptr(GPtrArray) stack = stack_create();
    stacks_fill(stacks, group, stack);
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    int native = 0, scripted = 0;
    FOR_EACH (struct frame, frame, stack) {
        g_autofree char *script =
            frame->module ? NULL : g_path_get_basename(frame->file ? frame->file : "");
        g_autofree char *name =
            script ? g_strdup_printf("%s (%s)", frame->function ? frame->function : "", script)
                   : g_strdup(frame->function ? frame->function : frame->module);
        /* How deep a recursion goes, or how many frames a stripped module has, says nothing. */
        bool repeats = names->len > 0 && g_str_equal(name, names->pdata[names->len - 1]);
        if (!repeats && ++*(script ? &scripted : &native) <= NAMING_FRAMES)
            g_ptr_array_add(names, g_steal_pointer(&name));
    }
    return names;
}

static bool matches(const GRegex *pattern, const char *text)
{
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
    return valid && g_regex_match(pattern, valid, 0, NULL);
}

/* Only a file's name counts: its folders would match patterns that were meant for functions. */
static bool matches_frame(const GRegex *pattern, const char *function, const char *path, int line)
{
    g_autofree char *file = path ? g_path_get_basename(path) : NULL;
    g_autofree char *place = file ? g_strdup_printf("%s:%d", file, line) : NULL;
    return matches(pattern, function) || matches(pattern, place);
}

bool stacks_match(struct stacks *stacks, const struct group *group, const GRegex *pattern)
{
    for (int i = 0; group->script && i < group->script->count; i++) {
        const struct site_frame *frame = &group->script->frames[i];
        if (matches_frame(pattern, frame->function, frame->file, (int)frame->position))
            return true;
    }
    const struct site *site = group->site;
    for (int i = 0; site && &site->frames[i] < end_of_own_frames(site); i++)
        FOR_EACH (struct frame, frame, symbols_resolve(stacks->symbols, &site->frames[i]))
            if (matches_frame(pattern, frame->function, frame->file, frame->line) ||
                matches(pattern, frame->module))
                return true;
    return false;
}
