/* api.c: the probe's side of plateau.h. */
#include "probe/gate.h"
#include "probe/gl/calls.h"
#include "probe/runtimes/scripts.h"
#include "probe/sites.h"

enum { MAX_GAUGE_NAME = 100 };

void plateau_probe_open(const char *screen);

/* The body of a function that makes one change to the ledger. */
#define RECORD(change)        \
    if (!probe_enter(CALLER)) \
        return;               \
    change;                   \
    probe_unlock();           \
    probe_leave()

/* Where a script is running, its stack stands for the native one. */
#define RECORD_WITH_STACK(change)              \
    RECORD(uint32_t script = script_of_call(); \
           struct ledger *ledger = script ? probe_lock() : site_lock_ledger(); change)

static void api_cycle(void)
{
    if (!probe_enter(CALLER))
        return;
    /* An option that ends cycles some other way wins. */
    if (probe.control->trigger == TRIGGER_API) {
        scripts_measure(self.caller);
        gate_end_cycle();
    }
    scripts_collect(self.caller);
    probe_leave();
}

EXPORT void plateau_probe_open(const char *screen)
{
    if (!probe_enter(CALLER))
        return;
    if (!probe.control->lines_open)
        channel_open_screen(probe.control, screen ? screen : "");
    probe_leave();
}

static void set_gauge(const char *name, int64_t value)
{
    struct book *book = probe.book;
    uint32_t text = name ? text_intern(name, strnlen(name, MAX_GAUGE_NAME)) : 0;
    uint32_t i = 0;
    while (i < book->gauge_count && book->gauges[i].name != text)
        i++;
    if (i == BOOK_GAUGES) {
        probe_report(TROUBLE_TOO_MANY_GAUGES);
    } else if (i < book->gauge_count) {
        book_level_set(&book->gauges[i].level, value);
    } else {
        book->gauges[i].name = text;
        book->gauges[i].level = (struct book_level){value, value, 0};
        book->gauge_count++;
    }
}

static void api_gauge(const char *name, int64_t value)
{
    RECORD(probe_lock(); set_gauge(name, value));
}

static void api_label_gl(unsigned kind, unsigned name, const char *label)
{
    static const struct entry_point entry = {.op = OP_LABEL, .flags = ENTRY_INFALLIBLE};
    if (!probe_enter(CALLER))
        return;
    record_call(&(struct gl_call){
        .entry = &entry, .target = kind, .name = name, .data = label, .size = -1});
    probe_leave();
}

static void api_track(const void *object, const char *kind, const char *label)
{
    RECORD_WITH_STACK(ledger_track(ledger, object, kind, label, script));
}

static void api_untrack(const void *object)
{
    RECORD(ledger_untrack(probe_lock(), object));
}

static void api_retain(const void *holder, const void *object)
{
    RECORD_WITH_STACK(ledger_retain(ledger, holder, object, script));
}

static void api_release(const void *holder, const void *object)
{
    RECORD(ledger_release(probe_lock(), holder, object));
}

static void api_retain_gl(const void *holder, unsigned kind, unsigned name)
{
    RECORD(ledger_retain_gl(site_lock_ledger(), self.context, holder, kind, name));
}

static void api_state(const void *object, const char *state)
{
    RECORD(ledger_set_state(probe_lock(), object, state));
}

static void api_dropped(const void *holder, const char *skipped_call)
{
    RECORD(ledger_mark_dropped(probe_lock(), holder, skipped_call));
}

static void api_script_stack(plateau_script_stack_fn read, void *data)
{
    self.read_script = read;
    self.script_data = data;
}

EXPORT const struct plateau_api_v1 plateau_probe_api_v1 = {
    .cycle = api_cycle,
    .gauge = api_gauge,
    .label_gl = api_label_gl,
    .track = api_track,
    .untrack = api_untrack,
    .retain = api_retain,
    .release = api_release,
    .retain_gl = api_retain_gl,
    .state = api_state,
    .dropped = api_dropped,
    .script_stack = api_script_stack,
};
