/* tolerance.c: tolerances, and figures net of growth. */
#include "judge/tolerance.h"

#include "judge/growth.h"
#include "model/cycles.h"

#include <math.h>

static int judged_count(const struct metric_result *metric)
{
    return (int)metric->samples->len - metric->teardown_samples;
}

struct range {
    double low;
    double high;
};

/* Of the judged values from index `first` on. */
static struct range net_range(const struct metric_result *metric, const GArray *values, int first,
                              double growth)
{
    struct range range = {INFINITY, -INFINITY};
    for (int i = first; i < judged_count(metric); i++) {
        double net = (double)g_array_index(values, int64_t, i) - growth * i;
        range.low = fmin(range.low, net);
        range.high = fmax(range.high, net);
    }
    return range;
}

static double width(struct range range)
{
    return range.high - range.low;
}

double tolerance_margin(const struct metric_result *metric)
{
    const int64_t *samples = (const void *)metric->samples->data;
    int count = judged_count(metric);
    int first = count - MIN(count, MAX(count / 2 + 1, WORKLOAD_MIN_CYCLES));
    int steps = count - 1 - first;
    int64_t *rises = g_new(int64_t, steps);
    for (int i = 0; i < steps; i++)
        rises[i] = recording_clamp(samples[first + i + 1]) - recording_clamp(samples[first + i]);
    int period = growth_period(rises, steps), span = period ? period : steps;
    g_free(rises);
    double rate = ((double)samples[first + span] - (double)samples[first]) / span;
    double range = width(net_range(metric, metric->samples, first, rate));
    /* A window can repeat by chance. A true pattern keeps to its band further back too. */
    if (period && width(net_range(metric, metric->samples, first / 4, rate)) <= range + 1e-3)
        return 0;
    /* A random walk strays from its chord over a range of about 1.25 standard errors of its rate
     * per step. Five ranges leave room for the errors of both runs, and for a quiet baseline. */
    return 5 * range / steps;
}

double tolerance_default_allowance(const struct metric_result *metric)
{
    const struct metric_terms *rule = metric->info->terms;
    return fmax(rule->allowance, rule->allowance_share * (double)metric->level);
}

double tolerance_on_growth(const struct metric_result *metric, const struct baseline_metric *stored)
{
    const struct metric_terms *rule = metric->info->terms;
    /* The same fraction can differ in its last bit when reached through another lag. */
    double slack = stored->growth * (rule->growth_share + 1e-9) + stored->margin;
    if (rule->jitter == 0)
        return slack;
    /* The run's own jitter counts, but never excuses more than the default would. */
    slack += fmin(tolerance_margin(metric), rule->allowance);
    bool irregular = stored->margin > 0 || tolerance_margin(metric) > 0;
    return irregular ? slack + rule->jitter : slack;
}

static int64_t to_integer(double value)
{
    /* The nudge keeps halves from rounding by the last bit of a rate such as 1/6. */
    return llround(CLAMP(value + 1e-4, -9e18, 9e18));
}

struct baseline_metric tolerance_net_figures(const struct metric_result *metric, double growth)
{
    struct baseline_metric net = {
        .level = metric->level,
        .spread = metric->spread,
        .peak = to_integer(net_range(metric, metric->peaks, 0, fmax(growth, 0)).high),
        .growth = growth,
    };
    if (growth <= 0)
        return net;
    struct range settled =
        net_range(metric, metric->samples, cycles_of_warm_up(judged_count(metric)) - 1, growth);
    /* The line of a leak that starts late would begin below anything that was seen. */
    net.level = to_integer(fmax(settled.low, net_range(metric, metric->samples, 0, 0).low));
    net.spread = to_integer(width(settled));
    return net;
}

/* Tooltips come up on a slow machine, and icons become textures once they are repainted. */
struct circumstances circumstances_of(const struct result *result, int distance)
{
    const struct metric_result *gpu = result_metric(result, METRIC_GPU_BYTES);
    bool is_toolkit = result->driven && result->threaded && gpu;
    return (struct circumstances){result->threaded || result->collector, distance,
                                  is_toolkit ? (double)gpu->level / 100 : 0,
                                  result_metric(result, METRIC_COMMAND_POOLS)};
}

static double tolerance_of(const struct metric_result *metric, int64_t stored, double share,
                           double least, struct circumstances circumstances)
{
    const struct metric_terms *rule = metric->info->terms;
    double size = fabs((double)stored);
    double tolerance = fmax(share * size, least);
    if (circumstances.is_timed)
        tolerance = fmax(tolerance, fmax(rule->threaded.share * size, rule->threaded.least));
    if (circumstances.gpu_slack > 0 && metric->info->source == SOURCE_GPU)
        tolerance = fmax(tolerance, metric_is_bytes(metric->name) ? circumstances.gpu_slack
                                                                  : fmax(size / 2, 16));
    /* A few more frames in flight, each with its commands, fences and sets. */
    if (circumstances.has_queue && metric->info->flags & METRIC_IN_FLIGHT)
        tolerance = fmax(tolerance, fmax(size / 4, 8));
    if (metric->has_tolerance)
        tolerance = limit_amount(&metric->tolerance, size);
    return fmax(tolerance,
                circumstances.distance * fmax(rule->foreign.share * size, rule->foreign.least));
}

static int compare(int64_t figure, int64_t stored, double tolerance, int64_t leeway)
{
    double change = (double)figure - (double)stored;
    return (change > tolerance + (double)leeway) - (change < -tolerance);
}

struct comparison tolerance_compare(const struct metric_result *metric,
                                    const struct baseline_metric *stored,
                                    struct circumstances circumstances)
{
    /* Growth that passed is taken out too, or a long run would fail on what a short one may do. */
    double growth = fmax(stored->growth, metric->verdict == VERDICT_LEAK ? 0 : metric->per_cycle);
    struct baseline_metric net = tolerance_net_figures(metric, growth);
    double doubt = stored->accepted ? stored->margin * metric->samples->len : 0;

    const struct metric_terms *rule = metric->info->terms;
    /* A run that grows more slowly than its baseline has a net spread that means nothing. */
    double spread = (double)MAX(stored->spread, MIN(net.spread, metric->spread));
    /* The run's own spread never excuses its peak, and a regular baseline's peak is exact. */
    double peak_spread = stored->margin > 0 ? (double)stored->spread : 0;
    /* Once an accepted leak is fixed, a cycle still needs what it used to leave. */
    if (stored->accepted && metric->per_cycle < stored->growth / 2)
        peak_spread = fmax(peak_spread, (double)stored->spread + stored->growth + 0.5);
    /* The heap is read only at marks, where another thread may be in the middle of anything. */
    if (metric->info->flags & METRIC_NO_PEAK ||
        (circumstances.is_timed && metric->info->source == SOURCE_PROCESS))
        peak_spread = INFINITY;
    double on_level = tolerance_of(metric, stored->level, rule->level_share,
                                   fmax(rule->least, spread) + doubt, circumstances);
    double on_peak = tolerance_of(metric, stored->peak, rule->peak_share,
                                  fmax(rule->least, peak_spread) + doubt, circumstances);
    return (struct comparison){
        .net = net,
        .level = compare(net.level, stored->level, on_level, 0),
        .peak = compare(net.peak, stored->peak, on_peak, metric->peak_leeway),
    };
}
