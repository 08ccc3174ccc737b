/* reader.c: see reader.h. */
#include "run/reader.h"

#include <string.h>

#define READ_ONCE(value) (*(const volatile __typeof__(value) *)&(value))

enum { EDIT_PATIENCE_S = 5, MAX_LINK_DEPTH = 8 };

G_STATIC_ASSERT((int)RECORDING_PICTURE_SIDE == (int)BOOK_PICTURE_SIDE);

struct reader *reader_create(struct book *book, struct recording *recording,
                             const struct workload *workload, int pid)
{
    struct reader *reader = g_new(struct reader, 1);
    *reader = (struct reader){
        .book = book,
        .recording = recording,
        .scripts = {.workload = workload, .pid = pid},
        .groups = g_ptr_array_new(),
        .block_groups = g_ptr_array_new(),
        .sites = g_hash_table_new(NULL, NULL),
        .modules = g_hash_table_new(NULL, NULL),
        .tallies = g_array_new(FALSE, FALSE, sizeof(struct book_tally)),
        .earlier_tallies = g_array_new(FALSE, FALSE, sizeof(struct book_tally)),
        .seen = g_array_new(FALSE, TRUE, sizeof(struct book_tally)),
    };
    return reader;
}

static char *copy_text(const struct book *book, uint32_t id)
{
    if (!id || id >= BOOK_TEXT_BYTES)
        return NULL;
    const char *text = book->texts + id;
    return g_strndup(text, strnlen(text, MIN(PATH_MAX, BOOK_TEXT_BYTES - id)));
}

const char *reader_text(const struct reader *reader, uint32_t id)
{
    g_autofree char *bytes = copy_text(reader->book, id);
    g_autofree char *text = bytes ? g_utf8_make_valid(bytes, -1) : NULL;
    return recording_intern_text(reader->recording, text);
}

static const char *read_module(struct reader *reader, uint32_t id)
{
    const char *path = g_hash_table_lookup(reader->modules, GUINT_TO_POINTER(id));
    if (path)
        return path;
    g_autofree char *file = copy_text(reader->book, id);
    path = recording_intern_text(reader->recording, file);
    g_hash_table_insert(reader->modules, GUINT_TO_POINTER(id), (void *)path);
    return path;
}

static struct site_frame read_frame(struct reader *reader, struct book_frame frame)
{
    if (!frame.function)
        return (struct site_frame){read_module(reader, frame.file), .position = frame.position};

    g_autofree char *file = copy_text(reader->book, frame.file);
    const char *path = file && *file ? script_paths_find(&reader->scripts, file) : NULL;
    const char *function = reader_text(reader, frame.function);
    return (struct site_frame){
        recording_intern_text(reader->recording, path),
        function ? function : recording_intern_text(reader->recording, "(anonymous)"),
        .position = frame.position,
    };
}

const struct site *reader_site(struct reader *reader, uint32_t id)
{
    if (!id || id > BOOK_SITE_BYTES - sizeof(struct book_site))
        return NULL;
    const struct site *known = g_hash_table_lookup(reader->sites, GUINT_TO_POINTER(id));
    if (known)
        return known;

    struct book_site stored;
    memcpy(&stored, reader->book->sites + id, sizeof(stored));
    int count = (int)MIN(stored.count, BOOK_SITE_FRAMES);
    struct site *site = g_malloc0(sizeof(*site) + count * sizeof(*site->frames));
    site->count = count;
    for (int i = 0; i < count; i++)
        site->frames[i] = read_frame(reader, stored.frames[i]);
    known = recording_intern_site(reader->recording, site);
    g_hash_table_insert(reader->sites, GUINT_TO_POINTER(id), (void *)known);
    return known;
}

uint32_t reader_add_site(struct reader *reader, const struct site *site)
{
    uint32_t id = site ? g_hash_table_size(reader->sites) + 1 : 0;
    if (id)
        g_hash_table_insert(reader->sites, GUINT_TO_POINTER(id), (void *)site);
    return id;
}

static struct group *import_group(struct reader *reader, uint32_t id, int depth)
{
    if (!id || id >= reader->groups->len || depth > MAX_LINK_DEPTH)
        return NULL;
    if (reader->groups->pdata[id])
        return reader->groups->pdata[id];
    struct book_group stored = READ_ONCE(reader->book->groups[id]);
    const struct group_key *key = &stored.key;
    if (key->kind >= KIND_COUNT || kind_infos[key->kind].family == FAMILY_PROCESS)
        return NULL;

