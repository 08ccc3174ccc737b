/* screens.c: see screens.h. */
#include "explain/screens.h"

#include "explain/findings.h"
#include "model/each.h"
#include "model/screen.h"

enum {
    MAX_PER_SCREEN = 10,
    /* Each screen has its largest. Beyond that, a run has no more than this many. */
    MAX_FURTHER = 200,
    MAX_FAILING = 50,
    NAMED_SCREENS = 3,
};

static void add_finding(GPtrArray *findings, const struct cause *cause, const struct screen *screen,
                        const struct recording *recording, struct stacks *stacks)
{
    struct finding *finding = findings_add_cause(findings, cause, recording, stacks);
    finding->verdict =
        screen->is_over_budget || screen->leaves_more ? VERDICT_REGRESSION : VERDICT_PASS;
    finding->screen = g_strdup(screen->name);
    finding->count_change = (int64_t)cause->main->leak->count.rate;
    finding->bytes_change = (int64_t)cause->bytes_per_cycle;
}

static bool has_gpu_objects(const struct cause *cause)
{
    FOR_EACH (struct suspect, suspect, cause->suspects)
        if (kind_is_gpu(suspect->leak->kind))
            return true;
    return false;
}

void screens_explain(struct result *result, const struct recording *recording,
                     const GPtrArray *retained, bool is_brief, struct stacks *stacks,
                     GHashTable *blamed)
{
    if (retained->len == 0)
        return;
    g_autoptr(GHashTable) screens = screens_by_name(result->screens);
    struct causes causes;
    causes_init(&causes, recording, retained);
    guint added = 0, further = 0;
    FOR_EACH (struct cause, cause, causes.list) {
        struct screen *screen = g_hash_table_lookup(screens, cause->main->leak->screen->name);
        if (!has_gpu_objects(cause))
            continue;
        if ((screen->is_over_budget || screen->leaves_more) &&
            result->findings->len < MAX_FAILING) {
            add_finding(result->findings, cause, screen, recording, stacks);
            FOR_EACH (struct suspect, suspect, cause->suspects)
                g_hash_table_add(blamed, (void *)suspect_group(suspect));
        }
        bool has_room = screen->retained->len == 0 ||
                        (screen->retained->len < MAX_PER_SCREEN && further++ < MAX_FURTHER);
        if (has_room && (!is_brief || added++ < SCREEN_SHOWN_FINDINGS))
            add_finding(screen->retained, cause, screen, recording, stacks);
    }
    causes_finish(&causes);
}

static void list_name(GPtrArray *names, const char *name)
{
    if (name && !g_str_equal(name, SCREEN_OF_DRIVE) && names->len <= NAMED_SCREENS &&
        !g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
        g_ptr_array_add(names, (char *)name);
}

/* Blocks and descriptors know only the cycle of their birth. */
static void list_by_cycles(GPtrArray *names, const struct result *result, const GPtrArray *groups)
{
    int64_t *counts = g_new0(int64_t, result->cycles), *bytes = g_new0(int64_t, result->cycles);
    FOR_EACH (struct group, group, groups)
        group_accumulate(group, result->cycles, counts, bytes);
    FOR_EACH (struct screen, screen, result->screens) {
        guint rises = 0;
        for (guint i = 0; i < screen->cycles->len; i++) {
            int64_t cycle = g_array_index(screen->cycles, int64_t, i);
            rises += cycle > 0 && cycle < result->cycles &&
                     (counts[cycle] > counts[cycle - 1] || bytes[cycle] > bytes[cycle - 1]);
        }
        if (rises > 0 && rises * 4 >= screen->cycles->len)
            list_name(names, screen->name);
    }
    g_free(counts);
    g_free(bytes);
}

char *screens_behind(const struct result *result, const GPtrArray *groups)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    FOR_EACH (struct group, group, groups)
        list_name(names, group->screen);
    if (result->screens->len > 0 &&
        kind_infos[((const struct group *)groups->pdata[0])->kind].family == FAMILY_PROCESS)
        list_by_cycles(names, result, groups);
    if (names->len > NAMED_SCREENS)
        names->pdata[NAMED_SCREENS] = "and others";
    g_ptr_array_add(names, NULL);
    return names->len > 1 ? g_strjoinv(", ", (char **)names->pdata) : NULL;
}
