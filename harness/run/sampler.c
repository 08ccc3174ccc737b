/* sampler.c: see sampler.h. */
#include "run/sampler.h"

#include "model/each.h"
#include "model/metric.h"
#include "run/environment.h"
#include "run/handles.h"
#include "run/shared.h"
#include "run/survey.h"
#include "run/timeline.h"

enum {
    MAX_METRICS = 1024,
    FIRST_VULKAN_EXTENSION_VALUE = 1000000000,
    TIMELINE_POINTS = 2000,
};

static void raise_to(int64_t *peak, int64_t value)
{
    *peak = MAX(*peak, value);
}

static void raise_peaks(struct totals *peaks, const struct totals *values)
{
    for (int kind = 0; kind < KIND_COUNT; kind++) {
        raise_to(&peaks->counts[kind], values->counts[kind]);
        raise_to(&peaks->bytes[kind], values->bytes[kind]);
    }
    raise_to(&peaks->gpu_bytes, values->gpu_bytes);
}

static void note_trouble(const struct sampler *sampler, enum trouble trouble)
{
    if (trouble)
        sampler->tree.channel->control->trouble = trouble;
}

static void note_facts(struct sampler *sampler, const struct reader *reader)
{
    const struct book *book = reader->book;
    note_trouble(sampler, book_is_sealed(book) ? TROUBLE_NONE : TROUBLE_OVERWRITTEN);
    if (book->renderer && !sampler->renderer) {
        sampler->renderer = reader_text(reader, book->renderer);
        sampler->version = reader_text(reader, book->version);
    }
    if (book->unknown_format)
        sampler->unknown_format = book->unknown_format;
    for (int i = 0; i < BOOK_EXTENSIONS && book->unknown_extensions[i]; i++) {
        const char *name = reader_text(reader, book->unknown_extensions[i]);
        if (name && !g_ptr_array_find(sampler->unknown_extensions, name, NULL))
            g_ptr_array_add(sampler->unknown_extensions, (void *)name);
    }
    sampler->result->threaded |= book->has_threads && book->gated;
    sampler->overflowed |= book->overflowed;
    sampler->own_allocator |= book->own_allocator && book->gated;
}

static void on_departure(struct reader *reader, void *data)
{
    struct sampler *sampler = data;
    struct totals peaks = {0};
    reader_add_peaks(reader, &peaks);
    raise_peaks(&sampler->peaks, &peaks);
    note_facts(sampler, reader);
    shared_read(sampler->shared, reader);
    visits_note_departure(&sampler->visits, reader->book);
    sampler->departed_objects += recording_clamp(reader->book->objects_created);
}

void sampler_init(struct sampler *sampler, struct recording *recording,
                  const struct channel *channel, const struct workload *workload)
{
    *sampler = (struct sampler){
        .tree = {channel, recording, workload, .on_departure = on_departure, .data = sampler},
        .result = recording->measured,
        .start_us = g_get_monotonic_time(),
        .metrics = g_hash_table_new(g_str_hash, g_str_equal),
        .shared = shared_create(),
        .unknown_extensions = g_ptr_array_new(),
    };
    FOR_EACH (struct metric_result, metric, sampler->result->metrics)
        g_hash_table_insert(sampler->metrics, metric->name, metric);
    tree_init(&sampler->tree);
    census_init(&sampler->census, recording);
    visits_init(&sampler->visits, sampler->result);
}

