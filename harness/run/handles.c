/* handles.c: see handles.h. The kernel says what exists, and the probe where it came from. */
#include "run/handles.h"

#include "model/each.h"

#include <dirent.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>

enum { PATH_BYTES = 64, START_PATIENCE_US = 200000, START_STEP_US = 100 };

/* These come and go with the state of the cache, and differ from one driver to the next. */
static bool is_drivers(const char *file)
{
    return strstr(file, "/mesa_shader_cache") || strstr(file, "/GLCache/") ||
           strstr(file, "/mesa-shared") || strstr(file, "allocation fd") ||
           g_str_has_prefix(file, "/dev/dri/") || g_str_has_prefix(file, "/dev/nvidia") ||
           g_str_equal(file, "/dev/udmabuf");
}

static bool is_probes(const struct control *control, const struct reader *reader, uint32_t fd,
                      const char *target)
{
    if (fd != INHERITED_GATE && !(reader && reader->book->own_fd == fd + 1))
        return g_str_has_prefix(target, "/memfd:plateau");
    uint64_t inode = g_str_has_prefix(target, "pipe:[")
                         ? g_ascii_strtoull(target + strlen("pipe:["), NULL, 10)
                         : 0;
    return inode == control->output_inode || inode == control->bell_inode;
}

static DIR *open_listing(int pid, const char *name)
{
    char path[PATH_BYTES];
    g_snprintf(path, sizeof(path), "/proc/%d/%s", pid, name);
    return opendir(path);
}

static uint32_t number_of(const struct dirent *entry)
{
    return (uint32_t)g_ascii_strtoull(entry->d_name, NULL, 10);
}

/* "socket:[4711]" gives "socket", and "anon_inode:[eventfd]" "eventfd". */
static const char *name_target(char *target)
{
    if (*target == '/')
        return target;
    target += g_str_has_prefix(target, "anon_inode:") ? strlen("anon_inode:") : 0;
    target += *target == '[';
    target[strcspn(target, ":]")] = '\0';
    return target;
}

static bool count_descriptors(struct census *census, const struct tree *tree,
                              const struct process *process)
{
    DIR *fds = open_listing(process->status.thread, "fd");
    if (!fds)
        return errno != EACCES;
    struct reader *reader = process->reader;
    for (const struct dirent *entry; (entry = readdir(fds));) {
        char target[PATH_MAX];
        ssize_t size = readlinkat(dirfd(fds), entry->d_name, target, sizeof(target) - 1);
        target[MAX(size, 0)] = '\0';
        uint32_t fd = number_of(entry);
        if (size <= 0 || is_probes(tree->channel->control, reader, fd, target) ||
            is_drivers(target))
            continue;
        struct book_origin origin = reader_origin(reader, ORIGIN_DESCRIPTOR, fd);
        struct identity identity = {KIND_DESCRIPTOR, process->pid, fd, origin.serial,
                                    g_str_hash(target)};
        if (census_recall(census, identity))
            continue;
        struct stat status;
        bool is_current = origin.site && fstatat(dirfd(fds), entry->d_name, &status, 0) == 0 &&
                          (!origin.inode || status.st_ino == origin.inode);
        census_admit(census, identity, is_current ? reader_site(reader, origin.site) : NULL,
                     name_target(target), 0);
    }
    closedir(fds);
    return true;
}

static void admit_task(struct census *census, struct identity identity, const struct site *site)
{
    struct task_status status;
    /* One that has been joined may not be gone yet. */
    if (procfs_task((int)identity.owner, (int)identity.id, &status) &&
        (identity.kind == KIND_ZOMBIE || !status.exiting))
        census_admit(census, identity, site, status.name, 0);
}

/* Where its parent started it. */
static const struct site *site_of_child(const struct tree *tree, int pid, int parent_pid)
{
    const struct process *parent = tree_find(tree, parent_pid);
    uint32_t site = reader_origin(parent ? parent->reader : NULL, ORIGIN_CHILD, pid).site;
    return parent && site ? reader_site(parent->reader, site) : NULL;
}

static void count_threads(struct census *census, const struct tree *tree, struct process *process)
{
    /* A thread notes its own origin, as the first thing that it does. */
    struct reader *reader = process->reader;
    for (int waited = 0; reader && reader->book->threads_starting && !process->starts_hang;
         waited += START_STEP_US) {
        process->starts_hang = waited >= START_PATIENCE_US;
        g_usleep(START_STEP_US);
    }
    DIR *tasks = open_listing(process->pid, "task");
    for (const struct dirent *entry; tasks && (entry = readdir(tasks));) {
        uint32_t id = number_of(entry);
        struct book_origin origin = reader_origin(reader, ORIGIN_THREAD, id);
        struct identity identity = {KIND_THREAD, process->pid, id, 0, 0};
        bool is_main = id == (uint32_t)process->pid;
        if (!id || origin.is_drivers || origin.has_ended ||
            (is_main && process->status.thread != process->pid) || census_recall(census, identity))
            continue;
        admit_task(census, identity,
                   is_main       ? site_of_child(tree, process->pid, process->status.parent)
                   : origin.site ? reader_site(reader, origin.site)
                                 : NULL);
    }
    if (tasks)
        closedir(tasks);
}

bool handles_count(struct census *census, const struct tree *tree)
{
    bool visible = true;
    FOR_EACH (struct process, process, tree->processes) {
        visible &= count_descriptors(census, tree, process) || !process_uses_gl(process);
        count_threads(census, tree, process);
    }
    GHashTableIter each;
    g_hash_table_iter_init(&each, tree->zombies);
    for (void *key, *parent; g_hash_table_iter_next(&each, &key, &parent);) {
        int pid = GPOINTER_TO_INT(key);
        struct identity identity = {KIND_ZOMBIE, pid, pid, 0, 0};
        if (!census_recall(census, identity))
            admit_task(census, identity, site_of_child(tree, pid, GPOINTER_TO_INT(parent)));
    }
    return visible;
}
