/* stacks.c: see stacks.h. */
#include "naming/stacks.h"

#include "model/each.h"
#include "naming/debuginfo.h"
#include "naming/sources.h"

#include <inttypes.h>
#include <string.h>

enum { FRAMES_WITH_SOURCE = 8, NAMING_FRAMES = 8, FETCHED_LIBRARY_FRAMES = 5 };

void stacks_init(struct stacks *stacks, const struct recording *recording)
{
    g_autofree char *folder = g_get_current_dir();
    /* Debug information has real paths, and $PWD may lead through a link. */
    g_autofree char *real = realpath(folder, NULL);
    *stacks = (struct stacks){
        .symbols = symbols_create(recording->symbols, false),
        .folder = g_build_filename(real ? real : folder, "/", NULL),
        .sources = sources_create(),
    };
}

void stacks_allow_fetching(struct stacks *stacks, const struct recording *recording)
{
    if (debuginfo_has_servers())
        stacks->fetching = symbols_create(recording->symbols, true);
}

void stacks_finish(struct stacks *stacks)
{
    symbols_destroy(stacks->symbols);
    symbols_destroy(stacks->fetching);
    g_free(stacks->folder);
    g_hash_table_unref(stacks->sources);
}

/* Leaves out how the C library came to call main or a thread's function. */
static const struct site_frame *end_of_frames(const struct site *site)
{
    int count = site->count;
    while (count > 1 && owner_is_runtime(&site->frames[count - 1]))
        count--;
    return &site->frames[count];
}

struct filling {
    struct stacks *stacks;
    GPtrArray *stack;
    bool is_own_only; /* Then nothing is fetched either, so that names do not depend on a server. */
    GPtrArray *bundled; /* Frames that are a library's, if one of the user's lines follows. */
    int with_source[2]; /* How many have been given theirs: the user's frames, and the others. */
};

/* `path` is where its source lies, or NULL if it has brought that along. */
static void add_frame(struct filling *filling, const struct frame *from, const char *path,
                      bool is_library)
{
    const struct stacks *stacks = filling->stacks;
    if (is_library && filling->is_own_only)
        return;
    struct frame *frame = stack_add_copy(filling->stack, from);
    frame->library = is_library;
    if (!from->file)
        return;
    bool is_below = g_str_has_prefix(from->file, stacks->folder);
    g_free(frame->file);
    frame->file = g_utf8_make_valid(from->file + (is_below ? strlen(stacks->folder) : 0), -1);
    if (filling->with_source[is_library]++ >= FRAMES_WITH_SOURCE)
        g_clear_pointer(&frame->source, g_free);
    else if (path)
        sources_add(stacks->sources, frame, path);
}

static void add_script_frames(struct filling *filling, const struct site *script)
{
    memset(filling->with_source, 0, sizeof(filling->with_source));
    for (int i = 0; script && i < script->count; i++) {
        const struct site_frame *at = &script->frames[i];
        struct frame frame = {
            .function = (char *)at->function,
            .file = (char *)at->file,
            .line = (int)MIN(at->position, INT_MAX / 2),
            .source = (char *)at->source,
            .source_line = at->source_line,
        };
        add_frame(filling, &frame, at->owner == OWNER_BY_PATH ? at->file : NULL,
                  owner_is_script_library(script, at));
    }
}

/* What a header inlines, such as std::vector's insides or plateau.h, is not the program's own. */
static bool is_from_header(const struct frame *frame)
{
    return frame->file && (g_str_has_prefix(frame->file, "/usr/include/") ||
                           g_str_has_suffix(frame->file, "/plateau.h"));
}

/* Reading a library's debug information can take longer than the run. */
static void add_by_name(struct stacks *stacks, const struct site_frame *at, GPtrArray *stack)
{
    struct frame *frame = stack_add_frame(stack);
    frame->function = symbols_function(stacks->symbols, at);
    frame->module = g_filename_display_basename(at->file ? at->file : "unknown");
    frame->offset = at->position;
    frame->library = true;
}

/* A library under any other prefix, such as a package manager's, shows by having no lines. */
static void note_bundled(struct filling *filling, const char *module)
{
    struct frame *last = filling->stack->pdata[filling->stack->len - 1];
    if (!last->file && module && (strstr(module, "/lib/") || strstr(module, "/lib64/")))
        g_ptr_array_add(filling->bundled, last);
    while (last->file && filling->bundled->len > 0)
        ((struct frame *)g_ptr_array_steal_index_fast(filling->bundled, 0))->library = true;
}

/* Under a script, native code is the user's only if it has debug information. */
static void add_native_frame(struct filling *filling, const struct site_frame *at, bool has_script,
                             bool may_fetch)
{
    struct stacks *stacks = filling->stacks;
    bool is_library = owner_is_library(at->file);
    if (is_library && filling->is_own_only)
        return;
    if (is_library && has_script) {
        add_by_name(stacks, at, filling->stack);
        return;
    }
    bool fetches = may_fetch && stacks->fetching && !filling->is_own_only;
    struct symbols *symbols = fetches ? stacks->fetching : stacks->symbols;
    FOR_EACH (struct frame, frame, symbols_resolve(symbols, at)) {
        if (filling->stack->len == 0 && is_from_header(frame))
            continue;
        g_autofree char *fetched =
            fetches && frame->file && !is_library && !sources_exist(stacks->sources, frame->file)
                ? symbols_fetch_source(symbols, at, frame->file)
                : NULL;
        add_frame(filling, frame, fetched ? fetched : frame->file,
                  is_library || (has_script && !frame->file));
        if (!is_library && !filling->is_own_only)
            note_bundled(filling, at->file);
    }
}