    struct group *group = recording_add_group(reader->recording, key->kind);
    reader->groups->pdata[id] = group;
    group->flags = key->flags;
    group->target = key->target;
    group->site = reader_site(reader, key->site);
    group->script = reader_site(reader, key->script);
    group->label = reader_text(reader, key->label);
    group->screen = reader_text(reader, key->screen);
    group->name = reader_text(reader, key->name);
    group->owner = import_group(reader, key->owner, depth + 1);
    if (kind_is_gpu(key->kind)) {
        group->width = key->shape.width;
        group->height = key->shape.height;
        group->depth = key->shape.depth;
        group->samples = key->shape.samples;
        group->format = reader_text(reader, stored.format_name);
    } else if (key->kind == KIND_TRACKED) {
        group->state = reader_text(reader, key->tracked.state);
        group->skipped_call = reader_text(reader, key->tracked.skipped_call);
        group->dropped_by = import_group(reader, key->tracked.dropped_by, depth + 1);
    } else {
        group->holder = import_group(reader, key->link.holder, depth + 1);
        group->held = import_group(reader, key->link.held, depth + 1);
        group->width = key->link.bytes;
    }
    return group;
}

/* The ledger keeps each kind's total apart from its groups', so a stray write upsets the balance.
 */
static bool is_balanced(const struct reader *reader, struct totals *sums)
{
    const struct book *book = reader->book;
    *sums = (struct totals){0};
    for (uint32_t id = 1; id < reader->tallies->len; id++) {
        const struct book_tally *tally = &g_array_index(reader->tallies, struct book_tally, id);
        if (!tally->count && !tally->bytes)
            continue;
        enum kind kind = READ_ONCE(book->groups[id].key.kind);
        if (kind >= KIND_COUNT)
            return false;
        totals_add(sums, kind, recording_clamp(tally->count), recording_clamp(tally->bytes));
    }
    for (int kind = 0; kind < KIND_COUNT; kind++)
        if (kind_infos[kind].family != FAMILY_EVIDENCE &&
            (sums->counts[kind] != book->counts[kind].value ||
             sums->bytes[kind] != book->bytes[kind].value))
            return false;
    return reader->tallies->len >= reader->groups->len;
}

/* A thread that had already passed the gate may still be in the ledger. */
static enum trouble copy_tallies(struct reader *reader, struct totals *sums)
{
    const struct book *book = reader->book;
    gint64 deadline_us = g_get_monotonic_time() + EDIT_PATIENCE_S * G_TIME_SPAN_SECOND;
    while (book_is_sealed(book)) {
        uint32_t edits = book->edits;
        uint32_t count = book->group_count;
        g_array_set_size(reader->tallies, 0);
        g_array_append_vals(reader->tallies, book->tallies, MIN(count, BOOK_GROUPS));
        bool balanced = is_balanced(reader, sums);
        atomic_thread_fence(memory_order_acquire);
        if (edits % 2 == 0 && book->edits == edits)
            return balanced ? TROUBLE_NONE : TROUBLE_OVERWRITTEN;
        if (g_get_monotonic_time() > deadline_us)
            return TROUBLE_TORN;
        g_usleep(200);
    }
    return TROUBLE_OVERWRITTEN;
}

/* Whether the group has just set its second record since start-up. */
static bool keeps_growing(const struct group *group)
{
    const struct group_change *changes = (const void *)group->changes->data;
    guint count = group->changes->len;
    guint first = count > 0 && changes[0].cycle == 0;
    if (count < first + 2 || changes[count - 1].bytes <= changes[count - 2].bytes)
        return false;
    return count < 3 || changes[count - 1].bytes > changes[count - 3].bytes;
}

