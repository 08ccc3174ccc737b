/* command_doctor.c: `plateau doctor`, which tries each thing that plateau depends on. */
#include "cli/batch.h"
#include "cli/commands.h"
#include "cli/doctor_subject.h"
#include "cli/measure.h"
#include "cli/parts.h"
#include "files/workload_file.h"

#include <glib/gstdio.h>
#include <string.h>

#define DOCTOR_SCRIPT "plateau.cycle(function () { cc.director.runScene(new cc.Scene()); });\n"

/* Without a needed thing nothing can be judged; an optional one serves a single option. */
enum need { NEEDED, OPTIONAL };

static enum status say(const char *subject, enum need need, bool works, const char *detail,
                       const char *remedy)
{
    const char *state = works ? "ok" : need == NEEDED ? "FAILED" : "missing";
    g_autofree char *line = g_strndup(detail, strcspn(detail, "\n"));
    console_print("%-8s %-8s %s\n", subject, state, line);
    if (!works)
        console_print("%17s %s\n", "", remedy);
    return works || need == OPTIONAL ? STATUS_PASS : STATUS_UNJUDGED;
}

/* The program's own last line says more than its exit status. */
static char *describe_trouble(const struct result *result)
{
    g_autofree char *output = g_strstrip(g_strdup(result->output ? result->output : ""));
    const char *last = strrchr(output, '\n');
    if (*output)
        return g_strdup(last ? last + 1 : output);
    return g_strdup(result->error ? result->error : "the test program was judged wrongly");
}

static struct result *try_workload(char **argv, const cJSON *options)
{
    struct workload *workload = workload_from_command(argv, options, NULL);
    struct run_params params = batch_run_params();
    struct result *result = measure_workload(workload, NULL, &params, NULL);
    workload_destroy(workload);
    return result;
}

static struct result *try_command(char **argv, bool xvfb)
{
    g_autoptr(cJSON) options = cJSON_CreateObject();
    cJSON_AddBoolToObject(options, "xvfb", xvfb);
    return try_workload(argv, options);
}

static struct result *try_subject(const char *api)
{
    char *argv[] = {(char *)part_path(PART_SELF), DOCTOR_SUBJECT_COMMAND, (char *)api, NULL};
    return try_command(argv, g_str_equal(api, "glx"));
}

static bool found_planted_leak(const struct result *result)
{
    const struct metric_result *textures = result_metric(result, METRIC_TEXTURES);
    return result->verdict == VERDICT_LEAK && textures && textures->per_cycle == 1;
}

/* Without the probe, so that a fault of the driver is not laid on it. */
static enum status check_driver(void)
{
    char *argv[] = {(char *)part_path(PART_SELF), DOCTOR_SUBJECT_COMMAND, "egl", NULL};
    g_auto(GStrv) env = g_environ_setenv(g_get_environ(), "LIBGL_ALWAYS_SOFTWARE", "1", TRUE);
    g_autofree char *output = NULL;
    g_autofree char *complaint = NULL;
    g_autoptr(GError) error = NULL;
    int status = 0;
    bool works = g_spawn_sync(NULL, argv, env, G_SPAWN_DEFAULT, NULL, NULL, &output, &complaint,
                              &status, &error) &&
                 g_spawn_check_wait_status(status, &error);
    const char *detail = output && *output ? output : error ? error->message : "";
    return say("driver", NEEDED, works, detail,
               "Install Mesa's software driver: apt-get install libegl1 libegl-mesa0 "
               "libgl1-mesa-dri");
}

static enum status check_symbols(const struct result *result)
{
    const struct finding *finding = result->findings->len ? result->findings->pdata[0] : NULL;
    const struct frame *frame = finding && finding->stack->len ? finding->stack->pdata[0] : NULL;
    if (!frame)
        return say("symbols", NEEDED, false, "the planted leak has no stack",
                   "Install the unwinder: apt-get install libunwind8");
    g_autofree char *file = g_path_get_basename(frame->file ? frame->file : "");
    g_autofree char *detail =
        frame->file && frame->function
            ? g_strdup_printf("traced that leak to %s (%s:%d)", frame->function, file, frame->line)
            : g_strdup_printf("traced that leak into %s, which is stripped; a program built with "
                              "-g gets lines",
                              frame->module ? frame->module : "plateau");
    return say("symbols", NEEDED, true, detail, NULL);
}

