/* options.h: the command line. One table drives the parser and the help. */
#pragma once

#include "files/json.h"

enum command_id {
    COMMAND_RUN = 1 << 0,
    COMMAND_UPDATE = 1 << 1,
    COMMAND_REPORT = 1 << 2,
    COMMAND_INIT = 1 << 3,
    COMMAND_DOCTOR = 1 << 4,
    COMMAND_JUDGE = 1 << 5,
    COMMAND_DIFF = 1 << 6,
};

enum output_format {
    OUTPUT_JSON,
    OUTPUT_JUNIT,
    OUTPUT_MARKDOWN,
    OUTPUT_HTML,
    OUTPUT_GITHUB_BENCHMARK,
    OUTPUT_BENCHER,
    OUTPUT_BENCHER_V0,
    OUTPUT_RECORDING, /* Made from the run, and not from its result. */
    OUTPUT_COUNT,
};

/* Strings are borrowed from the arguments. */
struct options {
    enum command_id id;
    cJSON *work;       /* The options that describe the work, under a workload file's keys. */
    GString *repeated; /* The words that a later `plateau update` needs, each after a space. */
    GPtrArray *paths;  /* The arguments that are not options. */
    char **command;    /* What follows `--`, or NULL. */
    const char *page;  /* That of `work`, or NULL. */

    const char *name;
    const char *baselines;
    const char *outputs[OUTPUT_COUNT];
    int jobs;
    int shard; /* From 1. */
    int shard_count;
    bool accept_growth;
    bool from;
    bool help;
};

struct option {
    const char *name;  /* Without its dashes. */
    const char *value; /* What the help calls its value. NULL: it takes none. */
    const char *help;
    bool (*take)(struct options *options, const struct option *option, const char *value,
                 GError **error);
    const char *heading; /* In the help, of this option and those after it. */
    unsigned commands;   /* Of enum command_id. */
    enum output_format format;
    char letter;
};

/* Ends with a row that has no name. */
extern const struct option option_table[];

/* `words` are those after the command's name, and end with NULL. Call options_finish whatever the
 * outcome. */
bool options_parse(struct options *options, enum command_id command, char **words, GError **error);
void options_finish(struct options *options);
/* The value of a key of `work`, or NULL. */
const cJSON *options_find_work(const struct options *options, const char *key);
