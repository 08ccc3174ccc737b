/* run.c: starts a workload, and follows it from mark to mark. */
#include "model/cycles.h"
#include "run/blindness.h"
#include "run/environment.h"
#include "run/page/page.h"
#include "run/supervisor.h"

#include <fcntl.h>
#include <poll.h>
#include <string.h>

enum { TICK_MS = 10, TICKS_PER_SEARCH = 10, MAX_FINAL_READS = 64 };

/* An engine may reset a descriptor pool only once it is full, with a hundred sets or more. */
enum { STRETCHED_MAX_CYCLES = 4 * WORKLOAD_DEFAULT_MAX_CYCLES };

static enum trigger choose_trigger(const struct workload *workload)
{
    if (workload->mark)
        return TRIGGER_LINE;
    if (workload->mark_frames)
        return TRIGGER_FRAMES;
    return workload->drive ? TRIGGER_DRIVE : TRIGGER_API;
}

/* LD_PRELOAD and XDG_DATA_DIRS have no way to quote their separators. */
static char *name_probe_folder(struct supervisor *supervisor)
{
    g_autofree char *folder = g_path_get_dirname(supervisor->params->probe_path);
    if (!strpbrk(folder, " :"))
        return g_steal_pointer(&folder);
    supervisor->probe_fd = open(folder, O_PATH | O_CLOEXEC);
    return descriptor_path(supervisor->probe_fd);
}

static void extend_deadline(struct supervisor *supervisor)
{
    supervisor->deadline_us =
        g_get_monotonic_time() + (gint64)(supervisor->workload->timeout_s * G_USEC_PER_SEC);
}

static void on_mark(void *data);

static void on_open(const char *name, void *data)
{
    struct control *control = ((struct supervisor *)data)->channel.control;
    control->has_unheld_marks |= !control->printing;
    channel_open_screen(control, name);
}

static bool start(struct supervisor *supervisor, GError **error)
{
    const struct workload *workload = supervisor->workload;
    const char *keeper_path = supervisor->params->keeper_path;
    supervisor->env = environment_create(workload, supervisor->params->shader_cache);
    supervisor->xvfb.is_watched = supervisor->recording->measured->driven = workload->drive;
    if (workload->xvfb && !xvfb_start(&supervisor->xvfb, keeper_path, &supervisor->env, error))
        return false;
    struct output_listener listener = {workload->mark, workload->open, on_mark, on_open,
                                       supervisor};
    if (!output_init(&supervisor->output, listener, error) ||
        !channel_open(&supervisor->channel, &supervisor->output.pipe, error))
        return false;
    struct control *control = supervisor->channel.control;
    control->trigger = supervisor->trigger;
    control->mark_frames = workload->mark_frames;
    control->pictures = supervisor->params->pictures;
    control->reads_lines = workload->mark || workload->open;
    control->lines_open = workload->open != NULL;
    control->is_driven = workload->drive != NULL;

    g_autofree char *channel_path = descriptor_path(supervisor->channel.fd);
    g_autofree char *folder = name_probe_folder(supervisor);
    g_autofree char *probe =
        g_build_filename(folder, basename(supervisor->params->probe_path), NULL);
    /* The probe goes first, so that it sees the program's calls before the user's libraries do. */
    g_autofree char *preload =
        g_strjoin(":", probe, g_environ_getenv(supervisor->env, "LD_PRELOAD"), NULL);
    g_auto(GStrv) env =
        g_environ_setenv(g_strdupv(supervisor->env), CHANNEL_VARIABLE, channel_path, TRUE);
    env = environment_add_layer(env, folder);
    struct child_params params = {
        .keeper_path = keeper_path,
        .argv = workload->argv,
        .env = env,
        .cwd = workload->cwd,
        .preload = preload,
        .stdout_fd = supervisor->output.pipe.write_fd,
        .stderr_fd = supervisor->output.pipe.write_fd,
        .inherited = {supervisor->trigger == TRIGGER_LINE ? supervisor->output.pipe.read_fd
                                                          : supervisor->channel.bell.write_fd,
                      supervisor->channel.fd, supervisor->xvfb.authority_fd},
    };
    sampler_init(&supervisor->sampler, supervisor->recording, &supervisor->channel, workload);
    if (!child_start(&supervisor->program, &params, error))
        return false;
    supervisor->program.control = control;
    supervisor->sampler.tree.keeper = supervisor->program.keeper;
    supervisor->drive = (struct drive){
        .workload = workload,
        .tree = &supervisor->sampler.tree,
        .visits = &supervisor->sampler.visits,
        .keeper_path = keeper_path,
        .env = supervisor->env,
        .reach = {&supervisor->sampler.tree, {supervisor->xvfb.screen}},
    };
    extend_deadline(supervisor);
    return true;
}

