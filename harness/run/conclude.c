/* conclude.c: the reasons for which a run cannot be judged, and how each is put. */
#include "model/cycles.h"
#include "model/units.h"
#include "run/blindness.h"
#include "run/supervisor.h"

enum { TOLERATED_BUNCHED_MARKS = 2, TOLERATED_LATE_MARKS = 2 };

static void fail_without_gl(struct supervisor *supervisor, const char *cause)
{
    const struct workload *workload = supervisor->workload;
    g_autofree char *of_command = blindness_of_command(workload->argv[0], workload->cwd);
    const char *reason = of_command ? of_command : supervisor->blindness;
    result_fail(supervisor->recording->measured, "%s: %s", cause,
                reason ? reason
                       : "the program made no Vulkan device, and no context current through the "
                         "system's EGL, GLX or OSMesa");
}

static void fail_without_marks(struct supervisor *supervisor, const char *when)
{
    const struct workload *workload = supervisor->workload;
    g_autoptr(GString) advice = g_string_new("");
    if (!workload->mark && workload->mark_frames)
        g_string_printf(advice, ": the program swapped buffers or presented %u times",
                        supervisor->channel.control->frames);
    g_string_append(advice, "\nA cycle can end in these ways:\n"
                            "  --mark REGEX     at each line of output that matches\n"
                            "  --mark-frames N  at every Nth buffer swap or present\n"
                            "  --drive COMMAND  after each run of a script that works the program\n"
                            "  plateau_cycle()  at each call of it, from plateau.h");
    g_autofree char *text = output_missing_marks(&supervisor->output, "program", when, advice->str);
    result_fail(supervisor->recording->measured, "%s", text);
}

static void fail_on_timeout(struct supervisor *supervisor)
{
    struct result *result = supervisor->recording->measured;
    g_autofree char *within =
        g_strdup_printf("within the timeout of %g s", supervisor->workload->timeout_s);
    if (!supervisor->sampler.renderer && supervisor->blindness)
        fail_without_gl(supervisor, "no GL or Vulkan call was seen");
    else if (supervisor->workload->drive)
        result_fail(result, "timed out: %s %s", drive_awaited(&supervisor->drive), within);
    else if (result->cycles == 0)
        fail_without_marks(supervisor, within);
    else
        result_fail(result,
                    "timed out: after cycle %d, the program neither ended another nor exited %s",
                    result->cycles, within);
}

static bool fail_on_hidden_end(struct supervisor *supervisor)
{
    struct fates *fates = &supervisor->sampler.tree.fates;
    fates_settle(fates, true);
    if (fates->failure)
        result_fail(supervisor->recording->measured, "the process that draws %s", fates->failure);
    return fates->failure;
}

/* What a process leaves behind ends with it. */
static bool keeps_restarting(const struct supervisor *supervisor)
{
    const struct fates *fates = &supervisor->sampler.tree.fates;
    return fates->processes > 1 &&
           fates->longest_life <= cycles_of_warm_up(supervisor->recording->usable_cycles);
}

static bool has_number(char **words, int number)
{
    g_autofree char *pattern = g_strdup_printf("(?<![\\w.])%d(?![\\w.])", number);
    for (; words && *words; words++)
        if (g_regex_match_simple(pattern, *words, G_REGEX_RAW, 0))
            return true;
    return false;
}

/* A program is commonly told how often to loop, as in `./game --soak 12`. */
static bool chose_its_cycles(const struct supervisor *supervisor)
{
    const struct workload *workload = supervisor->workload;
    int cycles = supervisor->recording->measured->cycles;
    return supervisor->ending == ENDING_NONE && !has_number(workload->argv + 1, cycles) &&
           !has_number(workload->env, cycles);
}

/* A mark that is relayed by another process may arrive after the program has begun to shut down. */
static int count_usable_cycles(const struct supervisor *supervisor)
{
    const struct sampler *sampler = &supervisor->sampler;
    int cycles = supervisor->recording->measured->cycles;
    bool lost_its_context = sampler->cycles_with_context * 2 > cycles;
    return lost_its_context ? sampler->last_cycle_with_context : cycles;
}

bool supervisor_take_stock(struct supervisor *supervisor)
{
    struct recording *recording = supervisor->recording;
    sampler_describe(&supervisor->sampler, supervisor->workload);
    recording->usable_cycles = count_usable_cycles(supervisor);
    return supervisor->sampler.renderer && recording->usable_cycles >= WORKLOAD_MIN_CYCLES;
}

/* A loop that plateau has stopped might have come round again. */
static bool is_one_pass(const struct supervisor *supervisor)
{
    return supervisor->workload->one_pass ||
           (supervisor->ending == ENDING_NONE && !supervisor->needed_cycles &&
            visits_are_one_pass(&supervisor->sampler.visits));
}