static struct group *import_block_group(struct reader *reader, uint32_t id)
{
    const struct book *book = reader->book;
    enum kind kind = READ_ONCE(book->block_kinds[id]);
    if (kind >= KIND_COUNT || kind_infos[kind].family != FAMILY_PROCESS)
        return NULL;
    struct group *group = recording_add_group(reader->recording, kind);
    group->site = reader_site(reader, READ_ONCE(book->block_sites[id]));
    group->script = reader_site(reader, READ_ONCE(book->block_scripts[id]));
    uint32_t caller = READ_ONCE(book->heap_callers[id]) % BOOK_BLOCK_GROUPS;
    if (kind == KIND_HEAP)
        group->caller =
            caller ? reader_site(reader, READ_ONCE(book->block_sites[caller])) : group->site;
    return group;
}

static void sample_blocks(struct reader *reader, int cycle, struct totals *totals)
{
    struct book *book = reader->book;
    uint32_t count = book->block_group_count, stripes = book->stripes_taken;
    count = MIN(count, BOOK_BLOCK_GROUPS);
    if (count > reader->block_groups->len)
        g_ptr_array_set_size(reader->block_groups, (int)count);

    for (uint32_t id = 1; id < count; id++) {
        int64_t blocks = 0, bytes = 0;
        for (uint32_t stripe = 0; stripe < MIN(stripes, BOOK_STRIPES); stripe++) {
            blocks += recording_clamp(book->block_tallies[stripe][id].count);
            bytes += recording_clamp(book->block_tallies[stripe][id].bytes);
        }
        struct group *group = reader->block_groups->pdata[id];
        if (!group && bytes)
            group = reader->block_groups->pdata[id] = import_block_group(reader, id);
        if (!group)
            continue;
        group_record(group, cycle, recording_clamp(blocks), recording_clamp(bytes));
        totals_add(totals, group->kind, recording_clamp(blocks), recording_clamp(bytes));
        if (group->kind == KIND_HEAP && keeps_growing(group))
            book->heap_wants_stacks[id] = true;
    }
}

static int compare_deaths(const void *first, const void *second)
{
    const struct book_death *a = first, *b = second;
    return (a->born > b->born) - (a->born < b->born);
}

static void take_deaths(struct reader *reader, int cycle)
{
    struct book *book = reader->book;
    uint32_t count = book->death_count;
    count = MIN(count, BOOK_DEATHS);
    reader->most_deaths = MAX(reader->most_deaths, count);
    if (count == 0)
        return;
    g_autofree struct book_death *deaths = g_memdup2(book->deaths, count * sizeof(*deaths));
    book->death_count = 0;
    qsort(deaths, count, sizeof(*deaths), compare_deaths);
    for (const struct book_death *at = deaths; at < deaths + count && at->born < (uint32_t)cycle;
         at++) {
        const GPtrArray *groups =
            at->group & BOOK_BLOCK_FLAG ? reader->block_groups : reader->groups;
        uint32_t id = at->group & ~BOOK_BLOCK_FLAG;
        if (id < groups->len && groups->pdata[id])
            group_record_death(groups->pdata[id],
                               (struct group_death){cycle, (int)at->born, at->count, at->bytes});
    }
}

struct book_origin reader_origin(const struct reader *reader, enum origin_table table, uint32_t id)
{
    struct book_origin origin = {0};
    if (reader)
        origin = READ_ONCE(reader->book->origins[table][id % BOOK_ORIGINS]);
    return origin.id == id ? origin : (struct book_origin){0};
}

enum trouble reader_sample(struct reader *reader, int cycle, struct totals *totals,
                           struct totals *fallen)
{
    reader->book->cycle = cycle + 1;
    GArray *before = reader->tallies;
    reader->tallies = reader->earlier_tallies;
    reader->earlier_tallies = before;
    struct totals sums;
    enum trouble trouble = copy_tallies(reader, &sums);
    if (trouble)
        return trouble;
    if (reader->tallies->len > reader->groups->len)
        g_ptr_array_set_size(reader->groups, (int)reader->tallies->len);

    for (uint32_t id = 1; id < reader->tallies->len; id++) {
        const struct book_tally *tally = &g_array_index(reader->tallies, struct book_tally, id);
        /* Each screen has groups of its own, so most of a long suite's are at rest. */
        if (id < before->len && memcmp(tally, &g_array_index(before, struct book_tally, id),
                                       offsetof(struct book_tally, arrivals)) == 0)
            continue;
        struct group *group = reader->groups->pdata[id];
        if (!group && (tally->count || tally->peak_bytes))
            group = import_group(reader, id, 0);
        if (group) {
            group_record(group, cycle, recording_clamp(tally->count),
                         recording_clamp(tally->bytes));
            group->peak_bytes = recording_clamp(tally->peak_bytes);
        }
    }
    sample_blocks(reader, cycle, totals);
    take_deaths(reader, cycle);

