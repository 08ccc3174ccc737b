/* sampler.c: see sampler.h. */
#include "run/sampler.h"

#include "model/each.h"
#include "model/metric.h"
#include "run/environment.h"
#include "run/handles.h"
#include "run/shared.h"
#include "run/survey.h"

static void raise_to(int64_t *peak, int64_t value)
{
    *peak = MAX(*peak, value);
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
    meter_note_book(&sampler->meter, book);
    for (int i = 0; i < BOOK_EXTENSIONS && book->unknown_extensions[i]; i++) {
        const char *name = reader_text(reader, book->unknown_extensions[i]);
        if (name && !g_ptr_array_find(sampler->unknown_extensions, name, NULL))
            g_ptr_array_add(sampler->unknown_extensions, (void *)name);
    }
    sampler->result->threaded |= book->has_threads && book->gated;
    sampler->own_allocator |= book->own_allocator && book->gated;
}

static void on_departure(struct reader *reader, void *data)
{
    struct sampler *sampler = data;
    struct totals peaks = {0};
    reader_add_peaks(reader, &peaks);
    meter_raise_peaks(&sampler->meter, &peaks);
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
        .shared = shared_create(),
        .unknown_extensions = g_ptr_array_new(),
    };
    meter_init(&sampler->meter, sampler->result);
    tree_init(&sampler->tree);
    census_init(&sampler->census, recording);
    visits_init(&sampler->visits, sampler->result);
}

/* Updates the tree and the peaks. The point is the memory in use now. */
static struct timeline_point observe(struct sampler *sampler, bool thorough)
{
    tree_update(&sampler->tree, thorough);
    struct timeline_point point = meter_now(&sampler->meter);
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
    meter_raise_peaks(&sampler->meter, &peaks);
    raise_to(&sampler->rss_peak, point.rss_bytes + spike);
    return point;
}

void sampler_watch(struct sampler *sampler, bool thorough)
{
    struct timeline_point point = observe(sampler, thorough);
    if (point.rss_bytes > 0)
        meter_plot(&sampler->meter, point);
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
        meter_add_gauge(&sampler->meter, own_name,
                        (struct book_level){recording_clamp(level->value),
                                            recording_clamp(level->peak),
                                            recording_clamp(level->fallen)});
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
        meter_add_script_heap(&sampler->meter, heap);
    }
    uint32_t collections = book->collections;
    if (collections != reader->collections) {
        g_array_append_vals(result->collections, &(int64_t){result->cycles}, 1);
        if (!result->collector)
            result->collector = g_strdup(reader_text(reader, book->collector));
    }
    reader->collections = collections;
}

static void take_visits(struct sampler *sampler)
{
    g_autoptr(GPtrArray) books = g_ptr_array_new();
    FOR_EACH (struct process, process, sampler->tree.processes)
        if (process->reader)
            g_ptr_array_add(books, process->reader->book);
    visits_take(&sampler->visits, sampler->tree.channel->control, books);
}

void sampler_take(struct sampler *sampler)
{
    struct result *result = sampler->result;
    observe(sampler, false);
    survey_heaps(&sampler->tree);
    struct timeline_point point = observe(sampler, true);

    take_visits(sampler);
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
    meter_add_totals(&sampler->meter, &totals, &fallen);
    /* A cycle's peak is without what earlier cycles left free, which fragmentation makes larger the
     * longer a run is. The run's own peak, which a budget is held to, has it all. */
    meter_add_built_in(&sampler->meter, METRIC_RSS_BYTES,
                       (struct book_level){rss, sampler->rss_peak - sampler->free_heap, 0});
    raise_to(&result_metric(result, METRIC_RSS_BYTES)->peak, sampler->rss_peak);
    sampler->free_heap = point.rss_bytes - rss;
    g_array_append_val(sampler->tree.recording->allocated_rss, allocated_rss);
    meter_end_cycle(&sampler->meter, point, objects);
    if (totals.counts[KIND_CONTEXT] > 0) {
        sampler->last_cycle_with_context = result->cycles;
        sampler->cycles_with_context++;
    }
    sampler->rss_peak = 0;
}

void sampler_describe(struct sampler *sampler, const struct workload *workload)
{
    if (!sampler->result->renderer)
        environment_describe(sampler->result, workload, sampler->renderer, sampler->version);
}

static void report_unknown_extensions(struct sampler *sampler)
{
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
    sampler_describe(sampler, workload);

    for (int id = 0; id < METRIC_COUNT && !sampler->renderer; id++)
        if (metric_infos[id].source == SOURCE_GPU)
            meter_withdraw(&sampler->meter, id, "no GL or Vulkan call was seen");
    if (sampler->own_allocator || sampler->tree.channel->control->arrivals == 0)
        meter_withdraw(&sampler->meter, METRIC_HEAP_BYTES,
                       sampler->own_allocator ? "the program has its own allocator or a sanitizer"
                                              : "the probe was not loaded");
    if (sampler->tree.channel->control->arrivals == 0)
        meter_withdraw(&sampler->meter, METRIC_MAPPED_BYTES, "the probe was not loaded");
    if (sampler->fds_hidden)
        meter_withdraw(&sampler->meter, METRIC_FDS,
                       "the program does not let its user look into it");
    report_unknown_extensions(sampler);
    meter_finish(&sampler->meter);
}
