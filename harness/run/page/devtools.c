/* devtools.c: see devtools.h. */
#include "run/page/devtools.h"

#include "model/each.h"

#include <string.h>

struct question {
    char *session;
    bool is_open;
    cJSON *reply;
};

static void destroy_question(void *data)
{
    struct question *question = data;
    g_free(question->session);
    cJSON_Delete(question->reply);
    g_free(question);
}

void devtools_init(struct devtools *devtools, void (*on_event)(cJSON *, void *), void *data)
{
    *devtools = (struct devtools){
        .incoming = g_string_new(""),
        .outgoing = g_string_new(""),
        .questions = g_hash_table_new_full(NULL, NULL, NULL, destroy_question),
        .on_event = on_event,
        .data = data,
    };
}

void devtools_finish(struct devtools *devtools)
{
    if (!devtools->questions)
        return;
    g_string_free(devtools->incoming, TRUE);
    g_string_free(devtools->outgoing, TRUE);
    g_clear_pointer(&devtools->questions, g_hash_table_unref);
}

static struct question *find(const struct devtools *devtools, int id)
{
    return g_hash_table_lookup(devtools->questions, GINT_TO_POINTER(id));
}

/* A target that has gone answers nothing more. */
static void close_questions(const struct devtools *devtools, const char *session)
{
    FOR_EACH_PAIR (id, value, devtools->questions) {
        struct question *question = value;
        question->is_open &= g_strcmp0(question->session, session) != 0;
    }
}

static void take_message(struct devtools *devtools, cJSON *message)
{
    const char *method = loose_text(message, "method");
    struct question *question = find(devtools, (int)loose_number(message, "id"));
    if (g_str_equal(method, "Target.detachedFromTarget"))
        close_questions(devtools, loose_text(message, "params.sessionId"));
    if (*method) {
        devtools->on_event(message, devtools->data);
    } else if (question && question->is_open) {
        question->is_open = false;
        question->reply = message;
    } else {
        cJSON_Delete(message);
    }
}

void devtools_receive(struct devtools *devtools, const char *bytes, size_t size)
{
    GString *incoming = devtools->incoming;
    for (const char *end = bytes + size; bytes < end;) {
        size_t length = strnlen(bytes, end - bytes);
        g_string_append_len(incoming, bytes, (gssize)length);
        if (bytes + length == end)
            return;
        bytes += length + 1;
        take_message(devtools, loose_parse(incoming->str, incoming->len));
        g_string_truncate(incoming, 0);
    }
}

static G_GNUC_PRINTF(4, 0) void send_message(struct devtools *devtools, const char *session,
                                             const char *method, const char *params, va_list values)
{
    GString *out = devtools->outgoing;
    g_autofree char *quoted = session ? loose_quote(session) : NULL;
    g_string_append_printf(out, "{\"id\":%d,\"method\":\"%s\",", ++devtools->last_id, method);
    if (quoted)
        g_string_append_printf(out, "\"sessionId\":%s,", quoted);
    g_string_append(out, "\"params\":{");
    if (params)
        g_string_append_vprintf(out, params, values);
    g_string_append_len(out, "}}", sizeof("}}"));
}

void devtools_tell(struct devtools *devtools, const char *session, const char *method,
                   const char *params, ...)
{
    va_list values;
    va_start(values, params);
    send_message(devtools, session, method, params, values);
    va_end(values);
}

int devtools_ask(struct devtools *devtools, const char *session, const char *method,
                 const char *params, ...)
{
    va_list values;
    va_start(values, params);
    send_message(devtools, session, method, params, values);
    va_end(values);
    struct question *question = g_new(struct question, 1);
    *question = (struct question){g_strdup(session), true, NULL};
    g_hash_table_insert(devtools->questions, GINT_TO_POINTER(devtools->last_id), question);
    return devtools->last_id;
}

bool devtools_is_open(const struct devtools *devtools, int id)
{
    const struct question *question = find(devtools, id);
    return question && question->is_open;
}

cJSON *devtools_take(struct devtools *devtools, int id)
{
    struct question *question = find(devtools, id);
    cJSON *reply = question ? g_steal_pointer(&question->reply) : NULL;
    g_hash_table_remove(devtools->questions, GINT_TO_POINTER(id));
    return reply;
}
