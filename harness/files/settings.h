/* settings.h: the keys that describe work. A workload file and the options share them. */
#pragma once

#include "files/json.h"
#include "model/workload.h"

/* A workload whose script has not yet become a command. Owns every member. */
struct settings {
    struct workload *workload;
    char *script;
    char *backend;
    GTree *params; /* Name -> the value as the engine takes it. */
};

void settings_init(struct settings *settings);
void settings_finish(struct settings *settings);
typedef struct settings settings_scope;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(settings_scope, settings_finish)

/* Lays the members of `object` over what is set. `json` is the file that they come from, or NULL
 * for options; it decides how an error names its place. */
bool settings_apply(struct settings *settings, const cJSON *object, const struct json *json,
                    GError **error);
/* Once all of them are in. */
bool settings_check(const struct settings *settings, GError **error);