/* Updates the tree and the peaks. The point is the memory in use now. */
static struct timeline_point observe(struct sampler *sampler, bool thorough)
{
    tree_update(&sampler->tree, thorough);
    struct timeline_point point = {
        .seconds = (double)(g_get_monotonic_time() - sampler->start_us) / G_USEC_PER_SEC,
        .cycle = sampler->result->cycles,
    };
    struct totals peaks = {0};
    int64_t spike = 0;
    FOR_EACH (struct process, process, sampler->tree.processes) {
        const struct process_status *status = &process->status;
        int64_t probe_bytes = process->reader ? reader_probe_bytes(process->reader) : 0;
        point.rss_bytes += MAX(status->rss_bytes - MAX(process->inherited_rss, probe_bytes), 0);
        /* The kernel's high-water mark catches a spike that is too short to be sampled. */
        if (status->rss_peak_bytes > process->known_rss_peak)
            raise_to(&spike, status->rss_peak_bytes - status->rss_bytes);
        process->known_rss_peak = status->rss_peak_bytes;
        if (process->reader) {
            note_facts(sampler, process->reader);
            reader_add_peaks(process->reader, &peaks);
            point.gpu_bytes += recording_clamp(process->reader->book->gpu_bytes.value);
        }
    }
    raise_peaks(&sampler->peaks, &peaks);
    raise_to(&sampler->rss_peak, point.rss_bytes + spike);
    return point;
}

void sampler_watch(struct sampler *sampler, bool thorough)
{
    struct timeline_point point = observe(sampler, thorough);
    raise_to(&sampler->plotted_gpu_peak, point.gpu_bytes);
    if (point.rss_bytes > 0)
        g_array_append_val(sampler->result->timeline, point);
}

/* A metric that appears late was 0 until then or, if a gauge, had its first value. */
static void add(struct sampler *sampler, const char *name, struct book_level level, bool is_gauge)
{
    struct metric_result *metric = g_hash_table_lookup(sampler->metrics, name);
    guint cycle = sampler->result->cycles;
    level.peak = MAX(level.value, level.peak);
    if (!metric) {
        if ((!is_gauge && !level.peak) || sampler->result->metrics->len >= MAX_METRICS)
            return;
        metric = result_add_metric(sampler->result, name);
        g_hash_table_insert(sampler->metrics, metric->name, metric);
    }
    int64_t earlier = is_gauge && metric->samples->len == 0 ? level.value : 0;
    while (metric->samples->len <= cycle) {
        int64_t filler = metric->samples->len < cycle ? earlier : 0;
        g_array_append_val(metric->samples, filler);
        g_array_append_val(metric->peaks, filler);
    }
    g_array_index(metric->samples, int64_t, cycle) += level.value;
    g_array_index(metric->peaks, int64_t, cycle) += level.peak;
    if (level.fallen && sampler->result->threaded) {
        g_array_set_size(metric->freed, cycle + 1);
        g_array_index(metric->freed, int64_t, cycle) += level.fallen;
    }
}

static void add_built_in(struct sampler *sampler, enum metric_id id, int64_t value, int64_t peak,
                         int64_t fallen)
{
    if (id)
        add(sampler, metric_infos[id].name, (struct book_level){value, peak, fallen}, false);
}

/* Returns whether the program sets the one for a script's heap. */
static bool add_gauges(struct sampler *sampler, const struct reader *reader)
{
    struct book *book = reader->book;
    uint32_t count = book->gauge_count;
    bool has_script_heap = false;
    for (uint32_t i = 0; i < MIN(count, BOOK_GAUGES); i++) {
        const char *name = reader_text(reader, (uint32_t)book->gauges[i].name);
        struct book_level *level = &book->gauges[i].level;
        if (!name)
            continue;
        g_autofree char *own_name = metric_name_gauge(name);
        add(sampler, own_name,
            (struct book_level){recording_clamp(level->value), recording_clamp(level->peak),
                                recording_clamp(level->fallen)},
            true);
        book_level_restart(level);
        has_script_heap |= g_str_equal(name, METRIC_SCRIPT_HEAP);
    }
    return has_script_heap;
}

