/* recorded_groups.c: see recorded_groups.h. A site or a group is referred to by its place in its
 * list, from 1. */
#include "files/recorded_groups.h"

#include "files/fields.h"
#include "model/each.h"

enum {
    CHANGE_FIGURES = 3,
    DEATH_FIGURES = 4,
    PICTURE_BYTES = RECORDING_PICTURE_SIDE * RECORDING_PICTURE_SIDE * 4
};

struct stored_frame {
    char *file, *function;
    int64_t position;
    int owner;
};

struct stored_group {
    char *kind, *label, *screen, *name, *format, *state, *skipped_call;
    int flags, target, height, depth, samples, driven_cycles;
    int site, script, caller, dropped_by, owner, holder, held;
    int64_t width, peak_bytes;
    bool is_idles;
    GBytes *pixels;
    GArray *changes, *deaths; /* Each struct's members, one after the other. */
};

static const struct field stored_frame_fields[] = {
    {FIELD(stored_frame, file, FIELD_STRING)},
    {FIELD(stored_frame, function, FIELD_STRING), .flags = FIELD_SPARSE},
    {FIELD(stored_frame, position, FIELD_INT64)},
    {FIELD(stored_frame, owner, FIELD_INT), .flags = FIELD_SPARSE},
    {0},
};

#define SPARSE(member, type) FIELD(stored_group, member, type), .flags = FIELD_SPARSE
static const struct field group_fields[] = {
    {FIELD(stored_group, kind, FIELD_STRING), .flags = FIELD_REQUIRED},
    {SPARSE(flags, FIELD_INT)},
    {SPARSE(site, FIELD_INT)},
    {SPARSE(script, FIELD_INT)},
    {SPARSE(caller, FIELD_INT)},
    {SPARSE(label, FIELD_STRING)},
    {SPARSE(screen, FIELD_STRING)},
    {SPARSE(driven_cycles, FIELD_INT)},
    {SPARSE(is_idles, FIELD_BOOL)},
    {SPARSE(name, FIELD_STRING)},
    {SPARSE(target, FIELD_INT)},
    {SPARSE(width, FIELD_INT64)},
    {SPARSE(height, FIELD_INT)},
    {SPARSE(depth, FIELD_INT)},
    {SPARSE(samples, FIELD_INT)},
    {SPARSE(format, FIELD_STRING)},
    {SPARSE(pixels, FIELD_BYTES)},
    {SPARSE(state, FIELD_STRING)},
    {SPARSE(skipped_call, FIELD_STRING)},
    {SPARSE(dropped_by, FIELD_INT)},
    {SPARSE(owner, FIELD_INT)},
    {SPARSE(holder, FIELD_INT)},
    {SPARSE(held, FIELD_INT)},
    {SPARSE(peak_bytes, FIELD_INT64)},
    {SPARSE(changes, FIELD_SERIES)},
    {SPARSE(deaths, FIELD_SERIES)},
    {0},
};

static int place_of(GHashTable *places, const void *item)
{
    return GPOINTER_TO_INT(g_hash_table_lookup(places, item));
}

/* Appends it to `sites` at its first use. */
static int write_site(cJSON *sites, GHashTable *places, const struct site *site)
{
    if (!site || place_of(places, site))
        return place_of(places, site);
    cJSON *frames = cJSON_CreateArray();
    for (const struct site_frame *at = site->frames; at < site->frames + site->count; at++) {
        struct stored_frame frame = {(char *)at->file, (char *)at->function, (int64_t)at->position,
                                     (int)at->owner};
        cJSON_AddItemToArray(frames, fields_write(stored_frame_fields, &frame));
    }
    cJSON_AddItemToArray(sites, frames);
    g_hash_table_insert(places, (void *)site, GUINT_TO_POINTER(g_hash_table_size(places) + 1));
    return place_of(places, site);
}

