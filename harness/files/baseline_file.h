/* baseline_file.h: baselines as JSON files. */
#pragma once

#include "files/fields.h"
#include "model/baseline.h"

enum { BASELINE_MAX_BYTES = 16 << 20 };

/* Results hold these structs too. */
extern const struct field baseline_metric_fields[];
extern const struct field group_summary_fields[];
extern const struct field leak_cause_fields[];
void *leak_cause_add(void *owner, GPtrArray *causes);
void *group_summary_add(void *owner, GPtrArray *groups);

/* The caller owns what these return. NULL on failure. */
struct baseline *baseline_parse(const char *path, const GString *text, GError **error);
char *baseline_format(const struct baseline *baseline);

/* Sets `*out` to NULL if nothing has that name. A file that cannot be read is a failure. */
bool baseline_load(const char *path, struct baseline **out, GError **error);

/* Changes `baseline`, which is empty if there was none. Returns whether it did. */
typedef bool (*baseline_edit_fn)(struct baseline *baseline, void *data);
/* Reads, edits and replaces the file while other updates wait. Creates its folder if need be. */
bool baseline_update(const char *path, baseline_edit_fn edit, void *data, GError **error);