/* The processes have to be examined while they live. */
static void look_for_blindness(struct supervisor *supervisor, bool at_mark)
{
    if (!supervisor->blindness && supervisor->sampler.cycles_with_context == 0 &&
        !tree_gl_pid(&supervisor->sampler.tree) &&
        supervisor->recording->measured->cycles <= WORKLOAD_MIN_CYCLES)
        supervisor->blindness = blindness_of_tree(&supervisor->sampler.tree, at_mark);
}

static enum outlook ask_outlook(struct supervisor *supervisor)
{
    const struct run_params *params = supervisor->params;
    return params->outlook && supervisor_take_stock(supervisor)
               ? params->outlook(supervisor->recording, params->outlook_data)
               : OUTLOOK_CLEAR;
}

static bool should_go_on(struct supervisor *supervisor)
{
    bool may_stretch =
        supervisor->max_cycles == WORKLOAD_DEFAULT_MAX_CYCLES && !supervisor->workload->max_cycles;
    if (supervisor->wanted_cycles >= supervisor->max_cycles && !may_stretch)
        return false;
    enum outlook outlook = ask_outlook(supervisor);
    if (outlook == OUTLOOK_SLOW_DOUBT && may_stretch)
        supervisor->max_cycles = STRETCHED_MAX_CYCLES;
    return supervisor->wanted_cycles < supervisor->max_cycles &&
           (outlook == OUTLOOK_IN_DOUBT || outlook == OUTLOOK_SLOW_DOUBT);
}

static void end_cycle(struct supervisor *supervisor)
{
    const struct result *result = supervisor->recording->measured;
    const struct run_params *params = supervisor->params;
    sampler_take(&supervisor->sampler);
    supervisor->channel.control->sampled = result->cycles;
    look_for_blindness(supervisor, true);
    if (supervisor->sampler.has_runtime && !supervisor->workload->one_pass &&
        collecting_wants_look(&supervisor->collecting, result))
        supervisor->collecting.is_in_doubt = ask_outlook(supervisor) != OUTLOOK_CLEAR;
    /* In one pass nothing grows, and yet a test's garbage must not be held against it. */
    const struct visits *visits = &supervisor->sampler.visits;
    if (supervisor->sampler.has_runtime &&
        (collecting_is_due(&supervisor->collecting, supervisor->recording->measured) ||
         (visits->has_left_some && !visits->has_repeated && !supervisor->workload->drive)))
        supervisor->channel.control->collection++;
    if (result->cycles == supervisor->wanted_cycles && should_go_on(supervisor))
        supervisor->wanted_cycles = cycles_to_go_on_to(result->cycles, supervisor->max_cycles);
    extend_deadline(supervisor);
    if (params->progress)
        params->progress(result->cycles, supervisor->wanted_cycles, params->progress_data);
    if (result->cycles == supervisor->wanted_cycles || result->cycles == WORKLOAD_MAX_CYCLES)
        supervisor->ending = ENDING_ENOUGH;
}

/* What a driven program prints before its first cycle is part of getting there. */
static void on_mark(void *data)
{
    struct supervisor *supervisor = data;
    struct control *control = supervisor->channel.control;
    control->has_unheld_marks |= !control->printing;
    if (supervisor->ending || (supervisor->workload->drive && supervisor->drive.cycle == 0))
        return;
    supervisor->bunched_marks += supervisor->marks_in_read++ > 0;
    end_cycle(supervisor);
}

/* Returns whether there was any output. */
static bool read_output(struct supervisor *supervisor)
{
    bool gates = supervisor->channel.control->reads_lines;
    if (gates)
        channel_set_busy(&supervisor->channel, true);
    supervisor->marks_in_read = 0;
    /* First, since a sample wakes those that wait for their line to come through. */
    supervisor->channel.control->reads++;
    bool has_read = output_read(&supervisor->output);
    /* After the last cycle, the program stays at the gate until it is stopped. */
    if (gates && !supervisor->ending)
        channel_set_busy(&supervisor->channel, false);
    return has_read;
}

static void serve_request(struct supervisor *supervisor)
{
    const struct channel *channel = &supervisor->channel;
    if (supervisor->ending || supervisor->trigger == TRIGGER_LINE ||
        channel->control->requested <= (uint32_t)supervisor->recording->measured->cycles)
        return;
    char rings[PIPE_BUF];
    while (read(channel->bell.read_fd, rings, sizeof(rings)) == sizeof(rings))
        continue;
    channel_set_busy(channel, true);
    end_cycle(supervisor);
    if (!supervisor->ending)
        channel_set_busy(channel, false);
}

static void tick(struct supervisor *supervisor, unsigned number)
{
    struct result *result = supervisor->recording->measured;
    bool searches = number % TICKS_PER_SEARCH == 1;
    sampler_watch(&supervisor->sampler, searches);
    if (searches)
        look_for_blindness(supervisor, false);

    g_autoptr(GError) error = NULL;
    int commands = supervisor->drive.commands;
    if (supervisor->workload->drive && !drive_step(&supervisor->drive, &error)) {
        result_fail(result, "%s", error->message);
        supervisor->ending = ENDING_FAILED;
    }
    window_watch(&supervisor->drive.reach.window);
    if (supervisor->drive.commands > commands)
        extend_deadline(supervisor);
}

