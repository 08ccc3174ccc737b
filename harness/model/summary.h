/* summary.h: what a program holds, by what survives a rebuild. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* The objects that have these first five in common. A baseline of format 1 has no `from` or `what`.
 */
struct group_summary {
    char *metric;   /* The one that they are filed under, such as "textures". */
    char *function; /* The program's own innermost native function, or else its module. */
    char *from;  /* The user's innermost functions, as in "load < battle < main". NULL: unknown. */
    char *label; /* NULL: none. */
    char *what;  /* "512x512 RGBA8 texture". NULL: they vary. */

    int64_t count; /* Settled. */
    int64_t bytes;
    int64_t peak_bytes;
    bool driven; /* Most cycles of --drive make them. */
    char *lines; /* A hash of the text of each way there, to tell a new line from an old one. May be
                    NULL. */
    char *place; /* "game.c:37". A baseline has none, since lines move. */
};

int group_summary_compare(const struct group_summary *a, const struct group_summary *b);
/* Whether they are GL's, whose figures are exact and the same everywhere. */
bool group_summary_is_gpu(const struct group_summary *summary);
/* An empty array that owns its struct group_summary elements. */
GPtrArray *group_summaries_create(void);
/* Appends a copy of `original`, and returns it. */
struct group_summary *group_summaries_add(GPtrArray *summaries,
                                          const struct group_summary *original);
/* Into the order of group_summary_compare. */
void group_summaries_sort(GPtrArray *summaries);
