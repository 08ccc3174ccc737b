/* samples.c: builds the results that the report's tests share. */
#include "samples.h"

enum { CYCLES = 24, MIB = 1 << 20 };

struct metric_result *sample_add_metric(struct result *result, const char *name, int64_t start,
                                        int64_t step)
{
    struct metric_result *metric = result_add_metric(result, name);
    for (int64_t i = 0; i < CYCLES; i++) {
        metric->peak = start + i * step;
        g_array_append_val(metric->samples, metric->peak);
        g_array_append_val(metric->peaks, metric->peak);
    }
    metric->verdict = step ? VERDICT_LEAK : VERDICT_PASS;
    metric->per_cycle = (double)step;
    metric->level = start;
    return metric;
}

struct frame *sample_add_frame(GPtrArray *stack, const char *function, const char *file, int line,
                               const char *module)
{
    struct frame *frame = stack_add_frame(stack);
    frame->function = g_strdup(function);
    frame->file = g_strdup(file);
    frame->line = line;
    frame->module = g_strdup(module);
    return frame;
}

struct result *sample_leak(void)
{
    struct result *result = result_create("pk");
    result->verdict = VERDICT_LEAK;
    result->cycles = CYCLES;
    result->renderer = g_strdup("llvmpipe");
    sample_add_metric(result, "textures", 5, 1);
    sample_add_metric(result, "buffers", 2, 0);
    sample_add_metric(result, "samplers", 0, 0);
    sample_add_metric(result, "gpu_bytes", 8 * MIB, 4 * MIB);
    sample_add_metric(result, "cached_textures", 0, 0);

    struct finding *finding = findings_append(result->findings);
    finding->verdict = VERDICT_LEAK;
    finding->metric = g_strdup("textures");
    finding->what = g_strdup("1024x1024 RGBA8 texture");
    finding->label = g_strdup("ripple_tex.png");
    finding->per_cycle = 1;
    finding->bytes_per_cycle = 4 * MIB;
    finding->since_cycle = 2;
    finding->decided_by = g_strdup("23 of 23 cycles left one behind, and none was ever freed");
    finding->hint = g_strdup("their NodePool (pk.js:7) was dropped without clear()");
    sample_add_frame(finding->stack, "texture_set_image", "gfx/texture.c", 41, "engine");
    sample_add_frame(finding->stack, "main", "main.c", 9, "engine");
    sample_add_frame(finding->stack, "load", "pk.js", 4, NULL);

    struct holder *holder = finding_add_holder(finding);
    holder->kind = g_strdup("Armature");
    holder->label = g_strdup("ripple");
    holder->state = g_strdup("never disposed");
    holder->per_cycle = 3;
    struct frame *site = sample_add_frame(holder->stack, "spawnRipple", "pk.js", 18, NULL);
    site->source = g_strdup("if (!ripple)\n    ripple = build();\n");
    site->source_line = 17;
    finding_add_holder(finding)->kind = g_strdup("Texture2D");
    return result;
}
