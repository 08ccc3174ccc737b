/* shared.c: see shared.h. */
#include "run/shared.h"

#include "model/each.h"

#include <string.h>
#include <sys/shm.h>
#include <sys/stat.h>

/* Where glibc keeps what shm_open makes. */
#define FOLDER "/dev/shm/"

struct shared {
    char *key; /* A path, or the segment's number. */
    int segment;
    const struct site *site;
};

GHashTable *shared_create(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

void shared_read(GHashTable *objects, struct reader *reader)
{
    uint32_t count = reader->book->shared_count;
    for (uint32_t i = count - MIN(count - reader->shared_read, BOOK_SHARED); i != count; i++) {
        struct book_shared entry = reader->book->shared[i % BOOK_SHARED];
        const char *name = reader_text(reader, entry.name);
        struct shared shared = {
            name ? g_strconcat(FOLDER, name + strspn(name, "/"), NULL)
                 : g_strdup_printf("%d", entry.segment),
            name ? -1 : entry.segment,
            reader_site(reader, entry.site),
        };
        g_hash_table_replace(objects, shared.key, g_memdup2(&shared, sizeof(shared)));
    }
    reader->shared_read = count;
}

static GHashTable *list_mapped_files(const struct tree *tree)
{
    GHashTable *files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    FOR_EACH (struct process, process, tree->processes) {
        g_autofree char *maps = procfs_maps(process->status.thread);
        for (const char *at = maps; at && (at = strstr(at, FOLDER)); at++)
            g_hash_table_add(files, g_strndup(at, strcspn(at, "\n")));
    }
    return files;
}

void shared_count(GHashTable *objects, struct census *census, const struct tree *tree)
{
    g_autoptr(GHashTable) mapped_files = NULL;
    GHashTableIter each;
    g_hash_table_iter_init(&each, objects);
    for (void *value; g_hash_table_iter_next(&each, NULL, &value);) {
        const struct shared *shared = value;
        bool is_file = *shared->key == '/';
        struct shmid_ds segment = {0};
        struct stat file = {0};
        if ((is_file ? lstat(shared->key, &file) : shmctl(shared->segment, IPC_STAT, &segment)) !=
            0) {
            g_hash_table_iter_remove(&each);
            continue;
        }
        if (is_file && !mapped_files)
            mapped_files = list_mapped_files(tree);
        if (is_file ? g_hash_table_contains(mapped_files, shared->key) : segment.shm_nattch > 0)
            continue;
        int64_t bytes = is_file ? file.st_size : (int64_t)segment.shm_segsz;
        struct identity identity = {KIND_SHARED, is_file,
                                    is_file ? file.st_ino : (uint32_t)shared->segment, 0, bytes};
        if (!census_recall(census, identity))
            census_admit(census, identity, shared->site, is_file ? shared->key : NULL, bytes);
    }
}