    struct book *book = reader->book;
    for (int kind = 0; kind < KIND_COUNT; kind++) {
        totals_add(totals, kind, sums.counts[kind], sums.bytes[kind]);
        totals_add(fallen, kind, recording_clamp(book->counts[kind].fallen),
                   recording_clamp(book->bytes[kind].fallen));
        book_level_restart(&book->counts[kind]);
        book_level_restart(&book->bytes[kind]);
    }
    book_level_restart(&book->gpu_bytes);
    return TROUBLE_NONE;
}

void reader_take_activity(struct reader *reader, struct activity *activity)
{
    uint32_t count = reader->book->group_count;
    count = MAX(MIN(count, BOOK_GROUPS), reader->groups->len);
    g_ptr_array_set_size(reader->groups, (int)count);
    g_array_set_size(reader->seen, count);
    for (uint32_t id = 1; id < count; id++) {
        struct book_tally now = READ_ONCE(reader->book->tallies[id]);
        struct book_tally *seen = &g_array_index(reader->seen, struct book_tally, id);
        uint32_t made = now.arrivals - seen->arrivals, bound = now.bindings - seen->bindings;
        struct group *group = made || bound ? import_group(reader, id, 0) : NULL;
        *seen = now;
        if (!group || !kind_is_gpu(group->kind))
            continue;
        if (made)
            g_hash_table_insert(activity->made, group, GUINT_TO_POINTER(made));
        if (bound)
            g_hash_table_add(activity->bound, group);
    }
}

int64_t reader_probe_bytes(const struct reader *reader)
{
    const struct book *book = reader->book;
    size_t stripes = MIN(READ_ONCE(book->stripes_taken), BOOK_STRIPES);
    size_t block_group = 2 * sizeof(*book->block_sites) + sizeof(*book->block_kinds) +
                         sizeof(*book->heap_callers) + sizeof(*book->heap_wants_stacks) +
                         stripes * sizeof(**book->block_tallies);
    return recording_clamp(book->own_bytes) + book->text_bytes + book->site_bytes +
           (int64_t)(book->group_count * (sizeof(*book->groups) + sizeof(*book->tallies)) +
                     book->block_group_count * block_group +
                     reader->most_deaths * sizeof(*book->deaths) +
                     book->picture_count * sizeof(*book->pictures));
}

void reader_add_peaks(const struct reader *reader, struct totals *peaks)
{
    const struct book *book = reader->book;
    for (int kind = 0; kind < KIND_COUNT; kind++) {
        peaks->counts[kind] += recording_clamp(book->counts[kind].peak);
        peaks->bytes[kind] += recording_clamp(book->bytes[kind].peak);
    }
    peaks->gpu_bytes += recording_clamp(book->gpu_bytes.peak);
}

static void close_groups(GPtrArray *groups, int cycle)
{
    for (guint id = 0; id < groups->len; id++)
        if (groups->pdata[id])
            group_record(groups->pdata[id], cycle, 0, 0);
    g_ptr_array_unref(groups);
}

void reader_destroy(struct reader *reader, int cycle)
{
    if (!reader)
        return;
    int pictures = 0;
    for (guint id = 1; id < reader->groups->len && pictures < BOOK_PICTURES; id++) {
        struct group *group = reader->groups->pdata[id];
        uint32_t picture = READ_ONCE(reader->book->groups[id].picture);
        if (group && picture && picture <= BOOK_PICTURES) {
            group->pixels =
                g_bytes_new(&reader->book->pictures[picture - 1], sizeof(struct book_picture));
            pictures++;
        }
    }
    close_groups(reader->groups, cycle);
    close_groups(reader->block_groups, cycle);
    script_paths_finish(&reader->scripts);
    g_hash_table_unref(reader->sites);
    g_hash_table_unref(reader->modules);
    g_array_unref(reader->tallies);
    g_array_unref(reader->earlier_tallies);
    g_array_unref(reader->seen);
    g_free(reader);
}
