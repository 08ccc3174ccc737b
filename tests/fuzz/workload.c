/* workload.c: a libFuzzer target for the workload reader. */
#include "files/workload_file.h"

int LLVMFuzzerTestOneInput(const char *data, size_t size)
{
    g_autoptr(GString) text = g_string_new_len(data, (gssize)size);
    g_autoptr(cJSON) options = cJSON_Parse("{\"params\": {\"ripples\": 7}}");
    g_autoptr(GError) error = NULL;
    struct workload_params params = {.options = options, .engine_path = "engine"};
    struct workload *workload = workload_parse("workload.json", text, &params, &error);
    g_assert(error ? !workload : workload && (workload->page || workload->argv[0]));
    workload_destroy(workload);
    return 0;
}
