/* accepted.c: see accepted.h. */
#include "judge/accepted.h"

#include "model/each.h"
#include "naming/objects.h"

#include <math.h>

static guint shared_length(const GPtrArray *one, const GPtrArray *other)
{
    guint length = 0;
    while (length < MIN(one->len, other->len) &&
           g_str_equal(one->pdata[length], other->pdata[length]))
        length++;
    return length;
}

/* A heap block that has only its direct caller says nothing against a longer stack. */
static void name_functions(struct leak_cause *cause, const struct leak *leak, struct stacks *stacks)
{
    bool named = false;
    FOR_EACH (struct group, group, leak->groups) {
        if (leak->groups->len > 1 && group->caller && group->site == group->caller)
            continue;
        g_autoptr(GPtrArray) functions = stacks_functions(stacks, group);
        if (named)
            g_ptr_array_set_size(cause->functions, (int)shared_length(cause->functions, functions));
        else
            g_ptr_array_extend_and_steal(cause->functions, g_steal_pointer(&functions));
        named = true;
    }
}

static struct leak_cause *add_cause(GPtrArray *causes, const struct leak *leak,
                                    struct stacks *stacks)
{
    struct leak_cause *cause = leak_causes_add(causes, NULL);
    const struct growth *growth = leak->count.rate > 0 ? &leak->count : &leak->bytes;
    cause->kind = g_strdup(kind_infos[leak->kind].noun);
    name_functions(cause, leak, stacks);
    /* A block's size and a file's path change from build to build, and from machine to machine. */
    if (kind_infos[leak->kind].family != FAMILY_PROCESS) {
        bool has_one_size = leak->count.rate > 0 && !naming_sizes_vary(leak->groups);
        cause->what = has_one_size ? naming_group(leak->groups->pdata[0]) : NULL;
        cause->label = g_strdup(naming_label(leak->groups));
    }
    cause->count = (struct cause_rate){leak->count.rate, leak->count.scatter};
    cause->bytes = (struct cause_rate){leak->bytes.rate, leak->bytes.scatter};
    cause->cycles = growth->measured;
    cause->regular = growth->regular && (leak->bytes.regular || leak->bytes.rate == 0);
    return cause;
}

static bool agrees(const char *one, const char *other)
{
    return !one || !other || g_str_equal(one, other);
}

static bool may_be_same(const struct leak_cause *a, const struct leak_cause *b)
{
    return g_str_equal(a->kind, b->kind) && agrees(a->what, b->what) &&
           agrees(a->label, b->label) &&
           shared_length(a->functions, b->functions) == MIN(a->functions->len, b->functions->len);
}

/* How far a rate may lie from the stored one. The run's own scatter never excuses it. */
static double slack(const struct leak_cause *stored, struct cause_rate rate, double share,
                    const struct leak_cause *now)
{
    const double standard_errors = 3.5;
    /* The same fraction can differ in its last bit when summed another way. */
    double least = rate.per_cycle * (share + 1e-9), cycles = MAX(now->cycles, 1);
    if (stored->regular && now->regular)
        return least;
    return least + 2 * rate.per_cycle / cycles +
           standard_errors * rate.scatter * sqrt(1 / cycles + 1.0 / MAX(stored->cycles, 1));
}

static double share_of_bytes(const struct leak_cause *cause)
{
    enum kind kind;
    return kind_from_noun(cause->kind, &kind)
               ? metric_infos[kind_infos[kind].bytes_metric].terms->growth_share
               : 0;
}

bool accepted_is_unchanged(const struct leak_cause *stored, const struct leak_cause *now)
{
    return may_be_same(stored, now) &&
           fabs(now->count.per_cycle - stored->count.per_cycle) <=
               slack(stored, stored->count, 0, now) &&
           fabs(now->bytes.per_cycle - stored->bytes.per_cycle) <=
               slack(stored, stored->bytes, share_of_bytes(stored), now);
}

