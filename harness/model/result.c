/* result.c: builds and frees results. */
#include "model/result.h"

#include "model/each.h"
#include "model/screen.h"

static void destroy_metric(void *data)
{
    struct metric_result *metric = data;
    g_free(metric->name);
    g_free(metric->unmeasured);
    g_array_unref(metric->samples);
    g_array_unref(metric->peaks);
    g_array_unref(metric->freed);
    g_free(metric->reason);
    g_free(metric);
}

static void destroy_frame(void *data)
{
    struct frame *frame = data;
    g_free(frame->function);
    g_free(frame->file);
    g_free(frame->module);
    g_free(frame->source);
    g_free(frame);
}

static void destroy_holder(void *data)
{
    struct holder *holder = data;
    g_free(holder->kind);
    g_free(holder->label);
    g_free(holder->state);
    g_ptr_array_unref(holder->stack);
    g_ptr_array_unref(holder->retained_at);
    g_free(holder);
}

static void destroy_finding(void *data)
{
    struct finding *finding = data;
    g_free(finding->metric);
    g_free(finding->what);
    g_free(finding->label);
    g_free(finding->screen);
    g_ptr_array_unref(finding->inner);
    g_ptr_array_unref(finding->stack);
    g_free(finding->no_script);
    g_ptr_array_unref(finding->held_by);
    g_ptr_array_unref(finding->also);
    g_free(finding->hint);
    g_ptr_array_unref(finding->hint_at);
    g_free(finding->change);
    g_free(finding->decided_by);
    g_bytes_unref(finding->picture);
    g_free(finding);
}

GPtrArray *findings_create(void)
{
    return g_ptr_array_new_with_free_func(destroy_finding);
}

struct result *result_create(const char *workload)
{
    struct result *result = g_new0(struct result, 1);
    result->workload = g_utf8_make_valid(workload, -1);
    result->processors = (int)g_get_num_processors();
    result->metrics = g_ptr_array_new_with_free_func(destroy_metric);
    result->findings = findings_create();
    result->screens = screens_create();
    result->groups = group_summaries_create();
    result->inventory = group_summaries_create();
    result->changes = g_ptr_array_new_with_free_func(g_free);
    result->causes = leak_causes_create();
    result->ignored = g_ptr_array_new_with_free_func(g_free);
    result->notices = g_ptr_array_new_with_free_func(g_free);
    result->collections = g_array_new(FALSE, FALSE, sizeof(int64_t));
    result->timeline = g_array_new(FALSE, FALSE, sizeof(struct timeline_point));
    return result;
}

static void *copy_string(const void *text, void *unused G_GNUC_UNUSED)
{
    return g_strdup(text);
}

static void *copy_metric(const void *original, void *unused G_GNUC_UNUSED)
{
    struct metric_result *metric = g_memdup2(original, sizeof(*metric));
    metric->name = g_strdup(metric->name);
    metric->unmeasured = g_strdup(metric->unmeasured);
    metric->samples = g_array_copy(metric->samples);
    metric->peaks = g_array_copy(metric->peaks);
    metric->freed = g_array_copy(metric->freed);
    metric->reason = g_strdup(metric->reason);
    return metric;
}

struct result *result_copy(const struct result *result)
{
    struct result *copy = g_memdup2(result, sizeof(*result));
    copy->workload = g_strdup(result->workload);
    copy->error = g_strdup(result->error);
    copy->output = g_strdup(result->output);
    copy->renderer = g_strdup(result->renderer);
    copy->environment = g_strdup(result->environment);
    copy->baseline_path = g_strdup(result->baseline_path);
    copy->metrics = g_ptr_array_copy(result->metrics, copy_metric, NULL);
    copy->findings = findings_create();
    copy->screens = screens_copy(result->screens);
    for (int moment = 0; moment < MOMENT_COUNT; moment++)
        if (result->window[moment])
            g_bytes_ref(result->window[moment]);
    copy->groups = group_summaries_create();
    copy->inventory = group_summaries_create();
    copy->changes = g_ptr_array_new_with_free_func(g_free);
    copy->causes = leak_causes_create();
    FOR_EACH (struct leak_cause, cause, result->causes)
        leak_causes_add(copy->causes, cause);
    copy->ignored = g_ptr_array_copy(result->ignored, copy_string, NULL);
    copy->notices = g_ptr_array_copy(result->notices, copy_string, NULL);
    copy->collector = g_strdup(result->collector);
    copy->collections = g_array_copy(result->collections);
    copy->timeline = g_array_copy(result->timeline);
    return copy;
}

void result_destroy(struct result *result)
{
    if (!result)
        return;
    g_free(result->workload);
    g_free(result->error);
    g_free(result->output);
    g_free(result->renderer);
    g_free(result->environment);
    g_free(result->collector);
    g_array_unref(result->collections);
    g_free(result->baseline_path);
    g_ptr_array_unref(result->metrics);
    g_ptr_array_unref(result->findings);
    g_ptr_array_unref(result->screens);
    for (int moment = 0; moment < MOMENT_COUNT; moment++)
        g_bytes_unref(result->window[moment]);
    g_ptr_array_unref(result->groups);
    g_ptr_array_unref(result->inventory);
    g_ptr_array_unref(result->changes);
    g_ptr_array_unref(result->causes);
    g_ptr_array_unref(result->ignored);
    g_ptr_array_unref(result->notices);
    g_array_unref(result->timeline);
    g_free(result);
}

