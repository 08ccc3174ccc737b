/* main.c: picks the command, and prints the help. */
#include "cli/commands.h"
#include "cli/doctor_subject.h"
#include "model/nearest.h"

static const struct command {
    const char *name;
    enum command_id id;
    enum status (*run)(const struct options *options);
    const char *summary;
    const char *usage;
    const char *examples;
} commands[] = {
    {"run", COMMAND_RUN, command_run, "Measure workloads, a command or a web page, and judge them",
     "  plateau run [options] WORKLOAD|DIR...\n"
     "  plateau run [options] -- COMMAND [ARG...]\n"
     "  plateau run [options] --page FILE|URL\n",
     "  plateau run workloads\n"
     "  plateau run -j 4 --junit plateau.xml --html plateau.html workloads\n"
     "  plateau run --xvfb --mark 'level closed' -- ./game --soak\n"
     "  plateau run --xvfb --mark-frames 60 --budget gpu_bytes=200MiB -- ./game\n"
     "  plateau run --page http://localhost:5173 --scenario open-shop.js\n"},
    {"update", COMMAND_UPDATE, command_update, "Record baselines, and print what changed",
     "  plateau update [options] WORKLOAD|DIR...\n"
     "  plateau update [options] --name NAME -- COMMAND [ARG...]\n"
     "  plateau update [options] --name NAME --page FILE|URL\n"
     "  plateau update [options] --from RESULT.json...\n",
     "  plateau update workloads\n"
     "  plateau update --accept-growth workloads/menu.json\n"
     "  plateau update --from result-from-ci.json\n"},
    {"report", COMMAND_REPORT, command_report,
     "Merge result files, render them again, and exit as `run` would",
     "  plateau report [options] RESULT.json...\n",
     "  plateau report shard-1.json shard-2.json --junit plateau.xml\n"
     "  plateau report result.json --markdown -\n"},
    {"judge", COMMAND_JUDGE, command_judge, "Judge a saved recording again, without its program",
     "  plateau judge [options] RECORDING.json\n",
     "  plateau run --recording menu-run.json workloads/menu.json\n"
     "  plateau judge --ignore libfontcache menu-run.json\n"},
    {"diff", COMMAND_DIFF, command_diff,
     "List what was added, removed or resized between two results",
     "  plateau diff BEFORE.json AFTER.json\n",
     "  plateau run --json before.json workloads\n"
     "  plateau run --json after.json workloads\n"
     "  plateau diff before.json after.json\n"},
    {"init", COMMAND_INIT, command_init,
     "Write workloads/NAME.json and its first baseline for a project",
     "  plateau init --name NAME [options] -- COMMAND [ARG...]\n"
     "  plateau init --name NAME [options] --page FILE|URL\n",
     "  plateau init --name menu --xvfb --mark 'menu closed' -- ./game --soak menu\n"},
    {"doctor", COMMAND_DOCTOR, command_doctor,
     "Try the driver, probe, symbols, back ends, Xvfb, Vulkan and a browser, and say what to mend",
     "  plateau doctor\n", "  plateau doctor\n"},
};

static const char exit_statuses[] =
    "Exit status:\n"
    "  0  passed\n"
    "  1  a leak or a regression\n"
    "  2  bad usage, a bad file, or an output that cannot be written\n"
    "  3  could not judge, as after a crash or a timeout\n";

static const char diff_statuses[] = "Exit status:\n"
                                    "  0  compared, whatever has changed\n"
                                    "  2  bad usage, a bad file, or no workload in common\n"
                                    "  3  one of the runs could not be judged\n";

static void print_overview(FILE *stream)
{
    fputs("plateau repeats a cycle of an OpenGL or Vulkan program, and fails if memory keeps "
          "growing\n"
          "or sits above its baseline.\n\n"
          "Usage:\n  plateau COMMAND [options]\n  plateau COMMAND --help\n  plateau --version\n\n"
          "Commands:\n",
          stream);
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        fprintf(stream, "  %-7s %s\n", commands[i].name, commands[i].summary);
    fprintf(stream,
            "\nExamples:\n"
            "  plateau run --xvfb --mark 'level closed' -- ./game --soak\n"
            "  plateau init --name level --xvfb --mark 'level closed' -- ./game --soak\n"
            "  plateau run --page index.html\n"
            "  plateau run workloads\n\n%s",
            exit_statuses);
}

static void print_help(const struct command *command)
{
    printf("%s.\n\nUsage:\n%s", command->summary, command->usage);
    const char *heading = NULL;
    for (const struct option *option = option_table; option->name; option++) {
        heading = option->heading ? option->heading : heading;
        if (!(option->commands & command->id))
            continue;
        if (heading)
            printf("\n%s:\n", g_steal_pointer(&heading));
        char letter[] = {'-', option->letter, ',', ' ', '\0'};
        g_autofree char *form = g_strdup_printf("%s--%s %s", option->letter ? letter : "",
                                                option->name, option->value ? option->value : "");
        printf("  %-24s%s\n", form, option->help);
    }
    printf("\nExamples:\n%s\n%s", command->examples,
           command->run == command_diff ? diff_statuses : exit_statuses);
}

static enum status run_command(const struct command *command, char **words)
{
    struct options options;
    g_autoptr(GError) error = NULL;
    enum status status = STATUS_PASS;
    if (!options_parse(&options, command->id, words, &error))
        status = console_complain("%s\nSee `plateau %s --help`.", error->message, command->name);
    else if (options.help)
        print_help(command);
    else
        status = command->run(&options);
    options_finish(&options);
    return status;
}

static enum status dispatch(char **words)
{
    const char *name = words[0];
    if (!name) {
        print_overview(stderr);
        return STATUS_USAGE;
    }
    if (g_str_equal(name, "--version")) {
        puts("plateau " PLATEAU_VERSION);
        return STATUS_PASS;
    }
    if (g_str_equal(name, "help") && words[1] && !g_str_equal(words[1], "help"))
        return dispatch((char *[]){words[1], "--help", NULL});
    if (g_strv_contains((const char *[]){"help", "--help", "-h", NULL}, name)) {
        print_overview(stdout);
        return STATUS_PASS;
    }

    const char *names[G_N_ELEMENTS(commands) + 3] = {"--help", "--version"};
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        if (g_str_equal(name, commands[i].name))
            return run_command(&commands[i], words + 1);
        names[i + 2] = commands[i].name;
    }
    g_autofree char *suggestion = nearest_suggestion(name, names);
    return console_complain("unknown command \"%s\"%s\nSee `plateau --help`.", name, suggestion);
}

int main(int argc, char **argv)
{
    if (argc == 3 && g_str_equal(argv[1], DOCTOR_SUBJECT_COMMAND))
        return doctor_subject_run(argv[2]);
    console_init();
    return (int)console_finish(dispatch(argv + (argc > 0)));
}
