/* snapshot.h: reads one of V8's heap snapshots as it arrives, and keeps only its graph. */
#pragma once

#include "run/page/script_text.h"

#include <stdint.h>

enum node_type { NODE_OTHER, NODE_OBJECT, NODE_CLOSURE, NODE_NATIVE, NODE_SYNTHETIC };
enum edge_type {
    EDGE_INTERNAL,
    EDGE_VARIABLE,
    EDGE_ELEMENT,
    EDGE_PROPERTY,
    EDGE_HIDDEN,
    EDGE_WEAK
};

struct node {
    enum node_type type;
    uint32_t name, id;
    uint32_t first_edge, end_edge;
};

struct edge {
    enum edge_type type;
    uint32_t name; /* For an element or a hidden edge, an index instead. */
    uint32_t to;
};

struct snapshot;

struct snapshot *snapshot_create(void);
void snapshot_destroy(struct snapshot *snapshot);

void snapshot_feed(struct snapshot *snapshot, const char *text, size_t size);
/* False unless it is whole and every edge leads to a node. The rest needs it to be true. */
bool snapshot_complete(struct snapshot *snapshot);

/* Nodes and edges are numbered from 0, which is the root. */
uint32_t snapshot_count_nodes(const struct snapshot *snapshot);
struct node snapshot_node(const struct snapshot *snapshot, uint32_t index);
struct edge snapshot_edge(const struct snapshot *snapshot, uint32_t index);
/* The node with that id, or 0. */
uint32_t snapshot_find(const struct snapshot *snapshot, int64_t id);

/* A name as JSON has it, in quotes. It is "\"\"" if there is none. */
const char *snapshot_raw_name(const struct snapshot *snapshot, uint32_t name);
/* The caller frees it. */
char *snapshot_name(const struct snapshot *snapshot, uint32_t name);
/* Where a function, or an object's constructor, begins. False if the node has no such place. */
bool snapshot_locate(const struct snapshot *snapshot, uint32_t node, int64_t *script_id,
                     struct spot *spot);
