/* measure.c: see measure.h. */
#include "cli/measure.h"

#include "explain/explain.h"
#include "files/recording_file.h"

struct result *measure_recording(const struct recording *recording, const struct workload *workload,
                                 const struct baseline *baseline, char **saved)
{
    struct stacks stacks;
    stacks_init(&stacks, recording);
    struct judgement judgement;
    judgement_init(&judgement, recording, workload, baseline, &stacks);
    struct result *result = explain(recording, &judgement, workload, baseline, &stacks);
    if (saved) {
        g_autoptr(GPtrArray) symbols = symbols_of_recording(stacks.symbols, recording);
        *saved = recording_format(recording, symbols, workload);
    }
    judgement_finish(&judgement);
    stacks_finish(&stacks);
    return result;
}

struct question {
    const struct workload *workload;
    const struct baseline *baseline;
};

static bool is_in_doubt(const struct recording *recording, void *data)
{
    const struct question *question = data;
    struct stacks stacks;
    stacks_init(&stacks, recording);
    struct judgement judgement;
    judgement_init(&judgement, recording, question->workload, question->baseline, &stacks);
    bool in_doubt = judgement.in_doubt;
    judgement_finish(&judgement);
    stacks_finish(&stacks);
    return in_doubt;
}

struct result *measure_workload(const struct workload *workload, const struct baseline *baseline,
                                const struct run_params *params, char **saved)
{
    struct run_params asking = *params;
    asking.in_doubt = is_in_doubt;
    asking.doubt_data = &(struct question){workload, baseline};
    struct recording *recording = run_workload(workload, &asking);
    struct result *result = measure_recording(recording, workload, baseline, saved);
    recording_destroy(recording);
    return result;
}
