/* Drives a script's cycles, and reports the end of each to plateau. */
#include "script/workload.h"

#include "app/loop.h"
#include "core/file.h"
#include "core/limits.h"
#include "script/binding.h"
#include "script/callback.h"
#include "script/params.h"
#include "script/stack.h"

#include <plateau.h>
#include <stdlib.h>

/* A closing scene needs three frames: the switch, the destroy pass and recycling. The limit is for
 * a scene that destroys something in every frame. */
enum { MAX_SETTLING_FRAMES = 8, MAX_FRAMES = 10000000 };

struct source {
    const char *path;
    char *text;
    size_t size;
};

static bool has_cycle;

static void report_counts(void)
{
    for (const struct loop_counter *counter = loop_counters; counter->name; counter++)
        plateau_gauge(counter->name, (int64_t)counter->read());
}

static void run_frame(void)
{
    loop_tick();
    wrappers_release_collected();
    report_counts(); /* In every frame, so that their peaks are seen. */
}

static void collect_garbage(void)
{
    /* The first pass runs the finalizers and the second frees. Releasing may unroot more. */
    do {
        duk_gc(vm, 0);
        duk_gc(vm, 0);
    } while (wrappers_release_collected());
}

static duk_ret_t run_frames(duk_context *context)
{
    int count = duk_is_undefined(context, 0) ? 1 : (int)binding_number_within(0, 0, MAX_FRAMES);
    if (callback_is_running())
        vm_throw("plateau.frames cannot be called from a callback");
    for (int i = 0; i < count && !vm_failure(); i++)
        run_frame();
    if (vm_failure())
        vm_throw("a callback failed");
    return 0;
}

static duk_ret_t garbage_collect(duk_context *context)
{
    (void)context;
    collect_garbage();
    return 0;
}

static duk_ret_t set_cycle(duk_context *context)
{
    binding_require_function(0);
    if (has_cycle)
        vm_throw("call plateau.cycle only once");
    has_cycle = true;
    duk_push_heap_stash(context);
    duk_dup(context, 0);
    duk_put_prop_literal(context, -2, "cycle");
    return 0;
}

static void bind_all(void)
{
    static const duk_function_list_entry functions[] = {
        {"cycle", set_cycle, 1},
        {"frames", run_frames, 1},
        {0},
    };
    static const duk_function_list_entry system[] = {{"garbageCollect", garbage_collect, 0}, {0}};
    binding_add_functions("plateau", functions);
    binding_add_functions("cc.sys", system);
    bind_ref();
    bind_assets();
    bind_nodes();
    bind_sprites();
    bind_director();
    bind_actions();
    bind_timers();
    bind_events();
    bind_armatures();
    bind_system();
}

static duk_ret_t evaluate(duk_context *context, void *data)
{
    const struct source *source = data;
    duk_push_string(context, source->path);
    duk_compile_lstring_filename(context, 0, source->text, source->size);
    duk_call(context, 0);
    return 0;
}

static duk_ret_t call_cycle(duk_context *context, void *number)
{
    duk_push_heap_stash(context);
    duk_get_prop_literal(context, -1, "cycle");
    duk_push_int(context, *(const int *)number);
    duk_call(context, 1);
    return 0;
}

/* Lets deferred work finish, so that a sample holds only what is really kept. */
static duk_ret_t settle(duk_context *context, void *data)
{
    (void)context;
    (void)data;
    int frames = 0;
    do
        run_frame();
    while (loop_has_deferred_work() && ++frames < MAX_SETTLING_FRAMES);
    collect_garbage();
    script_stack_refresh();
    return 0;
}

static void report_cycle(void)
{
    report_counts();
    plateau_gauge("script_heap_bytes", (int64_t)vm_heap_bytes());
    plateau_cycle();
}

static bool run(const struct workload_params *params, struct source *source, struct error *error)
{
    if (vm_protect(evaluate, source)) {
        if (!has_cycle)
            error_set(error, "the script does not call plateau.cycle");
        if (!has_cycle || !params_check_declared(error))
            return error_prefix(error, params->path);
    }
    const char *slash = strrchr(params->path, '/'), *screen = slash ? slash + 1 : params->path;
    for (int done = 0; done < params->cycles; done++) {
        plateau_open(screen);
        if (!vm_protect(call_cycle, &(int){done + 1}) || !vm_protect(settle, NULL)) {
            *error = *vm_failure();
            return false;
        }
        report_cycle();
    }
    return true;
}

bool workload_run(const struct workload_params *params, struct error *error)
{
    struct source source = {.path = params->path};
    source.text = file_read(params->path, LIMIT_TEXT_FILE_MIB, &source.size, error);
    if (!source.text)
        return error_prefix(error, params->path);
    has_cycle = false;
    vm_init(params->path);
    wrappers_init();
    bind_all();
    params_init(params->assignments, params->assignment_count);
    script_stack_start_reports(params->path);

    bool done = run(params, &source, error);

    script_stack_stop_reports();
    vm_finish();
    wrappers_finish();
    free(source.text);
    return done;
}
