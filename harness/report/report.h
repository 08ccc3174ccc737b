/* report.h: turns results into text for people and for CI systems.
 *
 * `results` is an array of struct result. Every function that returns a string returns valid
 * UTF-8 that the caller frees with g_free, and none can fail. */
#pragma once

#include "model/result.h"

#include <stdio.h>

/* Whether `stream` is a terminal that shows colour, and NO_COLOR is not set. */
bool report_wants_color(FILE *stream);
/* `text`, which may be any bytes, with control characters other than newline spelt out. */
char *report_safe_text(const char *text);

/* One result, ending in a single newline. Put an empty line between two. */
char *report_terminal(const struct result *result, bool color);
/* The closing lines after several results; "" for fewer than two. */
char *report_summary(const GPtrArray *results, bool color);

char *report_junit(const GPtrArray *results);
/* For two results that were measured. */
char *report_diff(const struct result *before, const struct result *after);
char *report_markdown(const GPtrArray *results);
char *report_html(const GPtrArray *results);
/* Levels and peaks for github-action-benchmark's `customSmallerIsBetter` tool. */
char *report_benchmark(const GPtrArray *results);
/* Levels and peaks in the Bencher Metric Format. A Bencher project takes one version only: new
 * ones take version 1, and older ones version 0. */
char *report_bencher(const GPtrArray *results);
char *report_bencher_v0(const GPtrArray *results);
/* GitHub Actions workflow commands for stdout that put each finding on its line; "" if all
 * passed. `workspace` is $GITHUB_WORKSPACE, to which paths are made relative; it may be NULL. */
char *report_annotations(const GPtrArray *results, const char *workspace);

/* A line on stderr that shows the running workloads, drawn only if stderr is a terminal. Any
 * thread may call. */
struct progress;

struct progress *progress_create(int workload_count);
/* Erases the line. Accepts NULL. */
void progress_destroy(struct progress *progress);
/* Call with `cycle` 0 as a workload starts. `total` is 0 when unknown. */
void progress_update(struct progress *progress, const char *workload, int cycle, int total);
void progress_finish(struct progress *progress, const char *workload);
/* Writes `text` to `stream` and flushes it, with the line out of the way. */
void progress_print(struct progress *progress, FILE *stream, const char *text);
