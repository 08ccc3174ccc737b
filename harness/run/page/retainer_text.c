/* retainer_text.c: see retainer_text.h. */
#include "run/page/retainer_text.h"

#include "model/each.h"

#include <string.h>

enum { SHOWN_ACCESSES = 3, SHOWN_LINKS = 4, MAX_NAME_CHARACTERS = 48 };

struct wording {
    const struct snapshot *snapshot;
    const struct step *steps;
    struct scripts *scripts;
    const char *session;
};

static struct node node_at(const struct wording *wording, guint step)
{
    return snapshot_node(wording->snapshot, wording->steps[step].node);
}

static struct edge edge_at(const struct wording *wording, guint step)
{
    return snapshot_edge(wording->snapshot, wording->steps[step].edge);
}

static char *read_name(const struct wording *wording, uint32_t name)
{
    g_autofree char *text = snapshot_name(wording->snapshot, name);
    return g_utf8_substring(text, 0, MIN(g_utf8_strlen(text, -1), MAX_NAME_CHARACTERS));
}

static bool node_is(const struct wording *wording, guint step, const char *pattern)
{
    g_autofree char *name = snapshot_name(wording->snapshot, node_at(wording, step).name);
    return g_regex_match_simple(pattern, name, 0, 0);
}

static bool is_global(const struct wording *wording, guint step)
{
    return node_at(wording, step).type == NODE_OBJECT &&
           node_is(wording, step, "^(Window|\\w*WorkerGlobalScope)\\b");
}

static bool locate(const struct wording *wording, uint32_t node, struct function_place *place)
{
    place->session = wording->session;
    return snapshot_locate(wording->snapshot, node, &place->script_id, &place->spot);
}

static bool leads_to(const struct snapshot *snapshot, struct node node, uint32_t other)
{
    for (uint32_t edge = node.first_edge; edge < node.end_edge; edge++)
        if (snapshot_edge(snapshot, edge).to == other)
            return true;
    return false;
}

/* A scope has no place of its own, but the functions that see it have. */
static bool locate_scope(const struct wording *wording, guint step, struct function_place *place)
{
    const struct snapshot *snapshot = wording->snapshot;
    uint32_t scope = wording->steps[step].node;
    while (step > 0 && node_is(wording, step, "^system / (Context|ScopeInfo)"))
        step--;
    if (node_at(wording, step).type != NODE_OTHER &&
        locate(wording, wording->steps[step].node, place))
        return true;
    for (uint32_t index = 0; index < snapshot_count_nodes(snapshot); index++) {
        struct node node = snapshot_node(snapshot, index);
        if (node.type == NODE_CLOSURE && leads_to(snapshot, node, scope))
            return locate(wording, index, place);
    }
    return false;
}

static char *name_variable(const struct wording *wording, guint step, const struct site **declared)
{
    g_autofree char *name = read_name(wording, edge_at(wording, step).name);
    struct function_place place;
    return step > 0 && locate_scope(wording, step - 1, &place)
               ? scripts_name(wording->scripts, place, name, true, declared)
               : g_steal_pointer(&name);
}

/* A class or a function. NULL for what is plain, or the engine's own. */
static char *name_node(const struct wording *wording, guint step, const struct site **declared)
{
    struct node node = node_at(wording, step);
    g_autofree char *name = read_name(wording, node.name);
    if (node.type == NODE_OTHER || node.type == NODE_SYNTHETIC ||
        node_is(wording, step, "^(Object|Array|InternalNode|V8\\w+)$|^system |^[({]|::"))
        return NULL;
    name[strcspn(name, "/")] = '\0';
    g_strchomp(name);
    struct function_place place;
    bool is_located = locate(wording, wording->steps[step].node, &place);
    bool is_generator = is_located && g_str_has_suffix(name, "Generator");
    g_autofree char *original =
        is_located ? scripts_name(wording->scripts, place, name, false, declared) : g_strdup(name);
    return is_generator ? g_strdup("(a suspended function)")
           : node.type == NODE_CLOSURE
               ? g_strconcat(*original ? original : "(anonymous)", "()", NULL)
               : g_steal_pointer(&original);
}