static void flatten_history(const struct group *group, GArray *changes, GArray *deaths)
{
    for (guint i = 0; i < group->changes->len; i++) {
        struct group_change at = g_array_index(group->changes, struct group_change, i);
        g_array_append_vals(changes, (int64_t[]){at.cycle, at.count, at.bytes}, CHANGE_FIGURES);
    }
    for (guint i = 0; i < group->deaths->len; i++) {
        struct group_death at = g_array_index(group->deaths, struct group_death, i);
        g_array_append_vals(deaths, (int64_t[]){at.cycle, at.born, at.count, at.bytes},
                            DEATH_FIGURES);
    }
}

void recorded_groups_write(cJSON *root, const struct recording *recording)
{
    cJSON *sites = cJSON_AddArrayToObject(root, "sites");
    cJSON *groups = cJSON_AddArrayToObject(root, "groups");
    g_autoptr(GHashTable) site_places = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < recording->groups->len; i++)
        g_hash_table_insert(places, recording->groups->pdata[i], GUINT_TO_POINTER(i + 1));

    FOR_EACH (struct group, group, recording->groups) {
        g_autoptr(GArray) changes = g_array_new(FALSE, FALSE, sizeof(int64_t));
        g_autoptr(GArray) deaths = g_array_new(FALSE, FALSE, sizeof(int64_t));
        flatten_history(group, changes, deaths);
        struct stored_group stored = {
            .kind = (char *)kind_infos[group->kind].noun,
            .label = (char *)group->label,
            .screen = (char *)group->screen,
            .driven_cycles = group->driven_cycles,
            .is_idles = group->is_idles,
            .name = (char *)group->name,
            .format = (char *)group->format,
            .state = (char *)group->state,
            .skipped_call = (char *)group->skipped_call,
            .flags = (int)group->flags,
            .target = (int)group->target,
            .height = group->height,
            .depth = group->depth,
            .samples = group->samples,
            .dropped_by = place_of(places, group->dropped_by),
            .owner = place_of(places, group->owner),
            .holder = place_of(places, group->holder),
            .held = place_of(places, group->held),
            .width = (int64_t)group->width,
            .peak_bytes = group->peak_bytes,
            .pixels = group->pixels,
            .changes = changes,
            .deaths = deaths,
        };
        stored.site = write_site(sites, site_places, group->site);
        stored.script = write_site(sites, site_places, group->script);
        stored.caller = write_site(sites, site_places, group->caller);
        cJSON_AddItemToArray(groups, fields_write(group_fields, &stored));
    }
}

struct reading {
    const struct json *json;
    struct recording *recording;
    GPtrArray *sites;
    bool dangles; /* A reference leads beyond its list. */
};

/* Frees `text`. */
static const char *keep(const struct reading *reading, char *text)
{
    const char *kept = recording_intern_text(reading->recording, text);
    g_free(text);
    return kept;
}

static bool read_site(struct reading *reading, const cJSON *frames, GError **error)
{
    bool valid = cJSON_IsArray(frames) ||
                 json_fail(reading->json, frames, error, "a site must be a list of frames");
    struct site *site =
        g_malloc0(sizeof(*site) + cJSON_GetArraySize(frames) * sizeof(*site->frames));
    for (const cJSON *item = frames->child; valid && item; item = item->next) {
        struct stored_frame frame = {0};
        valid = fields_read(reading->json, item, stored_frame_fields, &frame, error);
        site->frames[site->count++] = (struct site_frame){
            keep(reading, frame.file), keep(reading, frame.function), (uint64_t)frame.position,
            .owner = CLAMP(frame.owner, OWNER_BY_PATH, OWNER_LIBRARY)};
    }
    g_ptr_array_add(reading->sites, (void *)recording_intern_site(reading->recording, site));
    return valid;
}

static void *follow(struct reading *reading, const GPtrArray *list, int place)
{
    reading->dangles |= (guint)place > list->len;
    return place > 0 && (guint)place <= list->len ? list->pdata[place - 1] : NULL;
}

