/* select.c: the choices that keep all reports in agreement. */
#include "report/select.h"

#include "model/each.h"
#include "model/screen.h"

guint select_count(const GPtrArray *results, enum verdict verdict)
{
    guint count = 0;
    FOR_EACH (struct result, result, results)
        count += result->verdict == verdict;
    return count;
}

GPtrArray *select_failures_first(const GPtrArray *results)
{
    static const enum verdict order[] = {VERDICT_LEAK, VERDICT_REGRESSION, VERDICT_ERROR,
                                         VERDICT_PASS};
    GPtrArray *sorted = g_ptr_array_sized_new(results->len);
    for (size_t i = 0; i < G_N_ELEMENTS(order); i++)
        FOR_EACH (struct result, result, results)
            if (result->verdict == order[i])
                g_ptr_array_add(sorted, result);
    return sorted;
}

bool select_is_failing(const struct metric_result *metric)
{
    return metric_is_judged(metric) && metric->verdict != VERDICT_PASS;
}

bool select_is_flat(const struct metric_result *metric)
{
    return metric_is_judged(metric) && metric->verdict == VERDICT_PASS && metric->per_cycle <= 0;
}

bool select_is_total(const struct metric_result *metric)
{
    return metric->info->flags & METRIC_HEADLINE;
}

bool select_is_used(const struct metric_result *metric)
{
    if (metric->unmeasured)
        return false;
    return metric->peak != 0 || (metric->has_baseline && metric->baseline.peak != 0) ||
           metric->info->source == SOURCE_GAUGE;
}

static int larger_first(const void *first, const void *second)
{
    const struct finding *a = *(struct finding *const *)first,
                         *b = *(struct finding *const *)second;
    return (a->bytes_change < b->bytes_change) - (a->bytes_change > b->bytes_change);
}

GPtrArray *select_tolerated_remains(const struct result *result, guint most)
{
    GPtrArray *findings = g_ptr_array_new();
    FOR_EACH (struct screen, screen, result->screens)
        FOR_EACH (struct finding, finding, screen->retained)
            if (finding->verdict == VERDICT_PASS)
                g_ptr_array_add(findings, finding);
    g_ptr_array_sort(findings, larger_first);
    g_ptr_array_set_size(findings, (int)MIN(findings->len, most));
    return findings;
}

GPtrArray *select_own_frames(const GPtrArray *stack)
{
    GPtrArray *own = g_ptr_array_new();
    FOR_EACH (struct frame, frame, stack)
        if (!frame->library)
            g_ptr_array_add(own, frame);
    if (own->len == 0)
        g_ptr_array_extend(own, (GPtrArray *)stack, NULL, NULL);
    return own;
}

guint select_native_depth(const GPtrArray *stack)
{
    guint depth = 0;
    while (depth < stack->len && ((const struct frame *)stack->pdata[depth])->module)
        depth++;
    return depth;
}

static bool is_same_place(const GPtrArray *one, const GPtrArray *other)
{
    const struct frame *a = stack_blamed_frame(one);
    const struct frame *b = stack_blamed_frame(other);
    return a && b && a->line == b->line && g_str_equal(a->file, b->file);
}

static bool has_script_frames(const GPtrArray *stack)
{
    return select_native_depth(stack) < stack->len;
}

bool select_creation_matters(const struct holder *holder)
{
    return holder->per_cycle > 0 || has_script_frames(holder->stack) ||
           !has_script_frames(holder->retained_at);
}

bool select_retain_matters(const struct holder *holder)
{
    return !is_same_place(holder->stack, holder->retained_at);
}

const GPtrArray *select_blamed_stack(const struct finding *finding)
{
    if (stack_blamed_frame(finding->hint_at))
        return finding->hint_at;
    if (finding->held_by->len == 0)
        return finding->stack;
    /* A holder that piles up should have been freed; a long-lived one should have let go. */
    const struct holder *holder = finding->held_by->pdata[0];
    const GPtrArray *stack = holder->stack;
    if (holder->per_cycle <= 0 && select_retain_matters(holder))
        stack = holder->retained_at;
    return stack_blamed_frame(stack) ? stack : finding->stack;
}

const struct frame *select_blamed_frame(const struct finding *finding)
{
    return stack_blamed_frame(select_blamed_stack(finding));
}
