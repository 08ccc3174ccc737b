/* snapshot.c: a libFuzzer target for the heap snapshot reader, and for the search for holders. */
#include "model/each.h"
#include "run/page/retainer_text.h"

static void search(const struct snapshot *snapshot, struct scripts *scripts, int count)
{
    uint32_t nodes = snapshot_count_nodes(snapshot);
    uint32_t objects[RETAINERS_MAX_OBJECTS] = {nodes - 1, nodes * 2 / 3, nodes * 3 / 5};
    g_autoptr(GPtrArray) retainers = retainers_find(snapshot, objects, count);
    FOR_EACH (struct retainer, retainer, retainers) {
        const char *path = retainer_describe(snapshot, retainer, scripts, "", "texture").path;
        g_assert(!path || g_utf8_validate(path, -1, NULL));
    }
}

int LLVMFuzzerTestOneInput(const char *data, size_t size)
{
    struct scripts scripts = {.recording = recording_create(""),
                              .browser = &(struct browser){.workload = &(struct workload){0}}};
    scripts_init(&scripts);
    struct snapshot *snapshot = snapshot_create();
    snapshot_feed(snapshot, data, size);
    if (snapshot_complete(snapshot))
        for (int count = 1; count <= RETAINERS_MAX_OBJECTS; count++)
            search(snapshot, &scripts, count);
    snapshot_destroy(snapshot);
    scripts_finish(&scripts);
    recording_destroy(scripts.recording);
    return 0;
}
