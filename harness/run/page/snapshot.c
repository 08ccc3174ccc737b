/* snapshot.c: see snapshot.h.
 *
 * It is one JSON object, of which the lists of numbers can have a hundred million. So only its
 * header goes through cJSON, which would need ten times the text's size. */
#include "run/page/snapshot.h"

#include "run/page/loose_json.h"

#include <string.h>

enum { MAX_TYPES = 32, MAX_ENTRIES = 1 << 29 };

enum table_id { NODES, EDGES, LOCATIONS, TABLES };
enum { TYPE, NAME, NODE_ID = 2, EDGE_COUNT, TO_NODE = 2 };
enum { OBJECT, SCRIPT, LINE, COLUMN, MAX_COLUMNS };

static const struct layout {
    const char *key, *fields;
    const char *columns[MAX_COLUMNS];
} layouts[TABLES] = {
    [NODES] = {"\"nodes\"", "meta.node_fields", {"type", "name", "id", "edge_count"}},
    [EDGES] = {"\"edges\"", "meta.edge_fields", {"type", "name_or_index", "to_node"}},
    [LOCATIONS] = {"\"locations\"",
                   "meta.location_fields",
                   {"object_index", "script_id", "line", "column"}},
};

/* Rows of `width` numbers. */
struct table {
    GArray *numbers;
    guint width, rows, columns[MAX_COLUMNS];
};

struct snapshot {
    struct table tables[TABLES];
    GString *header, *names;
    GArray *name_offsets, *first_edges;
    uint8_t node_types[MAX_TYPES], edge_types[MAX_TYPES];

    /* Where the text has got to. */
    int depth;
    bool is_in_string, is_escaped, is_in_number, has_ended;
    uint32_t number;
    GString *key;
    GArray *numbers; /* Where the member's numbers go, or NULL. */
    GString *text;   /* Likewise for its text. */
};

struct snapshot *snapshot_create(void)
{
    struct snapshot *snapshot = g_new0(struct snapshot, 1);
    for (int id = 0; id < TABLES; id++)
        snapshot->tables[id].numbers = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    snapshot->header = g_string_new("");
    snapshot->names = g_string_new("");
    snapshot->key = g_string_new("");
    snapshot->name_offsets = g_array_new(FALSE, FALSE, sizeof(size_t));
    snapshot->first_edges = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    return snapshot;
}

void snapshot_destroy(struct snapshot *snapshot)
{
    if (!snapshot)
        return;
    for (int id = 0; id < TABLES; id++)
        g_array_unref(snapshot->tables[id].numbers);
    g_string_free(snapshot->header, TRUE);
    g_string_free(snapshot->names, TRUE);
    g_string_free(snapshot->key, TRUE);
    g_array_unref(snapshot->name_offsets);
    g_array_unref(snapshot->first_edges);
    g_free(snapshot);
}

static void begin_member(struct snapshot *snapshot)
{
    const char *key = snapshot->key->str;
    for (int id = 0; id < TABLES; id++)
        if (g_str_equal(key, layouts[id].key))
            snapshot->numbers = snapshot->tables[id].numbers;
    snapshot->text = g_str_equal(key, "\"snapshot\"")  ? snapshot->header
                     : g_str_equal(key, "\"strings\"") ? snapshot->names
                                                       : NULL;
}

static void take_quoted(struct snapshot *snapshot, char byte)
{
    GString *text = snapshot->depth == 1 ? snapshot->key : snapshot->text;
    bool begins = !snapshot->is_in_string;
    snapshot->is_in_string = begins || snapshot->is_escaped || byte != '"';
    snapshot->is_escaped = !snapshot->is_escaped && byte == '\\';
    if (!text)
        return;
    if (begins && text == snapshot->key)
        g_string_truncate(text, 0);
    if (begins && text == snapshot->names && snapshot->name_offsets->len < MAX_ENTRIES)
        g_array_append_val(snapshot->name_offsets, text->len);
    g_string_append_c(text, byte);
    if (!snapshot->is_in_string && text == snapshot->names)
        g_string_append_c(text, '\0');
}

static void take_plain(struct snapshot *snapshot, char byte)
{
    if (snapshot->is_in_number && snapshot->numbers && snapshot->numbers->len < MAX_ENTRIES)
        g_array_append_val(snapshot->numbers, snapshot->number);
    snapshot->is_in_number = false;
    snapshot->number = 0;
    if ((byte == '{' || byte == '[') && snapshot->depth < INT_MAX && ++snapshot->depth == 2)
        begin_member(snapshot);
    if (snapshot->text && snapshot->text == snapshot->header)
        g_string_append_c(snapshot->header, byte);
    if ((byte == '}' || byte == ']') && snapshot->depth > 0 && --snapshot->depth <= 1) {
        snapshot->numbers = NULL;
        snapshot->text = NULL;
        snapshot->has_ended = snapshot->depth == 0;
    }
}

void snapshot_feed(struct snapshot *snapshot, const char *text, size_t size)
{
    for (const char *at = text; at < text + size; at++) {
        if (snapshot->is_in_string || *at == '"') {
            take_quoted(snapshot, *at);
        } else if (snapshot->numbers && *at >= '0' && *at <= '9') {
            snapshot->number = snapshot->number * 10 + (uint32_t)(*at - '0');
            snapshot->is_in_number = true;
        } else {
            take_plain(snapshot, *at);
        }
    }
}

