/* The judge, `ignore` and the findings, on runs that were saved with --recording. */
#include "explain/explain.h"
#include "files/disk.h"
#include "files/recording_file.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

struct trial {
    struct result *result;
    bool proven, in_doubt;
};

/* `options` is JSON, with a workload's keys. */
static struct trial *judge(void **state, const char *name, const char *options)
{
    g_autofree char *path = g_strdup_printf(RECORDINGS "/%s.json", name);
    g_autoptr(GString) text = disk_read(path, 1 << 20, NULL);
    g_autoptr(cJSON) parsed = cJSON_Parse(options);
    struct workload *workload;
    struct recording *recording = recording_parse(path, text, parsed, &workload, NULL);
    assert_non_null(recording);

    struct stacks stacks;
    stacks_init(&stacks, recording);
    struct judgement judgement;
    judgement_init(&judgement, recording, workload, NULL, &stacks);
    struct trial *trial = *state;
    result_destroy(trial->result);
    *trial = (struct trial){explain(recording, &judgement, workload, NULL, &stacks),
                            judgement.proven, judgement.in_doubt};
    judgement_finish(&judgement);
    stacks_finish(&stacks);
    recording_destroy(recording);
    workload_destroy(workload);
    return trial;
}

static int start(void **state)
{
    *state = g_new0(struct trial, 1);
    return 0;
}

static int finish(void **state)
{
    result_destroy(((struct trial *)*state)->result);
    g_free(*state);
    return 0;
}

static const struct finding *only_finding(const struct trial *trial)
{
    assert_int_equal(trial->result->verdict, VERDICT_LEAK);
    assert_int_equal(trial->result->findings->len, 1);
    return trial->result->findings->pdata[0];
}

static const struct frame *first_frame(const GPtrArray *stack)
{
    assert_true(stack->len > 0);
    return stack->pdata[0];
}

static int64_t rate(const struct trial *trial, enum metric_id metric)
{
    return (int64_t)result_metric(trial->result, metric)->per_cycle;
}

static void one_late_step_passes(void **state)
{
    struct trial *trial = judge(state, "late-step", "{}");
    assert_int_equal(trial->result->verdict, VERDICT_PASS);
}

static void deleted_texture_is_held_by_its_framebuffer(void **state)
{
    struct trial *trial = judge(state, "attached", "{}");
    const struct finding *finding = only_finding(trial);
    assert_string_equal(finding->what, "256x128 RGBA8 texture");
    assert_string_equal(first_frame(finding->stack)->function, "load_texture");
    const struct holder *holder = finding->held_by->pdata[0];
    assert_string_equal(holder->kind, "framebuffer");
    assert_int_equal(first_frame(holder->stack)->line, 148);
    assert_true(trial->in_doubt && !trial->proven);
}

static void delete_that_misses_is_proof_and_has_its_line(void **state)
{
    struct trial *trial = judge(state, "wrong-delete", "{}");
    assert_true(trial->proven && !trial->in_doubt);
    assert_non_null(strstr(only_finding(trial)->hint, "glDeleteTextures (main.c:129)"));
}

static void ignoring_a_label_leaves_the_other_cause(void **state)
{
    assert_int_equal(judge(state, "two-causes", "{}")->result->findings->len, 2);
    struct trial *trial = judge(state, "two-causes", "{\"ignore\": [\"^shop$\"]}");
    assert_string_equal(only_finding(trial)->what, "512x512 RGBA8 texture");
    assert_int_equal(rate(trial, METRIC_GPU_BYTES), 1 << 20);
    assert_int_equal(trial->result->ignored->len, 1);
}

static void ignoring_a_line_takes_its_bytes_out_of_rss_too(void **state)
{
    struct trial *trial = judge(state, "two-causes", "{\"ignore\": [\"causes.cpp:111\"]}");
    assert_string_equal(only_finding(trial)->label, "shop");
    assert_int_equal(rate(trial, METRIC_GPU_BYTES), 256);
    assert_int_equal(result_metric(trial->result, METRIC_RSS_BYTES)->verdict, VERDICT_PASS);
}

static void allowance_lets_a_leak_pass_with_its_finding(void **state)
{
    struct trial *trial = judge(
        state, "wrong-delete",
        "{\"allow\": {\"renderbuffers\": 1, \"renderbuffer_bytes\": 65536, \"gpu_bytes\": 65536}}");
    assert_int_equal(trial->result->verdict, VERDICT_PASS);
    assert_int_equal(trial->result->findings->len, 1);
}

static void device_memory_is_no_part_of_gpu_bytes_even_when_ignored(void **state)
{
    struct trial *trial = judge(state, "vulkan-memory", "{}");
    assert_non_null(strstr(only_finding(trial)->hint, "destroyed (main.c:181)"));
    assert_int_equal(rate(trial, METRIC_DEVICE_MEMORY_BYTES), 256 << 10);
    assert_int_equal(rate(trial, METRIC_GPU_BYTES), 0);

    trial = judge(state, "vulkan-memory", "{\"ignore\": [\"give_memory\"]}");
    assert_int_equal(trial->result->verdict, VERDICT_PASS);
    assert_int_equal(result_metric(trial->result, METRIC_GPU_BYTES)->level, 0);
}

#define TRIAL(name) cmocka_unit_test_setup_teardown(name, start, finish)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TRIAL(one_late_step_passes),
        TRIAL(deleted_texture_is_held_by_its_framebuffer),
        TRIAL(delete_that_misses_is_proof_and_has_its_line),
        TRIAL(ignoring_a_label_leaves_the_other_cause),
        TRIAL(ignoring_a_line_takes_its_bytes_out_of_rss_too),
        TRIAL(allowance_lets_a_leak_pass_with_its_finding),
        TRIAL(device_memory_is_no_part_of_gpu_bytes_even_when_ignored),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
