/* findings.c: see findings.h. */
#include "explain/findings.h"

#include "explain/clues.h"
#include "explain/hints.h"
#include "explain/picture.h"
#include "explain/remainder.h"
#include "explain/screens.h"
#include "model/each.h"
#include "model/units.h"
#include "naming/objects.h"

enum {
    MAX_FINDINGS = 50,
    MAX_TOLERATED = 3,
    MAX_ALSO = 4,
    /* Below this, heap that grows beside leaking objects is taken to be their wrappers. */
    WRAPPER_BYTES = 32 << 10,
    /* A heap site that adds less than this share of the heap's growth is not worth a finding. */
    MINOR_SHARE = 100,
};

static char *name_leak(const struct leak *leak)
{
    const struct kind_info *info = &kind_infos[leak->kind];
    if (info->family == FAMILY_PROCESS && leak->count.rate > 0 && leak->bytes.rate > 0) {
        g_autofree char *size = units_format_bytes(leak->bytes.rate / leak->count.rate);
        return g_strdup_printf("%s %s", size, info->noun);
    }
    return naming_sizes_vary(leak->groups) ? g_strdup_printf("%s of various sizes", info->plural)
                                           : naming_group(leak->groups->pdata[0]);
}

static void add_holders(struct finding *finding, const struct cause *cause, struct stacks *stacks)
{
    for (guint i = cause->chain->len; i-- > 0;) {
        const struct link *link = &g_array_index(cause->chain, struct link, i);
        struct holder *holder = finding_add_holder(finding);
        if (link->hold)
            stacks_fill(stacks, link->hold, holder->retained_at);
        if (!link->holder) {
            holder->kind = g_strdup("a retain by hand");
            continue;
        }
        holder->kind = naming_group(link->holder);
        holder->label = g_strdup(link->holder->label);
        holder->state =
            g_strdup(link->holder->flags & GROUP_DELETED ? "deleted" : link->holder->state);
        holder->per_cycle = link->suspect ? link->suspect->leak->count.rate : 0;
        stacks_fill(stacks, link->holder, holder->stack);
    }
}

/* Those of the main leak or, where GL itself holds that, of the next that has any. */
static void add_retainers(struct finding *finding, const struct cause *cause,
                          const struct recording *recording, struct stacks *stacks)
{
    const struct suspect *held = cause->main;
    if (suspect_group(held)->flags & GROUP_DELETED && cause->chain->len > 0)
        held = g_array_index(cause->chain, struct link, cause->chain->len - 1).suspect;
    FOR_EACH (struct group, retainer, recording->groups) {
        if (!held || retainer->kind != KIND_RETAINER || !retainer->name ||
            retainer->held != suspect_group(held))
            continue;
        struct holder *holder = finding_add_holder(finding);
        holder->kind = g_strdup(retainer->name);
        holder->is_path = true;
        stacks_fill(stacks, retainer, holder->retained_at);
    }
}

static bool is_in_chain(const struct cause *cause, const struct suspect *suspect)
{
    for (guint i = 0; i < cause->chain->len; i++)
        if (g_array_index(cause->chain, struct link, i).suspect == suspect)
            return true;
    return suspect == cause->main;
}

static void add_companions(struct finding *finding, const struct cause *cause)
{
    /* Objects of one name are summed over their sites. */
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    double rates[MAX_ALSO] = {0}, others = 0, heap = 0, swelling = 0;
    const char *period = finding->left_behind ? "" : " per cycle";
    FOR_EACH (struct suspect, suspect, cause->suspects) {
        if (is_in_chain(cause, suspect))
            continue;
        if (suspect->leak->kind == KIND_HEAP) {
            heap += suspect->leak->bytes.rate;
            continue;
        }
        if (suspect->leak->count.rate <= 0) {
            swelling += suspect->leak->bytes.rate;
            continue;
        }
        g_autofree char *name = name_leak(suspect->leak);
        guint index = names->len;
        if (!g_ptr_array_find_with_equal_func(names, name, g_str_equal, &index) && index < MAX_ALSO)
            g_ptr_array_add(names, g_steal_pointer(&name));
        *(index < MAX_ALSO ? &rates[index] : &others) += suspect->leak->count.rate;
    }
    for (guint i = 0; i < names->len + (others > 0); i++) {
        g_autofree char *rate = units_format_number(i < names->len ? rates[i] : others);
        g_ptr_array_add(finding->also,
                        i < names->len
                            ? g_strdup_printf("%s x %s%s", rate, (char *)names->pdata[i], period)
                            : g_strdup_printf("%s other objects%s", rate, period));
    }
    g_autofree char *bytes = units_format_bytes(heap), *growth = units_format_bytes(swelling);
    if (swelling > 0)
        g_ptr_array_add(finding->also,
                        g_strdup_printf("%s per cycle in objects that keep growing", growth));
    if (heap > 0)
        g_ptr_array_add(finding->also,
                        cause->main->leak->kind == KIND_HEAP
                            ? g_strdup_printf("blocks of other sizes, which are %s of that", bytes)
                            : g_strdup_printf("%s of heap per cycle", bytes));
}