G_GNUC_PRINTF(1, 0) static char *format_valid(const char *format, va_list arguments)
{
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    return g_utf8_make_valid(text, -1);
}

void result_fail(struct result *result, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *error = format_valid(format, arguments);
    va_end(arguments);
    g_free(result->error);
    result->error = error;
    result->verdict = VERDICT_ERROR;
    result->fault = FAULT_RUN;
}

void result_add_notice(struct result *result, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(result->notices, format_valid(format, arguments));
    va_end(arguments);
}

struct metric_result *result_find_metric(const struct result *result, const char *name)
{
    FOR_EACH (struct metric_result, metric, result->metrics)
        if (g_str_equal(metric->name, name))
            return metric;
    return NULL;
}

struct metric_result *result_metric(const struct result *result, enum metric_id id)
{
    return id ? result_find_metric(result, metric_infos[id].name) : NULL;
}

void metric_set_garbage(struct metric_result *metric)
{
    metric->has_garbage = true;
    metric->info = &metric_of_garbage;
}

const char *result_over_budget(const struct result *result)
{
    FOR_EACH (struct metric_result, metric, result->metrics)
        if (metric->has_budget && metric->peak > metric->budget)
            return metric->name;
    FOR_EACH (struct screen, screen, result->screens)
        if (screen->is_over_budget)
            return METRIC_RETAINED;
    return NULL;
}

struct metric_result *result_add_metric(struct result *result, const char *name)
{
    struct metric_result *metric = g_new0(struct metric_result, 1);
    metric->name = g_strdup(name);
    metric->info = metric_info(name);
    metric->samples = g_array_new(FALSE, FALSE, sizeof(int64_t));
    metric->peaks = g_array_new(FALSE, FALSE, sizeof(int64_t));
    metric->freed = g_array_new(FALSE, TRUE, sizeof(int64_t));
    g_ptr_array_add(result->metrics, metric);
    return metric;
}

struct finding *findings_append(GPtrArray *findings)
{
    struct finding *finding = g_new0(struct finding, 1);
    finding->inner = stack_create();
    finding->stack = stack_create();
    finding->hint_at = stack_create();
    finding->held_by = g_ptr_array_new_with_free_func(destroy_holder);
    finding->also = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(findings, finding);
    return finding;
}

struct holder *finding_add_holder(struct finding *finding)
{
    struct holder *holder = g_new0(struct holder, 1);
    holder->stack = stack_create();
    holder->retained_at = stack_create();
    g_ptr_array_add(finding->held_by, holder);
    return holder;
}

struct frame *stack_add_frame(GPtrArray *stack)
{
    struct frame *frame = g_new0(struct frame, 1);
    g_ptr_array_add(stack, frame);
    return frame;
}

struct frame *stack_add_copy(GPtrArray *stack, const struct frame *frame)
{
    struct frame *copy = stack_add_frame(stack);
    *copy = *frame;
    copy->function = g_strdup(frame->function);
    copy->file = g_strdup(frame->file);
    copy->module = g_strdup(frame->module);
    copy->source = g_strdup(frame->source);
    return copy;
}

GPtrArray *stack_create(void)
{
    return g_ptr_array_new_with_free_func(destroy_frame);
}

void frame_set_source(struct frame *frame, char **lines)
{
    enum { CONTEXT_LINES = 2, MAX_LINE_BYTES = 240 };
    int count = lines ? (int)g_strv_length(lines) : 0;
    if (frame->line < 1 || frame->line > count)
        return;
    g_autoptr(GString) text = g_string_new("");
    frame->source_line = MAX(1, frame->line - CONTEXT_LINES);
    for (int line = frame->source_line; line <= MIN(count, frame->line + CONTEXT_LINES); line++) {
        g_autofree char *start = g_strndup(lines[line - 1], MAX_LINE_BYTES);
        g_string_append_printf(text, "%s%.*s", line > frame->source_line ? "\n" : "",
                               (int)strcspn(start, "\r"), start);
    }
    frame->source = g_utf8_make_valid(text->str, -1);
}

const struct frame *stack_blamed_frame(const GPtrArray *stack)
{
    const struct frame *own = NULL, *foreign = NULL;
    FOR_EACH (struct frame, frame, stack) {
        if (!frame->file || frame->line <= 0)
            continue;
        if (!frame->module && !frame->library)
            return frame;
        if (!own && !frame->library && !g_path_is_absolute(frame->file))
            own = frame;
        if (!foreign || (foreign->library && !frame->library))
            foreign = frame;
    }
    return own ? own : foreign;
}

const char *verdict_name(enum verdict verdict)
{
    static const char *const names[] = {"pass", "leak", "regression", "error"};
    return names[verdict];
}