static void add_scripts(struct sampler *sampler, struct reader *reader, bool sets_own_gauge)
{
    struct result *result = sampler->result;
    const struct book *book = reader->book;
    sampler->has_runtime |= book->has_runtime;
    int64_t heap = recording_clamp(book->script_heap_bytes);
    if (heap > 0 && !sets_own_gauge) {
        /* Before the first collection, it is a share of the machine and says nothing. */
        if (result->collections->len == 0)
            result->script_heap_room = 0;
        raise_to(&result->script_heap_room, MAX(heap, recording_clamp(book->script_heap_room)));
        add(sampler, METRIC_SCRIPT_HEAP, (struct book_level){.value = heap}, true);
        struct metric_result *metric = g_hash_table_lookup(sampler->metrics, METRIC_SCRIPT_HEAP);
        if (metric)
            metric_set_garbage(metric);
    }
    uint32_t collections = book->collections;
    if (collections != reader->collections) {
        g_array_append_vals(result->collections, &(int64_t){result->cycles}, 1);
        if (!result->collector)
            result->collector = g_strdup(reader_text(reader, book->collector));
    }
    reader->collections = collections;
}

static void add_totals(struct sampler *sampler, const struct totals *totals,
                       const struct totals *fallen)
{
    const struct totals *peaks = &sampler->peaks;
    for (int kind = 0; kind < KIND_COUNT; kind++) {
        const struct kind_info *info = &kind_infos[kind];
        add_built_in(sampler, info->count_metric, totals->counts[kind], peaks->counts[kind],
                     fallen->counts[kind]);
        add_built_in(sampler, info->bytes_metric, totals->bytes[kind], peaks->bytes[kind],
                     fallen->bytes[kind]);
    }
    add_built_in(sampler, METRIC_GPU_BYTES, totals->gpu_bytes, peaks->gpu_bytes, fallen->gpu_bytes);
}

/* A GL peak that fell between two looks is known by its height only, so it is drawn halfway. */
static void plot(struct sampler *sampler, struct timeline_point point)
{
    GArray *timeline = sampler->result->timeline;
    if (sampler->peaks.gpu_bytes > MAX(sampler->plotted_gpu_peak, point.gpu_bytes)) {
        struct timeline_point peak = point;
        if (timeline->len > 0)
            peak.seconds +=
                g_array_index(timeline, struct timeline_point, timeline->len - 1).seconds;
        peak.seconds /= 2;
        peak.gpu_bytes = sampler->peaks.gpu_bytes;
        g_array_append_val(timeline, peak);
    }
    point.cycle++;
    g_array_append_val(timeline, point);
}

void sampler_take(struct sampler *sampler)
{
    struct result *result = sampler->result;
    observe(sampler, false);
    survey_heaps(&sampler->tree);
    struct timeline_point point = observe(sampler, true);

    visits_take(&sampler->visits, &sampler->tree);
    struct totals totals = {0}, fallen = {0};
    int64_t objects = sampler->departed_objects;
    int64_t rss = point.rss_bytes, allocated_rss = rss;
    FOR_EACH (struct process, process, sampler->tree.processes) {
        process->marks++;
        if (process->fate)
            fates_count_mark(&sampler->tree.fates, process->fate);
        if (process->reader) {
            shared_read(sampler->shared, process->reader);
            note_trouble(sampler, reader_sample(process->reader, result->cycles, &totals, &fallen));
            add_scripts(sampler, process->reader, add_gauges(sampler, process->reader));
            /* Freed heap stays resident, or not, by the luck of where the last block lies. */
            int64_t slack = recording_clamp(process->reader->book->heap_slack);
            rss -= MAX(slack, 0);
            allocated_rss -= slack;
            objects += recording_clamp(process->reader->book->objects_created);
        }
    }
    sampler->fds_hidden |= !handles_count(&sampler->census, &sampler->tree);
    shared_count(sampler->shared, &sampler->census, &sampler->tree);
    census_close(&sampler->census, &totals);
    add_totals(sampler, &totals, &fallen);
    /* A cycle's peak is without what earlier cycles left free, which fragmentation makes larger the
     * longer a run is. The run's own peak, which a budget is held to, has it all. */
    add_built_in(sampler, METRIC_RSS_BYTES, rss, sampler->rss_peak - sampler->free_heap, 0);
    raise_to(&result_metric(result, METRIC_RSS_BYTES)->peak, sampler->rss_peak);
    sampler->free_heap = point.rss_bytes - rss;
    g_array_append_val(sampler->tree.recording->allocated_rss, allocated_rss);
    /* Those that no living process has set. */
    FOR_EACH (struct metric_result, metric, result->metrics)
        add(sampler, metric->name, (struct book_level){0}, false);
    plot(sampler, point);

    if (result->cycles++ == 0)
        sampler->first_cycle_objects = objects;
    result->objects_created = objects - sampler->first_cycle_objects;
    if (totals.counts[KIND_CONTEXT] > 0) {
        sampler->last_cycle_with_context = result->cycles;
        sampler->cycles_with_context++;
    }
    sampler->peaks = (struct totals){0};
    sampler->rss_peak = sampler->plotted_gpu_peak = 0;
}