/* Moves what is left of `limit` from `used` to `accepted`, up to the leak's whole rate. */
static void draw(double limit, double *used, double rate, double *accepted)
{
    double drawn = MIN(rate, *accepted + MAX(limit - *used, 0));
    *used += drawn - *accepted;
    *accepted = drawn;
}

double accepted_apply(const struct leaks *leaks, const struct baseline *baseline,
                      struct stacks *stacks)
{
    guint count = baseline ? baseline->accepted->len : 0;
    if (count == 0)
        return 0;
    double *counts = g_new0(double, count), *bytes = g_new0(double, count);
    g_autoptr(GPtrArray) causes = leak_causes_create();
    FOR_EACH (struct leak, leak, leaks->list) {
        const struct leak_cause *now = add_cause(causes, leak, stacks);
        for (guint i = 0; i < count; i++) {
            const struct leak_cause *stored = baseline->accepted->pdata[i];
            if (!may_be_same(stored, now))
                continue;
            draw(stored->count.per_cycle + slack(stored, stored->count, 0, now), &counts[i],
                 leak->count.rate, &leak->accepted_count);
            draw(stored->bytes.per_cycle +
                     slack(stored, stored->bytes, share_of_bytes(stored), now),
                 &bytes[i], leak->bytes.rate, &leak->accepted_bytes);
        }
    }
    double gone = 0;
    for (guint i = 0; i < count; i++)
        gone += bytes[i] == 0
                    ? ((const struct leak_cause *)baseline->accepted->pdata[i])->bytes.per_cycle
                    : 0;
    g_free(counts);
    g_free(bytes);
    return gone;
}

bool accepted_by_cause(const struct baseline *baseline, enum metric_id metric)
{
    enum kind kind;
    FOR_EACH (struct leak_cause, cause, baseline->accepted)
        if (kind_from_noun(cause->kind, &kind) && kind_feeds(kind, metric))
            return true;
    return false;
}

static bool is_behind_a_verdict(const struct leak *leak, const struct result *result)
{
    FOR_EACH (struct metric_result, metric, result->metrics)
        if ((metric->verdict == VERDICT_LEAK || metric->accepted) &&
            leak_rate(leak, metric_id(metric->name)) > 0)
            return true;
    return false;
}

static void add_rate(struct cause_rate *sum, struct cause_rate rate)
{
    *sum = (struct cause_rate){sum->per_cycle + rate.per_cycle, hypot(sum->scatter, rate.scatter)};
}

/* The leaks of one function's sizes, labels and lines are one cause, however a run divides them. */
static void merge(struct leak_cause *sum, const struct leak_cause *cause)
{
    if (g_strcmp0(sum->what, cause->what) != 0)
        g_clear_pointer(&sum->what, g_free);
    if (g_strcmp0(sum->label, cause->label) != 0)
        g_clear_pointer(&sum->label, g_free);
    add_rate(&sum->count, cause->count);
    add_rate(&sum->bytes, cause->bytes);
    sum->cycles = MIN(sum->cycles, cause->cycles);
    sum->regular &= cause->regular;
}

void accepted_list_causes(struct result *result, const struct leaks *leaks, struct stacks *stacks)
{
    g_autoptr(GHashTable) by_functions =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    FOR_EACH (struct leak, leak, leaks->list) {
        if (!is_behind_a_verdict(leak, result))
            continue;
        struct leak_cause *cause = add_cause(result->causes, leak, stacks);
        if (kind_infos[leak->kind].family == FAMILY_PROCESS)
            cause->environment = g_strdup(result->environment);
        g_autoptr(GString) key = g_string_new(cause->kind);
        FOR_EACH (char, function, cause->functions)
            g_string_append_printf(key, "\n%s", function);
        struct leak_cause *known = g_hash_table_lookup(by_functions, key->str);
        if (known) {
            merge(known, cause);
            g_ptr_array_remove_index(result->causes, result->causes->len - 1);
        } else {
            g_hash_table_insert(by_functions, g_strdup(key->str), cause);
        }
    }
}
