/* drive.c: see drive.h. */
#include "run/drive.h"

#include "model/each.h"
#include "model/screen.h"

enum {
    QUIET_MS = 250,
    QUIET_FRAMES = 3,
    /* A program whose totals never rest is sampled all the same, at the end of a frame. */
    MAX_SETTLE_MS = 3000,
    FIRST_FRAME_MS = 2000,
    LAST_FRAME_MS = 1000,
    /* The program is left alone for as long as a cycle took, but long enough for a clock to tick.
     */
    LEAST_IDLE_MS = 1200,
    MOST_IDLE_MS = 10000,
    PICTURED_CYCLE = 2,
};

static bool has_passed(gint64 since_us, int ms)
{
    return g_get_monotonic_time() - since_us >= ms * G_TIME_SPAN_MILLISECOND;
}

static void enter(struct drive *drive, int phase)
{
    drive->phase = phase;
    drive->phase_us = drive->totals_changed_us = drive->active_us = g_get_monotonic_time();
    drive->frames_at_change = drive->tree->channel->control->frames;
}

static void observe(struct drive *drive)
{
    const struct control *control = drive->tree->channel->control;
    uint64_t digest = 0;
    bool running = false;
    FOR_EACH (struct process, process, drive->tree->processes) {
        if (process_uses_gl(process)) {
            digest += channel_totals_digest(process->reader->book);
            running |= process->status.running;
        }
    }
    uint32_t frames = control->frames, changed_frames = control->changed_frames;
    if (changed_frames != drive->changed_frames) {
        drive->totals_changed_us = g_get_monotonic_time();
        drive->frames_at_change = frames;
    }
    if (running || digest != drive->digest || frames != drive->frames)
        drive->active_us = g_get_monotonic_time();
    drive->digest = digest;
    drive->frames = frames;
    drive->changed_frames = changed_frames;
}

/* It waits for input, and draws nothing. */
static bool is_idle(const struct drive *drive)
{
    return has_passed(drive->active_us, QUIET_MS);
}

/* Or it draws, and each frame ends with the same totals. */
static bool has_settled(const struct drive *drive)
{
    return is_idle(drive) || has_passed(drive->phase_us, MAX_SETTLE_MS) ||
           (has_passed(drive->totals_changed_us, QUIET_MS) &&
            drive->frames - drive->frames_at_change >= QUIET_FRAMES);
}

static struct result *result_of(const struct drive *drive)
{
    return drive->tree->recording->measured;
}

static bool start_command(struct drive *drive, int phase, char *command, GError **error)
{
    g_autofree char *cycle = g_strdup_printf("%d", drive->cycle);
    g_autofree char *pid = g_strdup_printf("%d", tree_gl_pid(drive->tree));
    g_auto(GStrv) env = g_environ_setenv(g_strdupv(drive->env), "PLATEAU_CYCLE", cycle, TRUE);
    env = g_environ_setenv(env, "PLATEAU_PID", pid, TRUE);

    output_finish(&drive->output);
    if (!output_init(&drive->output, (struct output_listener){0}, error))
        return false;
    struct child_params params = {
        .keeper_path = drive->keeper_path,
        .argv = (char *[]){"/bin/sh", "-c", command, NULL},
        .env = env,
        .cwd = drive->workload->cwd,
        .stdout_fd = drive->output.pipe.write_fd,
        .stderr_fd = drive->output.pipe.write_fd,
    };
    drive->commands++;
    enter(drive, phase);
    return child_start(&drive->command, &params, error);
}

static bool start_cycle(struct drive *drive, GError **error)
{
    drive->cycle = result_of(drive)->cycles + 1;
    drive->cycle_us = g_get_monotonic_time();
    drive->named_cycles = drive->visits->named_cycles;
    reach_begin(&drive->reach);
    if (!drive->workload->open)
        drive->visits->unnamed =
            channel_open_screen(drive->tree->channel->control, SCREEN_OF_DRIVE);
    return start_command(drive, DRIVE_RUNNING, drive->workload->drive, error);
}

static bool follow_command(struct drive *drive, int next_phase, GError **error)
{
    child_update(&drive->command);
    output_read(&drive->output);
    if (drive->command.failure) {
        g_autofree char *lines = output_last_lines(&drive->output);
        g_autofree char *command = drive->cycle
                                       ? g_strdup_printf("in cycle %d, the --drive", drive->cycle)
                                       : g_strdup("the --setup");
        g_set_error(error, G_SPAWN_ERROR, G_SPAWN_ERROR_FAILED, "%s command %s%s%s", command,
                    drive->command.failure, lines ? ":\n" : "", lines ? lines : "");
        return false;
    }
    if (drive->command.exited) {
        child_finish(&drive->command);
        window_note_closing(&drive->reach.window);
        enter(drive, next_phase);
    }
    return true;
}