static void withdraw(struct result *result, enum metric_id id, const char *reason)
{
    struct metric_result *metric = result_metric(result, id);
    if (!metric)
        return;
    metric->unmeasured = g_strdup(reason);
    g_array_set_size(metric->samples, 0);
    g_array_set_size(metric->peaks, 0);
}

static int compare_metrics(const void *a, const void *b)
{
    return metric_compare_names((*(struct metric_result *const *)a)->name,
                                (*(struct metric_result *const *)b)->name);
}

void sampler_describe(struct sampler *sampler, const struct workload *workload)
{
    if (!sampler->result->renderer)
        environment_describe(sampler->result, workload, sampler->renderer, sampler->version);
}

static void report_unknown(struct sampler *sampler)
{
    uint32_t format = sampler->unknown_format;
    if (format)
        result_add_notice(
            sampler->result,
            format < FIRST_VULKAN_EXTENSION_VALUE
                ? "Internal format 0x%04X is unknown, and was counted as 4 bytes a texel."
                : "VkFormat %u is unknown, and was counted as 4 bytes a texel.",
            format);
    g_ptr_array_add(sampler->unknown_extensions, NULL);
    g_autofree char *names = g_strjoinv(", ", (char **)sampler->unknown_extensions->pdata);
    g_ptr_array_unref(sampler->unknown_extensions);
    if (*names)
        result_add_notice(sampler->result,
                          "This build of plateau cannot count objects that come from these Vulkan "
                          "extensions, if they have any: %s.",
                          names);
}

void sampler_finish(struct sampler *sampler, const struct workload *workload)
{
    struct result *result = sampler->result;
    if (!result)
        return;
    tree_finish(&sampler->tree);
    census_finish(&sampler->census);
    visits_finish(&sampler->visits);
    g_hash_table_unref(sampler->shared);
    g_hash_table_unref(sampler->metrics);
    g_ptr_array_sort(result->metrics, compare_metrics);
    timeline_thin(result->timeline, TIMELINE_POINTS);
    sampler_describe(sampler, workload);

    for (int id = 0; id < METRIC_COUNT && !sampler->renderer; id++)
        if (metric_infos[id].source == SOURCE_GPU)
            withdraw(result, id, "no GL or Vulkan call was seen");
    if (sampler->own_allocator || sampler->tree.channel->control->arrivals == 0)
        withdraw(result, METRIC_HEAP_BYTES,
                 sampler->own_allocator ? "the program has its own allocator or a sanitizer"
                                        : "the probe was not loaded");
    if (sampler->tree.channel->control->arrivals == 0)
        withdraw(result, METRIC_MAPPED_BYTES, "the probe was not loaded");
    if (sampler->fds_hidden)
        withdraw(result, METRIC_FDS, "the program does not let its user look into it");
    report_unknown(sampler);
    if (sampler->overflowed)
        result_add_notice(result,
                          "The program has more stacks or labels than the probe can keep apart, so "
                          "some findings may lack theirs. The totals are exact.");
}