static bool same_own_frame(const struct group *one, const struct group *other)
{
    const struct site_frame *a = owner_first_frame(one->site), *b = owner_first_frame(other->site);
    return a && b && a->file == b->file && a->position == b->position &&
           one->script == other->script;
}

/* The first cycles often reach the same line by another way, and so lie in groups of their own. */
static struct growth whole_story(const struct recording *recording, const struct leak *leak)
{
    if (leak->count.rate == 0)
        return leak->bytes;
    const struct group *first = leak->groups->pdata[0];
    g_autoptr(GPtrArray) kin = g_ptr_array_new();
    FOR_EACH (struct group, group, recording->groups)
        if (group->kind == first->kind && group->width == first->width &&
            group->height == first->height && group->label == first->label &&
            group->name == first->name && same_own_frame(group, first))
            g_ptr_array_add(kin, group);
    struct growth growth = leak_measure(recording, kin, 0).count;
    return growth.rate == leak->count.rate && growth.since < leak->count.since ? growth
                                                                               : leak->count;
}

struct finding *findings_add_cause(GPtrArray *findings, const struct cause *cause,
                                   const struct recording *recording, struct stacks *stacks)
{
    const struct leak *leak = cause->main->leak;
    struct finding *finding = findings_append(findings);
    finding->left_behind = leak->screen;
    finding->metric = g_strdup(metric_infos[kind_metric(leak->kind)].name);
    finding->what = name_leak(leak);
    finding->label = g_strdup(naming_label(leak->groups));
    stacks_fill_finding(stacks, suspect_group(cause->main), finding);
    add_holders(finding, cause, stacks);
    add_retainers(finding, cause, recording, stacks);
    add_companions(finding, cause);
    finding->hint = hint_for(cause, recording, stacks, finding->hint_at);
    finding->picture = picture_of_group(recording, suspect_group(cause->main));
    return finding;
}

static void add_finding(struct result *result, const struct recording *recording,
                        const struct cause *cause, struct stacks *stacks)
{
    const struct leak *leak = cause->main->leak;
    struct finding *finding = findings_add_cause(result->findings, cause, recording, stacks);
    finding->verdict = result->verdict;
    finding->screen = screens_behind(result, leak->groups);
    finding->per_cycle = leak->count.rate;
    finding->bytes_per_cycle = cause->bytes_per_cycle;
    struct growth growth = whole_story(recording, leak);
    finding->since_cycle = growth.since;
    finding->decided_by = growth_describe(&growth);
}

/* Whether heap that grows is likely the host side of objects that leak. Without a function's name,
 * its stack would in any case say less than their sizes and pictures do. */
static bool belongs_to_objects(const struct result *result, const struct causes *causes,
                               const struct cause *heap, struct stacks *stacks)
{
    const struct group *group = suspect_group(heap->main);
    FOR_EACH (struct suspect, suspect, causes->suspects) {
        if (suspect->leak->kind == KIND_HEAP || suspect->leak->kind == group->kind ||
            !leak_fails(suspect->leak, result))
            continue;
        if (heap->bytes_per_cycle < WRAPPER_BYTES || same_own_frame(suspect_group(suspect), group))
            return true;
        const struct site_frame *frame = owner_first_frame(group->site);
        g_autofree char *function = frame ? symbols_function(stacks->symbols, frame) : NULL;
        if (group_excuse(group) || (!function && !group_script(group)))
            return true;
    }
    return false;
}

static bool deserves_finding(const struct result *result, const struct causes *causes,
                             const struct cause *cause, struct stacks *stacks)
{
    /* A pass shows the steady growth that an allowance has let through. */
    const struct leak *leak = cause->main->leak;
    const struct metric_result *metric = result_metric(result, kind_metric(leak->kind));
    if (result->verdict == VERDICT_PASS)
        return result->findings->len < MAX_TOLERATED &&
               (leak->count.steady || leak->bytes.steady) &&
               leak->accepted_count + leak->accepted_bytes == 0 && metric && !metric->accepted;

    bool failed = false;
    FOR_EACH (struct suspect, suspect, cause->suspects)
        failed |= leak_fails(suspect->leak, result);
    bool is_scripts_pool = leak->kind == KIND_MAPPING && group_excuse(suspect_group(cause->main));
    if (!failed || (leak->kind != KIND_HEAP && !is_scripts_pool))
        return failed;
    bool is_minor = cause->bytes_per_cycle * MINOR_SHARE < metric->per_cycle;
    return !(is_minor && result->findings->len > 0) &&
           !belongs_to_objects(result, causes, cause, stacks);
}

void findings_add(struct result *result, const struct recording *recording, const GPtrArray *leaks,
                  struct stacks *stacks)
{
    struct causes causes;
    causes_init(&causes, recording, leaks);
    g_autoptr(GHashTable) shown = g_hash_table_new(NULL, NULL);
    FOR_EACH (struct cause, cause, causes.list) {
        if (result->findings->len == MAX_FINDINGS ||
            !deserves_finding(result, &causes, cause, stacks))
            continue;
        add_finding(result, recording, cause, stacks);
        FOR_EACH (struct suspect, suspect, cause->suspects)
            g_hash_table_add(shown, (void *)suspect->leak);
    }
    causes_finish(&causes);
    clues_add_finding(result, recording, stacks);
    remainder_add_notices(result, leaks, shown);
}