/* False unless the cycles are the run's, and in order. */
static bool read_history(struct group *group, const GArray *changes, const GArray *deaths,
                         int cycles)
{
    int64_t previous = -1;
    for (guint i = 0; i + CHANGE_FIGURES <= changes->len; i += CHANGE_FIGURES) {
        const int64_t *at = &g_array_index(changes, int64_t, i);
        if (at[0] <= previous || at[0] > cycles)
            return false;
        group_record(group, (int)(previous = at[0]), recording_clamp(at[1]),
                     recording_clamp(at[2]));
    }
    previous = 0;
    for (guint i = 0; i + DEATH_FIGURES <= deaths->len; i += DEATH_FIGURES) {
        const int64_t *at = &g_array_index(deaths, int64_t, i);
        if (at[0] < previous || at[0] > cycles || at[1] < 0 || at[1] >= at[0])
            return false;
        group_record_death(group,
                           (struct group_death){(int)(previous = at[0]), (int)at[1], at[2], at[3]});
    }
    return changes->len % CHANGE_FIGURES == 0 && deaths->len % DEATH_FIGURES == 0;
}

static bool read_group(struct reading *reading, const cJSON *object, struct group *group,
                       GError **error)
{
    const GPtrArray *groups = reading->recording->groups;
    g_autoptr(GArray) changes = g_array_new(FALSE, FALSE, sizeof(int64_t));
    g_autoptr(GArray) deaths = g_array_new(FALSE, FALSE, sizeof(int64_t));
    struct stored_group stored = {.changes = changes, .deaths = deaths};
    bool valid = fields_read(reading->json, object, group_fields, &stored, error);
    const char *noun = keep(reading, stored.kind);
    *group = (struct group){
        .flags = stored.flags,
        .site = follow(reading, reading->sites, stored.site),
        .script = follow(reading, reading->sites, stored.script),
        .caller = follow(reading, reading->sites, stored.caller),
        .label = keep(reading, stored.label),
        .screen = keep(reading, stored.screen),
        .driven_cycles = stored.driven_cycles,
        .is_idles = stored.is_idles,
        .name = keep(reading, stored.name),
        .target = stored.target,
        .width = (uint64_t)stored.width,
        .height = stored.height,
        .depth = stored.depth,
        .samples = stored.samples,
        .format = keep(reading, stored.format),
        .pixels = stored.pixels,
        .state = keep(reading, stored.state),
        .skipped_call = keep(reading, stored.skipped_call),
        .dropped_by = follow(reading, groups, stored.dropped_by),
        .owner = follow(reading, groups, stored.owner),
        .holder = follow(reading, groups, stored.holder),
        .held = follow(reading, groups, stored.held),
        .changes = group->changes,
        .deaths = group->deaths,
        .peak_bytes = recording_clamp(stored.peak_bytes),
    };
    if (!valid)
        return false;
    const char *fault = NULL;
    if (!kind_from_noun(noun, &group->kind))
        fault = "this kind of object is unknown";
    else if (reading->dangles)
        fault = "this refers to a site or a group that is not in the file";
    else if (group->pixels && g_bytes_get_size(group->pixels) != PICTURE_BYTES)
        fault = "\"pixels\" has the wrong size";
    else if (!read_history(group, changes, deaths, reading->recording->measured->cycles))
        fault = "\"changes\" and \"deaths\" must go through the run's cycles in order";
    return !fault || json_fail(reading->json, object, error, "%s", fault);
}

bool recorded_groups_read(const struct json *json, struct recording *recording, GError **error)
{
    const cJSON *sites = fields_require(json, json->root, "sites", cJSON_Array, error);
    const cJSON *groups =
        sites ? fields_require(json, json->root, "groups", cJSON_Array, error) : NULL;
    if (!groups)
        return false;
    g_autoptr(GPtrArray) site_list = g_ptr_array_new();
    struct reading reading = {json, recording, site_list, false};
    for (const cJSON *item = sites->child; item; item = item->next)
        if (!read_site(&reading, item, error))
            return false;
    /* All at once, since a group may refer to a later one. */
    for (const cJSON *item = groups->child; item; item = item->next)
        recording_add_group(recording, 0);
    guint index = 0;
    for (const cJSON *item = groups->child; item; item = item->next)
        if (!read_group(&reading, item, recording->groups->pdata[index++], error))
            return false;
    return true;
}