static void fail_without_screens(struct supervisor *supervisor)
{
    const char *open = supervisor->workload->open;
    if (open)
        result_fail(supervisor->recording->measured, "no screen was opened: no line matched \"%s\"",
                    open);
    else
        result_fail(supervisor->recording->measured,
                    "no screen was opened: --one-pass needs --open or plateau_open()");
}

static void fail_on_few_cycles(struct supervisor *supervisor)
{
    struct result *result = supervisor->recording->measured;
    int cycles = supervisor->recording->usable_cycles;
    bool may_be_tests = result->screens->len > 0 && !supervisor->sampler.visits.has_repeated;
    result_fail(result, "the program ran %d cycle%s, and at least %d are needed to judge it%s",
                cycles, units_plural(cycles), WORKLOAD_MIN_CYCLES,
                may_be_tests ? "; if this is a test suite, give --one-pass" : "");
}

/* What only a loop has to meet. */
static void check_loop(struct supervisor *supervisor)
{
    struct recording *recording = supervisor->recording;
    struct result *result = recording->measured;
    const struct fates *fates = &supervisor->sampler.tree.fates;
    if (recording->usable_cycles < WORKLOAD_MIN_CYCLES)
        fail_on_few_cycles(supervisor);
    else if (supervisor->sampler.cycles_with_context == 0 && result->objects_created == 0)
        fail_without_gl(supervisor, "no GL or Vulkan call was seen after start-up");
    else if (result->cycles - recording->usable_cycles > TOLERATED_LATE_MARKS)
        result_fail(
            result,
            "the marks went on after cycle %d, but the program had no context or device any more",
            recording->usable_cycles);
    else if (keeps_restarting(supervisor))
        result_fail(result,
                    "the program was started %d times, and no process that draws lived through "
                    "more than %d of "
                    "the %d cycles, so nothing could pile up: let one process do the looping",
                    fates->processes, fates->longest_life, result->cycles);
    else if (recording->usable_cycles < result->cycles)
        result_add_notice(result,
                          "The samples after cycle %d were not judged: the program had no context "
                          "or device any more.",
                          recording->usable_cycles);
}

static void check_cycles(struct supervisor *supervisor)
{
    struct recording *recording = supervisor->recording;
    struct result *result = recording->measured;
    result->one_pass = is_one_pass(supervisor);
    recording->usable_cycles = result->one_pass ? result->cycles : count_usable_cycles(supervisor);
    result->chose_its_cycles = chose_its_cycles(supervisor);
    if (!supervisor->sampler.renderer)
        fail_without_gl(supervisor, "no GL or Vulkan call was seen");
    else if (result->cycles == 0 && !supervisor->workload->drive)
        fail_without_marks(supervisor, "before the program exited");
    else if (result->cycles < supervisor->needed_cycles)
        result_fail(result, "the program exited after %d of the %d cycles asked for",
                    result->cycles, supervisor->needed_cycles);
    else if (supervisor->bunched_marks > MAX(TOLERATED_BUNCHED_MARKS, result->cycles / 100))
        result_fail(result,
                    "%d marks arrived together with the one before, so their cycles could not be "
                    "sampled: the output is buffered on its way, or --mark matches more than one "
                    "line a cycle",
                    supervisor->bunched_marks);
    else if (result->screens->len == 0 && (supervisor->workload->open || result->one_pass))
        fail_without_screens(supervisor);
    else if (!result->one_pass)
        check_loop(supervisor);
}

static void check_ending(struct supervisor *supervisor)
{
    struct result *result = supervisor->recording->measured;
    const struct child *program = &supervisor->program;
    const char *trouble = channel_trouble(&supervisor->channel);
    if (trouble) {
        result_fail(result, "%s", trouble);
    } else if (supervisor->ending == ENDING_CANCELLED) {
        result_fail(result, "interrupted after %d cycle%s", result->cycles,
                    units_plural(result->cycles));
    } else if (program->unstarted) {
        result_fail(result, "%s", program->failure);
        result->fault = FAULT_INPUT;
    } else if (program->failure) {
        result_fail(result, "the program %s after %d cycle%s", program->failure, result->cycles,
                    units_plural(result->cycles));
    } else if (fail_on_hidden_end(supervisor) || supervisor->ending == ENDING_FAILED) {
        return;
    } else if (supervisor->ending == ENDING_TIMEOUT) {
        fail_on_timeout(supervisor);
    } else {
        check_cycles(supervisor);
    }
}

void supervisor_conclude(struct supervisor *supervisor)
{
    struct result *result = supervisor->recording->measured;
    check_ending(supervisor);
    g_autofree char *failure = result->driven ? drive_conclude(&supervisor->drive) : NULL;
    if (failure && result->verdict != VERDICT_ERROR)
        result_fail(result, "%s", failure);
}
