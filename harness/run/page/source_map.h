/* source_map.h: where generated JavaScript came from (ECMA-426). Lines and columns are from 0. */
#pragma once

#include <glib.h>
#include <stdbool.h>

struct map_source {
    char *name;    /* With the map's sourceRoot in front. */
    char *content; /* NULL: the map does not have it. */
    bool is_ignored;
};

struct map_origin {
    const struct map_source *source; /* NULL: the place is not mapped. */
    int line, column;
};

struct source_map;

/* NULL if it is no valid map. Changes `text`. */
struct source_map *source_map_parse(char *text, size_t size);
/* Accepts NULL, as does the next. */
void source_map_destroy(struct source_map *map);
struct map_origin source_map_find(const struct source_map *map, int line, int column);
