/* console.h: puts a page's console messages and exceptions into text. The caller frees it. */
#pragma once

#include "run/page/loose_json.h"

/* For the parameters of Runtime.consoleAPICalled. */
char *console_format_call(const cJSON *call);
/* For a Runtime.ExceptionDetails. */
char *console_format_exception(const cJSON *details);
