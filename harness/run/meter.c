/* meter.c: see meter.h. */
#include "run/meter.h"

#include "model/each.h"
#include "run/timeline.h"

enum {
    MAX_METRICS = 1024,
    FIRST_VULKAN_EXTENSION_VALUE = 1000000000,
    TIMELINE_POINTS = 2000,
};

void meter_init(struct meter *meter, struct result *result)
{
    *meter = (struct meter){
        .result = result,
        .start_us = g_get_monotonic_time(),
        .metrics = g_hash_table_new(g_str_hash, g_str_equal),
    };
    FOR_EACH (struct metric_result, metric, result->metrics)
        g_hash_table_insert(meter->metrics, metric->name, metric);
}

static int compare_metrics(const void *a, const void *b)
{
    return metric_compare_names((*(struct metric_result *const *)a)->name,
                                (*(struct metric_result *const *)b)->name);
}

void meter_finish(struct meter *meter)
{
    struct result *result = meter->result;
    g_hash_table_unref(meter->metrics);
    g_ptr_array_sort(result->metrics, compare_metrics);
    timeline_thin(result->timeline, TIMELINE_POINTS);
    if (meter->unknown_format)
        result_add_notice(
            result,
            meter->unknown_format < FIRST_VULKAN_EXTENSION_VALUE
                ? "Internal format 0x%04X is unknown, and was counted as 4 bytes a texel."
                : "VkFormat %u is unknown, and was counted as 4 bytes a texel.",
            meter->unknown_format);
    if (meter->overflowed)
        result_add_notice(result,
                          "The program has more stacks or labels than the probe can keep apart, so "
                          "some findings may lack theirs. The totals are exact.");
}

void meter_note_book(struct meter *meter, const struct book *book)
{
    if (book->unknown_format)
        meter->unknown_format = book->unknown_format;
    meter->overflowed |= book->overflowed;
}

void meter_raise_peaks(struct meter *meter, const struct totals *peaks)
{
    struct totals *own = &meter->peaks;
    for (int kind = 0; kind < KIND_COUNT; kind++) {
        own->counts[kind] = MAX(own->counts[kind], peaks->counts[kind]);
        own->bytes[kind] = MAX(own->bytes[kind], peaks->bytes[kind]);
    }
    own->gpu_bytes = MAX(own->gpu_bytes, peaks->gpu_bytes);
}

struct timeline_point meter_now(const struct meter *meter)
{
    return (struct timeline_point){
        .seconds = (double)(g_get_monotonic_time() - meter->start_us) / G_USEC_PER_SEC,
        .cycle = meter->result->cycles,
    };
}

void meter_plot(struct meter *meter, struct timeline_point point)
{
    meter->plotted_gpu_peak = MAX(meter->plotted_gpu_peak, point.gpu_bytes);
    g_array_append_val(meter->result->timeline, point);
}

/* A metric that appears late was 0 until then or, if a gauge, had its first value. */
static void add(struct meter *meter, const char *name, struct book_level level, bool is_gauge)
{
    struct metric_result *metric = g_hash_table_lookup(meter->metrics, name);
    guint cycle = meter->result->cycles;
    level.peak = MAX(level.value, level.peak);
    if (!metric) {
        if ((!is_gauge && !level.peak) || meter->result->metrics->len >= MAX_METRICS)
            return;
        metric = result_add_metric(meter->result, name);
        g_hash_table_insert(meter->metrics, metric->name, metric);
    }
    if (metric->unmeasured)
        return;
    int64_t earlier = is_gauge && metric->samples->len == 0 ? level.value : 0;
    while (metric->samples->len <= cycle) {
        int64_t filler = metric->samples->len < cycle ? earlier : 0;
        g_array_append_val(metric->samples, filler);
        g_array_append_val(metric->peaks, filler);
    }
    g_array_index(metric->samples, int64_t, cycle) += level.value;
    g_array_index(metric->peaks, int64_t, cycle) += level.peak;
    if (level.fallen && meter->result->threaded) {
        g_array_set_size(metric->freed, cycle + 1);
        g_array_index(metric->freed, int64_t, cycle) += level.fallen;
    }
}

void meter_add_gauge(struct meter *meter, const char *name, struct book_level level)
{
    add(meter, name, level, true);
}

void meter_add_built_in(struct meter *meter, enum metric_id id, struct book_level level)
{
    if (id)
        add(meter, metric_infos[id].name, level, false);
}

void meter_add_script_heap(struct meter *meter, int64_t bytes)
{
    meter_add_gauge(meter, METRIC_SCRIPT_HEAP, (struct book_level){.value = bytes});
    struct metric_result *metric = g_hash_table_lookup(meter->metrics, METRIC_SCRIPT_HEAP);
    if (metric)
        metric_set_garbage(metric);
}

void meter_add_totals(struct meter *meter, const struct totals *totals, const struct totals *fallen)
{
    const struct totals *peaks = &meter->peaks;
    for (int kind = 0; kind < KIND_COUNT; kind++) {
        const struct kind_info *info = &kind_infos[kind];
        meter_add_built_in(
            meter, info->count_metric,
            (struct book_level){totals->counts[kind], peaks->counts[kind], fallen->counts[kind]});
        meter_add_built_in(
            meter, info->bytes_metric,
            (struct book_level){totals->bytes[kind], peaks->bytes[kind], fallen->bytes[kind]});
    }
    meter_add_built_in(meter, METRIC_GPU_BYTES,
                       (struct book_level){totals->gpu_bytes, peaks->gpu_bytes, fallen->gpu_bytes});
}

/* A GL peak that fell between two looks is known by its height only, so it is drawn halfway. */
static void plot_mark(struct meter *meter, struct timeline_point point)
{
    GArray *timeline = meter->result->timeline;
    if (meter->peaks.gpu_bytes > MAX(meter->plotted_gpu_peak, point.gpu_bytes)) {
        struct timeline_point peak = point;
        if (timeline->len > 0)
            peak.seconds +=
                g_array_index(timeline, struct timeline_point, timeline->len - 1).seconds;
        peak.seconds /= 2;
        peak.gpu_bytes = meter->peaks.gpu_bytes;
        g_array_append_val(timeline, peak);
    }
    point.cycle++;
    g_array_append_val(timeline, point);
}

void meter_end_cycle(struct meter *meter, struct timeline_point point, int64_t objects)
{
    struct result *result = meter->result;
    /* Those that no living process has set. */
    FOR_EACH (struct metric_result, metric, result->metrics)
        add(meter, metric->name, (struct book_level){0}, false);
    plot_mark(meter, point);
    if (result->cycles++ == 0)
        meter->first_cycle_objects = objects;
    result->objects_created = objects - meter->first_cycle_objects;
    meter->peaks = (struct totals){0};
    meter->plotted_gpu_peak = 0;
}

void meter_withdraw(struct meter *meter, enum metric_id id, const char *reason)
{
    struct metric_result *metric = result_metric(meter->result, id);
    if (!metric || metric->unmeasured)
        return;
    metric->unmeasured = g_strdup(reason);
    g_array_set_size(metric->samples, 0);
    g_array_set_size(metric->peaks, 0);
}
