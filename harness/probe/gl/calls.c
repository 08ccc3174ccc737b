/* calls.c: passes GL calls to the ledger, with whether they failed.
 *
 * Only glGetError tells, and it clears the flag. So the probe keeps the first unread error for the
 * program, as a driver with one flag would (GL 4.6 §2.3.1). */
#include "probe/gl/calls.h"

#include "probe/runtimes/scripts.h"
#include "probe/sites.h"

static bool take_error(struct context *context)
{
    struct context_driver *driver = context_driver(context);
    if (context_in_primitive(context) || !driver->get_error)
        return false;
    unsigned error = driver->get_error();
    if (!driver->pending_error)
        driver->pending_error = error;
    return error;
}

void record_prepare(void)
{
    if (self.context)
        take_error(self.context);
}

/* Most programs' deletes never miss, and so need none. */
static bool needs_script(enum op op)
{
    return op == OP_CREATE || op == OP_TEXTURE_IMAGE || op == OP_STORAGE ||
           op == OP_BUFFER_STORAGE || (op == OP_DELETE && probe.book->has_missed_deletes);
}

void record_call(struct gl_call *call)
{
    struct context *context = self.context;
    if (context && !(call->entry->flags & ENTRY_INFALLIBLE))
        call->failed = take_error(context);
    if (scripts_may_run() && needs_script(call->entry->op))
        call->script = script_of_call();

    ledger_apply(call->entry->op == OP_CREATE ? site_lock_ledger() : probe_lock(), context, call);
    site_unlock_ledger();
    if (probe.control->pictures && context && !call->failed)
        picture_update(call);
}

unsigned record_get_error(unsigned error)
{
    if (!self.context || context_in_primitive(self.context))
        return error;
    struct context_driver *driver = context_driver(self.context);
    unsigned pending = driver->pending_error;
    driver->pending_error = 0;
    return pending ? pending : error;
}
