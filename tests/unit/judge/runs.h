/* runs.h: made-up runs for the tests of terms and records. */
#pragma once

#include "model/recording.h"

#define KIB INT64_C(1024)
#define MIB (1024 * KIB)

/* The value at the end of a cycle, counted from 0, is level + rate * cycle, rounded down. */
struct run {
    const char *metric;
    int64_t level;
    double rate;
    int64_t headroom;            /* How far each cycle's peak lies above its sample. */
    int64_t (*extra)(int cycle); /* Added to the value. May be NULL. */
    int cycles;                  /* 0: 24. */
    const char *environment;     /* NULL: "here". */
};

#define RUN(name, ...) ((struct run){.metric = (name), __VA_ARGS__})

/* What a test works on. The pair below makes and frees it, with an empty baseline. Its
 * workload has no name, so growth is accepted as a total, as in a baseline of format 1. */
struct bench {
    struct workload *workload;
    struct baseline *baseline;
    struct recording *recording; /* The latest. */
    struct result *result;
};

int bench_create(void **state);
int bench_destroy(void **state);
#define BENCH_TEST(name) cmocka_unit_test_setup_teardown(name, bench_create, bench_destroy)

void bench_limit(GHashTable *limits, const char *metric, double amount);
/* Makes the recording, and returns its metric. */
struct metric_result *bench_measure(struct bench *bench, struct run run);
/* Judges it, against the baseline if one was recorded. */
enum verdict bench_compare(struct bench *bench);
enum verdict bench_judge(struct bench *bench, struct run run);
/* Judges the run and records it, leak or not. Returns how many changes that made. */
unsigned bench_record(struct bench *bench, struct run run);
bool bench_noticed(const struct bench *bench, const char *text);