/* Its place in a list of strings, or else the list's length. */
static guint place_of(const cJSON *list, const char *name)
{
    guint place = 0;
    for (const cJSON *at = list ? list->child : NULL;
         at && !g_str_equal(loose_next_text(&at), name);)
        place++;
    return place;
}

static bool lay_out(struct table *table, const struct layout *layout, const cJSON *header)
{
    const cJSON *fields = loose_get(header, layout->fields);
    table->width = cJSON_GetArraySize(fields);
    for (int i = 0; i < MAX_COLUMNS && layout->columns[i]; i++)
        if ((table->columns[i] = place_of(fields, layout->columns[i])) == table->width)
            return false;
    table->rows = table->numbers->len / table->width;
    return true;
}

/* `names` are those of our types, from 1. Any other is 0. */
static void read_types(uint8_t *types, const cJSON *header, const char *path,
                       const char *const *names)
{
    const cJSON *list = cJSON_GetArrayItem(loose_get(header, path), 0);
    for (int type = 0; names[type]; type++)
        if (place_of(list, names[type]) < MIN(MAX_TYPES, (guint)cJSON_GetArraySize(list)))
            types[place_of(list, names[type])] = (uint8_t)(type + 1);
}

static uint32_t cell(const struct snapshot *snapshot, enum table_id id, uint32_t row, int column)
{
    const struct table *table = &snapshot->tables[id];
    return g_array_index(table->numbers, uint32_t,
                         (size_t)row * table->width + table->columns[column]);
}

bool snapshot_complete(struct snapshot *snapshot)
{
    g_autoptr(cJSON) header = loose_parse(snapshot->header->str, snapshot->header->len);
    for (int id = 0; id < TABLES; id++)
        if (!lay_out(&snapshot->tables[id], &layouts[id], header))
            return false;
    read_types(snapshot->node_types, header, "meta.node_types",
               (const char *[]){"object", "closure", "native", "synthetic", NULL});
    read_types(snapshot->edge_types, header, "meta.edge_types",
               (const char *[]){"context", "element", "property", "hidden", "weak", NULL});

    uint32_t nodes = snapshot->tables[NODES].rows, edges = snapshot->tables[EDGES].rows, first = 0;
    for (uint32_t node = 0; node < nodes; node++) {
        g_array_append_val(snapshot->first_edges, first);
        if (cell(snapshot, NODES, node, EDGE_COUNT) > edges - first)
            return false;
        first += cell(snapshot, NODES, node, EDGE_COUNT);
    }
    g_array_append_val(snapshot->first_edges, first);
    for (uint32_t edge = 0; edge < edges; edge++)
        if (snapshot_edge(snapshot, edge).to >= nodes)
            return false;
    return snapshot->has_ended && nodes > 0;
}

uint32_t snapshot_count_nodes(const struct snapshot *snapshot)
{
    return snapshot->tables[NODES].rows;
}

struct node snapshot_node(const struct snapshot *snapshot, uint32_t index)
{
    const uint32_t *first = &g_array_index(snapshot->first_edges, uint32_t, index);
    return (struct node){snapshot->node_types[cell(snapshot, NODES, index, TYPE) % MAX_TYPES],
                         cell(snapshot, NODES, index, NAME), cell(snapshot, NODES, index, NODE_ID),
                         first[0], first[1]};
}

struct edge snapshot_edge(const struct snapshot *snapshot, uint32_t index)
{
    return (struct edge){snapshot->edge_types[cell(snapshot, EDGES, index, TYPE) % MAX_TYPES],
                         cell(snapshot, EDGES, index, NAME),
                         cell(snapshot, EDGES, index, TO_NODE) / snapshot->tables[NODES].width};
}

uint32_t snapshot_find(const struct snapshot *snapshot, int64_t id)
{
    for (uint32_t node = 1; node < snapshot_count_nodes(snapshot); node++)
        if (cell(snapshot, NODES, node, NODE_ID) == id)
            return node;
    return 0;
}

const char *snapshot_raw_name(const struct snapshot *snapshot, uint32_t name)
{
    return name < snapshot->name_offsets->len
               ? snapshot->names->str + g_array_index(snapshot->name_offsets, size_t, name)
               : "\"\"";
}

char *snapshot_name(const struct snapshot *snapshot, uint32_t name)
{
    g_autofree char *raw = g_strdup(snapshot_raw_name(snapshot, name));
    g_autoptr(cJSON) string = loose_parse(raw, strlen(raw));
    return g_utf8_make_valid(loose_next_text(&(const cJSON *){string}), -1);
}

bool snapshot_locate(const struct snapshot *snapshot, uint32_t node, int64_t *script_id,
                     struct spot *spot)
{
    size_t wanted = (size_t)node * snapshot->tables[NODES].width;
    for (uint32_t row = 0; row < snapshot->tables[LOCATIONS].rows; row++) {
        if (cell(snapshot, LOCATIONS, row, OBJECT) == wanted) {
            *script_id = cell(snapshot, LOCATIONS, row, SCRIPT);
            *spot = (struct spot){MIN(cell(snapshot, LOCATIONS, row, LINE), INT_MAX / 2),
                                  MIN(cell(snapshot, LOCATIONS, row, COLUMN), INT_MAX / 2)};
            return true;
        }
    }
    return false;
}
