/* recording.c: a libFuzzer target for the recording reader, and for the stages that trust it. */
#include "explain/explain.h"
#include "files/recording_file.h"

int LLVMFuzzerTestOneInput(const char *data, size_t size)
{
    g_autoptr(GString) text = g_string_new_len(data, (gssize)size);
    g_autoptr(GError) error = NULL;
    g_autoptr(cJSON) options = cJSON_CreateObject();
    struct workload *workload = NULL;
    struct recording *recording = recording_parse("run.json", text, options, &workload, &error);
    if (!recording) {
        g_assert(error);
        return 0;
    }
    struct stacks stacks;
    stacks_init(&stacks, recording);
    struct judgement judgement;
    judgement_init(&judgement, recording, workload, NULL, &stacks);
    result_destroy(explain(recording, &judgement, workload, NULL, &stacks));
    judgement_finish(&judgement);
    stacks_finish(&stacks);
    workload_destroy(workload);
    recording_destroy(recording);
    return 0;
}
