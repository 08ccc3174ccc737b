/* ignored.c: see ignored.h. */
#include "explain/ignored.h"

#include "explain/naming.h"
#include "model/each.h"
#include "model/units.h"

enum { MAX_LISTED = 20 };

/* Thousands of heap sites allocate once at start-up, and are not worth resolving. */
static bool is_candidate(const struct recording *recording, const struct group *group)
{
    if (group->ignored || !kind_metric(group->kind))
        return false;
    int last_change = group_as_of(group, recording->usable_cycles - 1).cycle;
    return group->kind == KIND_HEAP ? last_change > 0 : group->changes->len > 0;
}

static void list_group(struct recording *recording, const struct group *group,
                       struct stacks *stacks)
{
    struct group_change end = group_as_of(group, recording->usable_cycles - 1);
    g_autofree char *what = naming_group(group);
    g_autofree char *label = group->label ? g_strdup_printf(" \"%s\"", group->label) : g_strdup("");
    g_autofree char *place = stacks_place(stacks, group);
    g_autofree char *bytes = units_format_bytes((double)end.bytes);
    g_ptr_array_add(recording->result->ignored,
                    g_strdup_printf("%" G_GINT64_FORMAT " x %s%s (%s)%s%s by the end", end.count,
                                    what, label, place, end.bytes ? ", " : "",
                                    end.bytes ? bytes : ""));
}

void ignored_mark(struct recording *recording, const struct workload *workload,
                  struct stacks *stacks)
{
    g_autoptr(GPtrArray) ignored = g_ptr_array_new();
    FOR_EACH (char, text, workload->ignore) {
        g_autoptr(GRegex) pattern = g_regex_new(text, 0, 0, NULL);
        guint before = ignored->len;
        FOR_EACH (struct group, group, recording->groups) {
            if (is_candidate(recording, group) &&
                ((group->label && g_regex_match(pattern, group->label, 0, NULL)) ||
                 stacks_match(stacks, group, pattern))) {
                group->ignored = true;
                g_ptr_array_add(ignored, group);
            }
        }
        if (ignored->len == before)
            result_add_notice(recording->result,
                              "--ignore \"%s\" matched nothing that outlives a cycle.", text);
    }

    leaks_sort_by_gain(recording, ignored);
    for (guint i = 0; i < MIN(ignored->len, MAX_LISTED); i++)
        list_group(recording, ignored->pdata[i], stacks);
    if (ignored->len > MAX_LISTED)
        g_ptr_array_add(recording->result->ignored,
                        g_strdup_printf("and %u more groups", ignored->len - MAX_LISTED));
}