/* A library's debug information can be gigabytes, so it is fetched only if its frames will show. */
static void fill(struct filling filling, const struct group *group)
{
    const struct site *script = group_script(group);
    const struct site_frame *first = owner_first_frame(group->site);
    g_autoptr(GPtrArray) bundled = g_ptr_array_new();
    filling.bundled = bundled;
    bool is_all_libraries = first && !script && owner_is_library(first->file);
    for (const struct site_frame *at = first; at && at < end_of_frames(group->site); at++)
        add_native_frame(&filling, at, script,
                         is_all_libraries ? at - first < FETCHED_LIBRARY_FRAMES
                                          : !owner_is_library(at->file));
    add_script_frames(&filling, script);
}

void stacks_fill(struct stacks *stacks, const struct group *group, GPtrArray *stack)
{
    fill((struct filling){.stacks = stacks, .stack = stack}, group);
}

void stacks_fill_finding(struct stacks *stacks, const struct group *group, struct finding *finding)
{
    stacks_fill(stacks, group, finding->stack);
    finding->no_script = g_strdup(group_excuse(group));
    const struct site_frame *first = owner_first_frame(group->site);
    for (int i = 0; first && &group->site->frames[i] < first; i++)
        if (!owner_is_runtime(&group->site->frames[i]))
            add_by_name(stacks, &group->site->frames[i], finding->inner);
}

GPtrArray *stacks_own(struct stacks *stacks, const struct group *group)
{
    GPtrArray *stack = stack_create();
    fill((struct filling){stacks, stack, .is_own_only = true}, group);
    if (stack->len == 0) {
        for (const struct site_frame *at = owner_first_frame(group->site);
             at && at < end_of_frames(group->site) && stack->len < NAMING_FRAMES; at++)
            add_by_name(stacks, at, stack);
        add_script_frames(&(struct filling){.stacks = stacks, .stack = stack}, group_script(group));
    }
    return stack;
}

guint stack_first_telling(const GPtrArray *stack)
{
    for (guint i = 0; i < stack->len; i++)
        if (!((const struct frame *)stack->pdata[i])->module)
            return i;
    return 0;
}

char *stack_callers(const GPtrArray *stack)
{
    GString *text = g_string_new("");
    const char *previous = NULL;
    for (guint i = stack_first_telling(stack), named = 0;
         i < stack->len && named < STACK_NAMED_CALLERS; i++) {
        const char *name = ((const struct frame *)stack->pdata[i])->function;
        if (name && g_strcmp0(name, previous) != 0)
            g_string_append_printf(text, "%s%s", named++ ? " < " : "", previous = name);
    }
    return g_string_free(text, text->len == 0);
}

char *stack_place(const GPtrArray *stack)
{
    if (stack->len == 0)
        return NULL;
    const struct frame *frame = stack_blamed_frame(stack);
    if (!frame)
        frame = stack->pdata[0];
    if (!frame->file)
        return frame->function ? g_strdup(frame->function)
                               : g_strdup_printf("%s+0x%" PRIx64, frame->module, frame->offset);
    g_autofree char *file = g_path_get_basename(frame->file);
    return g_strdup_printf("%s:%d", file, frame->line);
}

char *stacks_place(struct stacks *stacks, const struct group *group)
{
    g_autoptr(GPtrArray) stack = stacks_own(stacks, group);
    return stack->len ? stack_place(stack) : g_strdup("unknown place");
}

char *stacks_function(struct stacks *stacks, const struct group *group)
{
    const struct site_frame *frame = owner_first_frame(group->site);
    const struct site *script = group_script(group);
    /* A page has no native frames. */
    for (int i = 0; !frame && script && i < script->count; i++)
        if (script->frames[i].owner == OWNER_USER && script->frames[i].function)
            return g_strdup(script->frames[i].function);
    char *function = frame ? symbols_function(stacks->symbols, frame) : NULL;
    return function ? function
                    : g_filename_display_basename(frame && frame->file ? frame->file : "unknown");
}

GPtrArray *stacks_functions(struct stacks *stacks, const struct group *group)
{
    g_autoptr(GPtrArray) stack = stacks_own(stacks, group);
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
    const struct site *script = group_script(group);
    for (int i = 0; script && i < script->count; i++) {
        const struct site_frame *frame = &script->frames[i];
        if (matches_frame(pattern, frame->function, frame->file, (int)frame->position))
            return true;
    }
    const struct site *site = group->site;
    for (int i = 0; site && &site->frames[i] < end_of_frames(site); i++)
        FOR_EACH (struct frame, frame, symbols_resolve(stacks->symbols, &site->frames[i]))
            if (matches_frame(pattern, frame->function, frame->file, frame->line) ||
                matches(pattern, frame->module))
                return true;
    return false;
}