static enum status check_probe(bool driver_works)
{
    struct result *result = try_subject("egl");
    bool works = found_planted_leak(result);
    g_autofree char *detail = works ? g_strdup("found a planted leak") : describe_trouble(result);
    g_autofree char *remedy = driver_works
                                  ? g_strdup_printf("Reinstall plateau; it needs %s and %s",
                                                    part_path(PART_PROBE), part_path(PART_KEEPER))
                                  : g_strdup("Mend the driver first.");
    enum status status = say("probe", NEEDED, works, detail, remedy);
    if (works)
        status = check_symbols(result);
    else
        say("symbols", NEEDED, false, "not tried", "Mend the probe first.");
    result_destroy(result);
    return status;
}

/* Takes `result`. */
static void say_optional(struct result *result, const char *title, const char *success,
                         const char *remedy)
{
    bool works = found_planted_leak(result);
    g_autofree char *detail = works ? g_strdup(success) : describe_trouble(result);
    result_destroy(result);
    say(title, OPTIONAL, works, detail, remedy);
}

static void check_browser(void)
{
    static const char page[] =
        "<script type=module>const gl = new OffscreenCanvas(1, 1).getContext('webgl');"
        "for (;;) { gl.createTexture(); await plateau.cycle(); }</script>";
    g_autoptr(GError) error = NULL;
    g_autofree char *folder = g_dir_make_tmp("plateau-doctor-XXXXXX", &error);
    g_autofree char *path = folder ? g_build_filename(folder, "index.html", NULL) : NULL;
    if (!path || !disk_write(path, page, &error)) {
        say("browser", OPTIONAL, false, error->message,
            "Only --page needs it: set TMPDIR to a writable folder.");
        return;
    }
    g_autoptr(cJSON) options = cJSON_CreateObject();
    cJSON_AddStringToObject(options, "page", path);
    say_optional(try_workload(NULL, options), "browser", "found a planted leak in a page",
                 "Only --page needs it: apt-get install chromium");
    g_unlink(path);
    g_rmdir(folder);
}

static enum status check_backend(const char *script, const char *backend, const char *title,
                                 enum need need, const char *remedy)
{
    char *argv[] = {(char *)part_path(PART_ENGINE),
                    "--cycles",
                    "6",
                    "--backend",
                    (char *)backend,
                    (char *)script,
                    NULL};
    struct result *result = try_command(argv, false);
    bool works = result->verdict != VERDICT_ERROR;
    g_autofree char *detail = works ? g_strdup_printf("the engine draws on %s", result->renderer)
                                    : describe_trouble(result);
    result_destroy(result);
    return say(title, need, works, detail, remedy);
}

static enum status check_backends(void)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *script = NULL;
    int file = g_file_open_tmp("plateau-doctor-XXXXXX.js", &script, &error);
    if (file < 0 || !g_close(file, &error) || !disk_write(script, DOCTOR_SCRIPT, &error))
        return say("engine", NEEDED, false, error->message, "Set TMPDIR to a writable folder.");
    enum status status = check_backend(
        script, "egl", "EGL", NEEDED,
        "Scripts need plateau-engine and: apt-get install libegl-mesa0 libgl1-mesa-dri");
    check_backend(script, "osmesa", "OSMesa", OPTIONAL,
                  "Only --backend osmesa needs it: apt-get install libosmesa6-dev, and rebuild");
    g_unlink(script);
    return status;
}

enum status command_doctor(const struct options *options)
{
    if (options->paths->len || options->command)
        return console_complain("doctor takes no arguments");
    enum status status = check_driver();
    status = status_combine(status, check_probe(status == STATUS_PASS));
    status = status_combine(status, check_backends());
    say_optional(try_subject("glx"), "Xvfb", "GLX works on a private X server",
                 "Only --xvfb needs it: apt-get install xvfb libgl1 libglx-mesa0");
    say_optional(try_subject("vulkan"), "Vulkan", "the layer found a planted leak",
                 "Only Vulkan programs need it: apt-get install libvulkan1 mesa-vulkan-drivers");
    check_browser();
    console_print("\n%s\n", status == STATUS_PASS ? "plateau works on this machine."
                                                  : "Mend what FAILED, and try again.");
    return status;
}