/* A launcher may exit and leave the program running. What is left once GL is gone is not waited
 * for. */
static bool is_over(struct supervisor *supervisor)
{
    const struct child *program = &supervisor->program;
    return program->exited && (program->gone || program->failure ||
                               (supervisor->recording->measured->cycles > 0 &&
                                !tree_gl_pid(&supervisor->sampler.tree)));
}

static void follow(struct supervisor *supervisor)
{
    enum { OUTPUT, BELL, KEEPER, CANCEL };
    struct pollfd watched[] = {
        [OUTPUT] = {supervisor->output.pipe.read_fd, POLLIN, 0},
        [BELL] = {supervisor->channel.bell.read_fd, POLLIN, 0},
        [KEEPER] = {supervisor->program.socket, POLLIN, 0},
        [CANCEL] = {supervisor->params->cancel_fd ? supervisor->params->cancel_fd : -1, POLLIN, 0},
    };
    gint64 tick_us = g_get_monotonic_time();
    for (unsigned ticks = 0; !supervisor->ending;) {
        if (poll(watched, G_N_ELEMENTS(watched), TICK_MS) < 0)
            continue;
        if (watched[OUTPUT].revents)
            read_output(supervisor);
        serve_request(supervisor);
        if (!supervisor->ending &&
            g_get_monotonic_time() - tick_us >= TICK_MS * G_TIME_SPAN_MILLISECOND) {
            tick(supervisor, ticks++);
            tick_us = g_get_monotonic_time();
        }
        if (supervisor->ending)
            break;

        if (watched[KEEPER].revents)
            child_update(&supervisor->program);
        if (watched[CANCEL].revents)
            supervisor->ending = ENDING_CANCELLED;
        else if (channel_trouble(&supervisor->channel))
            supervisor->ending = ENDING_FAILED;
        else if (is_over(supervisor))
            return;
        else if (g_get_monotonic_time() > supervisor->deadline_us)
            supervisor->ending = ENDING_TIMEOUT;
    }
}

static void take_last_output(struct supervisor *supervisor)
{
    for (int i = 0; i < MAX_FINAL_READS && !supervisor->ending && read_output(supervisor); i++)
        continue;
    supervisor->marks_in_read = 0;
    output_flush(&supervisor->output);
    sampler_watch(&supervisor->sampler, false);
    /* An orphan's crash is reported a moment after it is gone. */
    if (!supervisor->ending)
        child_await_end(&supervisor->program);
}

static void finish(struct supervisor *supervisor)
{
    child_stop(&supervisor->program);
    if (supervisor->channel.control) {
        supervisor->channel.control->closed = true;
        channel_set_busy(&supervisor->channel, false);
    }
    drive_finish(&supervisor->drive);
    child_finish(&supervisor->program);
    xvfb_finish(&supervisor->xvfb);
    sampler_finish(&supervisor->sampler, supervisor->workload);
    channel_close(&supervisor->channel);
    output_finish(&supervisor->output);
    if (supervisor->probe_fd > 0)
        close(supervisor->probe_fd);
    g_strfreev(supervisor->env);
    g_free(supervisor->blindness);
}

static void plan_cycles(struct supervisor *supervisor)
{
    const struct workload *workload = supervisor->workload;
    bool marks_its_own = !workload->mark_frames && !workload->drive;
    supervisor->max_cycles = workload->max_cycles;
    if (!workload->cycles && !workload->max_cycles && !marks_its_own)
        supervisor->max_cycles = WORKLOAD_DEFAULT_MAX_CYCLES;
    supervisor->wanted_cycles =
        workload->cycles ? workload->cycles : MIN(supervisor->max_cycles, WORKLOAD_DEFAULT_CYCLES);
    supervisor->needed_cycles = marks_its_own ? workload->cycles : supervisor->wanted_cycles;
}

struct recording *run_workload(const struct workload *workload, const struct run_params *params)
{
    if (workload->page)
        return run_page(workload, params);
    gint64 start_us = g_get_monotonic_time();
    g_autofree char *program = workload_name_subject(workload->argv[0], NULL);
    struct supervisor supervisor = {
        .workload = workload,
        .params = params,
        .recording = recording_create(workload->name ? workload->name : program),
        .trigger = choose_trigger(workload),
        .collecting.forced_from = params->collect_from,
    };
    plan_cycles(&supervisor);

    struct result *result = supervisor.recording->measured;
    g_autoptr(GError) error = NULL;
    if (start(&supervisor, &error)) {
        follow(&supervisor);
        take_last_output(&supervisor);
        supervisor_conclude(&supervisor);
        if (result->verdict == VERDICT_ERROR)
            result->output = output_last_lines(&supervisor.output);
    } else {
        result_fail(result, "%s", error->message);
    }
    finish(&supervisor);
    result->seconds = (double)(g_get_monotonic_time() - start_us) / G_USEC_PER_SEC;
    return supervisor.recording;
}