/* ".name" or "[4]". NULL for an edge that no script could write. */
static char *name_access(const struct wording *wording, guint step)
{
    struct edge edge = edge_at(wording, step);
    if (step == 0 || node_at(wording, step - 1).type == NODE_SYNTHETIC)
        return NULL;
    if (edge.type == EDGE_ELEMENT && node_at(wording, step - 1).type == NODE_OBJECT)
        return g_strdup_printf("[%u]", edge.name);
    g_autofree char *name = edge.type == EDGE_PROPERTY ? read_name(wording, edge.name) : NULL;
    if (!name)
        return NULL;
    return g_regex_match_simple("^[A-Za-z_$#][\\w$]*$", name, 0, 0)
               ? g_strconcat(".", name, NULL)
               : g_strdup_printf("[\"%s\"]", name);
}

/* A list that is linked, or a tree, says the same many times over. */
static void add_part(GPtrArray *parts, char *part)
{
    if (part && parts->len > 0 && *part != '[' && g_str_equal(part, parts->pdata[parts->len - 1]))
        g_free(part);
    else if (part)
        g_ptr_array_add(parts, part);
}

/* What a container is reached from. */
struct start {
    char *name;
    guint accesses; /* How many lead from it to the container. */
};

static void append_start(GString *path, struct start start, const GPtrArray *accesses)
{
    g_string_append(path, start.name ? start.name : "");
    for (guint i = start.accesses; i-- > 0;)
        if (i <= SHOWN_ACCESSES)
            g_string_append(path, i < SHOWN_ACCESSES ? accesses->pdata[i] : "..");
}

/* Goes outwards from the container to a variable. If that is far, the nearest class says more.
 * Whichever of the two comes first tells whose the container is. */
static void append_container(const struct wording *wording, guint container, GString *path,
                             struct retainer_text *text)
{
    g_autoptr(GPtrArray) accesses = g_ptr_array_new_with_free_func(g_free);
    struct start variable = {0}, class = {0};
    bool is_decided = false, goes_on = true;
    for (guint step = container + 1; goes_on && !variable.name && step-- > 0;) {
        struct function_place place;
        if (is_global(wording, step)) {
            variable.name = g_strdup(node_is(wording, step, "^Window") ? "window" : "self");
            text->is_own = !is_decided && accesses->len > 0;
            break;
        }
        if (!class.name && (accesses->len > 0 || !node_is(wording, step, "^(Map|Set)$")))
            class = (struct start){name_node(wording, step, &text->declared), accesses->len};
        is_decided |= locate(wording, wording->steps[step].node, &place);
        char *access = name_access(wording, step);
        if (edge_at(wording, step).type == EDGE_VARIABLE)
            variable.name = name_variable(wording, step, is_decided ? NULL : &text->declared);
        goes_on = access || !class.name;
        add_part(accesses, access);
    }
    variable.accesses = accesses->len;
    bool is_near =
        variable.name && variable.accesses <= SHOWN_ACCESSES && !g_str_equal(variable.name, "this");
    append_start(path, is_near || !class.name ? variable : class, accesses);
    text->is_own |= text->declared != NULL;
    g_free(variable.name);
    g_free(class.name);
}

static void append_contents(const struct wording *wording, guint first, guint last, GString *path)
{
    g_autofree char *access = name_access(wording, first);
    g_string_append(path, access ? access : "");
    g_autoptr(GPtrArray) links = g_ptr_array_new_with_free_func(g_free);
    for (guint step = first; step < last; step++)
        add_part(links, name_node(wording, step, NULL));
    for (guint i = 0; i < links->len; i++) {
        bool is_shown = i + 1 < SHOWN_LINKS || i + 1 == links->len;
        if (is_shown || i + 1 == SHOWN_LINKS)
            g_string_append_printf(path, "%s%s", path->len ? " > " : "",
                                   is_shown ? (const char *)links->pdata[i] : "...");
    }
}

struct retainer_text retainer_describe(const struct snapshot *snapshot,
                                       const struct retainer *retainer, struct scripts *scripts,
                                       const char *session, const char *noun)
{
    struct wording wording = {snapshot, (const void *)retainer->steps->data, scripts, session};
    struct retainer_text text = {.distance = retainer->steps->len - retainer->container};
    g_autoptr(GString) path = g_string_new("");
    append_container(&wording, retainer->container, path, &text);
    append_contents(&wording, retainer->container + 1, retainer->steps->len - 1, path);
    if (path->len > 0) {
        g_string_append_printf(path, " > %s", noun);
        text.path = recording_intern_text(scripts->recording, path->str);
    }
    return text;
}
