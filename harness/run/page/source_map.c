/* source_map.c: see source_map.h. */
#include "run/page/source_map.h"

#include "run/page/loose_json.h"

#include <string.h>

/* A segment's fields, each relative to that of the one before. */
enum { COLUMN, SOURCE, SOURCE_LINE, SOURCE_COLUMN, NAME, FIELDS };
enum { MAX_FIGURE = 1 << 29, UNMAPPED = -1 };

struct segment {
    int line, column;
    int source, source_line, source_column;
};

struct source_map {
    GArray *sources, *segments;
};

static void clear_source(void *data)
{
    struct map_source *source = data;
    g_free(source->name);
    g_free(source->content);
}

void source_map_destroy(struct source_map *map)
{
    if (!map)
        return;
    g_array_unref(map->sources);
    g_array_unref(map->segments);
    g_free(map);
}

static const cJSON *first_of(const cJSON *object, const char *key)
{
    const cJSON *list = loose_get(object, key);
    return cJSON_IsArray(list) ? list->child : NULL;
}

static void read_sources(GArray *sources, const cJSON *object)
{
    guint first = sources->len;
    const char *root = loose_text(object, "sourceRoot");
    const char *slash = *root && !g_str_has_suffix(root, "/") ? "/" : "";
    const cJSON *contents = first_of(object, "sourcesContent");
    for (const cJSON *name = first_of(object, "sources"); name;) {
        const char *content = loose_next_text(&contents);
        struct map_source source = {g_strconcat(root, slash, loose_next_text(&name), NULL),
                                    *content ? g_strdup(content) : NULL, false};
        g_array_append_val(sources, source);
    }
    const cJSON *ignored = first_of(object, "ignoreList");
    for (ignored = ignored ? ignored : first_of(object, "x_google_ignoreList"); ignored;) {
        int64_t index = loose_next_number(&ignored);
        if (index >= 0 && index < sources->len - first)
            g_array_index(sources, struct map_source, first + index).is_ignored = true;
    }
}

static int digit_value(char digit)
{
    return g_ascii_isupper(digit)   ? digit - 'A'
           : g_ascii_islower(digit) ? digit - 'a' + 26
           : g_ascii_isdigit(digit) ? digit - '0' + 52
           : digit == '+'           ? 62
           : digit == '/'           ? 63
                                    : -1;
}

/* Adds a base64 VLQ to `field`: five bits a digit, the lowest first, of which the first is the
 * sign. */
static bool add_number(const char **at, int64_t *field)
{
    enum { BITS = 5, GOES_ON = 1 << BITS };
    int64_t value = 0;
    for (int shift = 0, digit = GOES_ON; digit & GOES_ON; shift += BITS, ++*at) {
        if ((digit = digit_value(**at)) < 0 || shift > 30)
            return false;
        value |= (int64_t)(digit % GOES_ON) << shift;
    }
    *field += value & 1 ? -(value >> 1) : value >> 1;
    return *field >= -MAX_FIGURE && *field <= MAX_FIGURE;
}

static bool read_section(struct source_map *map, const cJSON *object, int64_t line, int64_t column)
{
    int64_t first = map->sources->len, fields[FIELDS] = {[COLUMN] = column};
    const char *at = cJSON_GetStringValue(loose_get(object, "mappings"));
    if (!at || line < 0 || line > MAX_FIGURE)
        return false;
    read_sources(map->sources, object);
    while (*at) {
        int count = 0;
        for (; *at && *at != ',' && *at != ';'; count++)
            if (count == FIELDS || !add_number(&at, &fields[count]))
                return false;
        bool is_mapped = count > SOURCE_COLUMN && fields[SOURCE] >= 0 &&
                         first + fields[SOURCE] < map->sources->len && fields[SOURCE_LINE] >= 0 &&
                         fields[SOURCE_COLUMN] >= 0;
        struct segment segment = {line, fields[COLUMN],
                                  is_mapped ? first + fields[SOURCE] : UNMAPPED,
                                  fields[SOURCE_LINE], fields[SOURCE_COLUMN]};
        if (count > 0)
            g_array_append_val(map->segments, segment);
        if (*at == ';') {
            line++;
            fields[COLUMN] = 0;
        }
        at += *at != '\0';
    }
    return true;
}

static int compare_segments(const void *first, const void *second)
{
    const struct segment *a = first, *b = second;
    return a->line != b->line ? a->line - b->line : a->column - b->column;
}

/* They nearly always are in order already. */
static void sort_segments(GArray *segments)
{
    const struct segment *all = (const void *)segments->data;
    for (guint i = 1; i < segments->len; i++) {
        if (compare_segments(&all[i - 1], &all[i]) > 0) {
            g_array_sort(segments, compare_segments);
            return;
        }
    }
}

struct source_map *source_map_parse(char *text, size_t size)
{
    /* A server may put a line such as )]}' in front. */
    char *start = memchr(text, '{', size);
    g_autoptr(cJSON) root = start ? loose_parse(start, size - (start - text)) : NULL;
    struct source_map *map = g_new(struct source_map, 1);
    *map = (struct source_map){g_array_new(FALSE, FALSE, sizeof(struct map_source)),
                               g_array_new(FALSE, FALSE, sizeof(struct segment))};
    g_array_set_clear_func(map->sources, clear_source);

    const cJSON *section = first_of(root, "sections");
    bool is_valid = section || read_section(map, root, 0, 0);
    for (; is_valid && section; section = section->next)
        is_valid =
            read_section(map, loose_get(section, "map"), loose_number(section, "offset.line"),
                         loose_number(section, "offset.column"));
    if (is_valid)
        sort_segments(map->segments);
    else
        g_clear_pointer(&map, source_map_destroy);
    return map;
}

struct map_origin source_map_find(const struct source_map *map, int line, int column)
{
    if (!map)
        return (struct map_origin){0};
    const struct segment *all = (const void *)map->segments->data;
    struct segment wanted = {CLAMP(line, 0, MAX_FIGURE), CLAMP(column, 0, MAX_FIGURE), 0, 0, 0};
    guint after = 0;
    for (guint end = map->segments->len; after < end;) {
        guint middle = after + (end - after) / 2;
        if (compare_segments(&all[middle], &wanted) <= 0)
            after = middle + 1;
        else
            end = middle;
    }
    const struct segment *found = after > 0 ? &all[after - 1] : NULL;
    if (!found || found->line != line || found->source == UNMAPPED)
        return (struct map_origin){0};
    return (struct map_origin){&g_array_index(map->sources, struct map_source, found->source),
                               found->source_line, found->source_column};
}