static void ask_for_sample(struct drive *drive)
{
    struct control *control = drive->tree->channel->control;
    if (is_idle(drive) || drive->frames == 0)
        control->requested++;
    else
        control->end_at_next_frame = true;
}

static void keep_pictures(const struct drive *drive)
{
    if (drive->tree->channel->control->pictures)
        window_save(&drive->reach.window, result_of(drive));
}

static void close_cycle(struct drive *drive)
{
    reach_end_cycle(&drive->reach, drive->visits->named_cycles > drive->named_cycles);
    if (drive->reach.cycles->len == PICTURED_CYCLE)
        keep_pictures(drive);
}

/* The program's own mark is proof enough, so it need not be seen idle. */
static bool go_on(struct drive *drive, GError **error)
{
    close_cycle(drive);
    if (!drive->reach.idle && !drive->workload->mark) {
        gint64 now_us = g_get_monotonic_time();
        gint64 most_us = MIN(MOST_IDLE_MS * G_TIME_SPAN_MILLISECOND,
                             (gint64)(drive->workload->timeout_s * G_USEC_PER_SEC / 2));
        drive->idle_until_us =
            now_us +
            MIN(MAX(now_us - drive->cycle_us, LEAST_IDLE_MS * G_TIME_SPAN_MILLISECOND), most_us);
        reach_begin(&drive->reach);
        enter(drive, DRIVE_IDLING);
        return true;
    }
    /* Clicks that have missed from the start need not go on to the end. */
    g_autofree char *failure =
        drive->cycle == WORKLOAD_DEFAULT_CYCLES / 2 ? reach_failure(&drive->reach) : NULL;
    if (failure)
        g_set_error_literal(error, G_SPAWN_ERROR, G_SPAWN_ERROR_FAILED, failure);
    return !failure && start_cycle(drive, error);
}

bool drive_step(struct drive *drive, GError **error)
{
    const struct workload *workload = drive->workload;
    struct control *control = drive->tree->channel->control;
    bool is_sampled = result_of(drive)->cycles >= drive->cycle;
    observe(drive);
    switch (drive->phase) {
    case DRIVE_STARTING:
        if (!tree_gl_pid(drive->tree) || !drive->phase_us)
            enter(drive, DRIVE_STARTING);
        else if (drive->frames > 0 || has_passed(drive->phase_us, FIRST_FRAME_MS))
            enter(drive, DRIVE_WARMING);
        return true;
    case DRIVE_WARMING:
        if (!has_settled(drive))
            return true;
        return workload->setup && drive->commands == 0
                   ? start_command(drive, DRIVE_SETTING_UP, workload->setup, error)
                   : start_cycle(drive, error);
    case DRIVE_SETTING_UP:
        return follow_command(drive, DRIVE_WARMING, error);
    case DRIVE_RUNNING:
        return follow_command(drive, workload->mark ? DRIVE_AWAITING_MARK : DRIVE_SETTLING, error);
    case DRIVE_AWAITING_MARK:
        if (is_sampled)
            enter(drive, DRIVE_SETTLING);
        return true;
    case DRIVE_SETTLING:
        if (!has_settled(drive))
            return true;
        if (!workload->mark)
            ask_for_sample(drive);
        enter(drive, DRIVE_ENDING);
        return true;
    case DRIVE_ENDING:
        if (is_sampled)
            return go_on(drive, error);
        if (has_passed(drive->phase_us, LAST_FRAME_MS) &&
            atomic_exchange(&control->end_at_next_frame, false))
            control->requested++;
        return true;
    case DRIVE_IDLING:
        if (g_get_monotonic_time() < drive->idle_until_us)
            return true;
        reach_end_idling(&drive->reach);
        return start_cycle(drive, error);
    }
    return true;
}

char *drive_conclude(struct drive *drive)
{
    guint closed = drive->reach.cycles ? drive->reach.cycles->len : 0;
    if (drive->cycle > (int)closed && result_of(drive)->cycles >= drive->cycle)
        close_cycle(drive);
    reach_mark_groups(&drive->reach);
    char *failure = reach_failure(&drive->reach);
    if (failure || result_of(drive)->verdict == VERDICT_ERROR) {
        window_end(&drive->reach.window);
        keep_pictures(drive);
    }
    return failure;
}

const char *drive_awaited(const struct drive *drive)
{
    static const char *const awaited[] = {
        [DRIVE_STARTING] = "the program did not come up",
        [DRIVE_SETTING_UP] = "the --setup command did not finish",
        [DRIVE_RUNNING] = "the --drive command did not finish",
        [DRIVE_AWAITING_MARK] = "the --drive command ran, but no line matched --mark",
        [DRIVE_IDLING] = NULL,
    };
    return awaited[drive->phase] ? awaited[drive->phase] : "the program did not settle";
}

void drive_finish(struct drive *drive)
{
    child_finish(&drive->command);
    output_finish(&drive->output);
    reach_finish(&drive->reach);
}
