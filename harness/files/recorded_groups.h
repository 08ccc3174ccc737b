/* recorded_groups.h: a recording's "sites" and "groups" as JSON. */
#pragma once

#include "files/json.h"
#include "model/recording.h"

void recorded_groups_write(cJSON *root, const struct recording *recording);
/* The recording has its cycles already. */
bool recorded_groups_read(const struct json *json, struct recording *recording, GError **error);
