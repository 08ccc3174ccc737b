/* console.c: see console.h. */
#include "run/page/console.h"

#include "run/page/browser.h"

#include <string.h>

/* `object` is a Runtime.RemoteObject. */
static const char *describe(const cJSON *object)
{
    const cJSON *value = loose_get(object, "value");
    if (cJSON_IsString(value))
        return value->valuestring;
    if (cJSON_IsBool(value) || cJSON_IsNull(value))
        return cJSON_IsNull(value) ? "null" : cJSON_IsTrue(value) ? "true" : "false";
    return loose_text(object, loose_get(object, "description") ? "description" : "type");
}

char *console_format_call(const cJSON *call)
{
    GString *text = g_string_new("");
    const cJSON *arguments = loose_get(call, "args"), *next = arguments ? arguments->child : NULL;
    if (next && cJSON_IsString(loose_get(next, "value"))) {
        const char *format = describe(next);
        for (next = next->next; *format; format++) {
            if (!next || format[0] != '%' || !format[1] || !strchr("sdifoOc", format[1])) {
                g_string_append_c(text, *format);
                continue;
            }
            /* That one is a style. */
            if (*++format != 'c')
                g_string_append(text, describe(next));
            next = next->next;
        }
    }
    for (; next; next = next->next)
        g_string_append_printf(text, "%s%s", text->len ? " " : "", describe(next));
    return g_string_free(text, FALSE);
}

char *console_format_exception(const cJSON *details)
{
    const cJSON *exception = loose_get(details, "exception");
    GString *text = g_string_new(exception ? describe(exception) : loose_text(details, "text"));
    g_string_replace(text, "http://" BROWSER_LOCAL_HOST "/", "", 0);
    return g_string_free(text, FALSE);
}
