/* tree.c: see tree.h. */
#include "run/tree.h"

#include "model/each.h"

enum { MAX_ANCESTORS = 64 };

static bool has(GHashTable *set, int pid)
{
    return g_hash_table_contains(set, GINT_TO_POINTER(pid));
}

void tree_init(struct tree *tree)
{
    tree->processes = g_ptr_array_new_with_free_func(g_free);
    tree->by_pid = g_hash_table_new(NULL, NULL);
    fates_init(&tree->fates, tree->channel->control);
    tree->outsiders = g_hash_table_new(NULL, NULL);
    tree->zombies = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) pids = procfs_list();
    for (guint i = 0; i < pids->len; i++)
        g_hash_table_add(tree->outsiders, GINT_TO_POINTER(g_array_index(pids, int, i)));
}

struct process *tree_find(const struct tree *tree, int pid)
{
    return g_hash_table_lookup(tree->by_pid, GINT_TO_POINTER(pid));
}

bool process_uses_gl(const struct process *process)
{
    return process->reader && process->reader->book->renderer;
}

int tree_gl_pid(const struct tree *tree)
{
    FOR_EACH (struct process, process, tree->processes)
        if (process_uses_gl(process))
            return process->pid;
    return 0;
}

static void note_gl(struct tree *tree, struct process *process)
{
    if (!process->fate && process_uses_gl(process))
        process->fate = fates_add(&tree->fates, process->pid);
}

static void unseat(struct tree *tree, struct process *process, bool was_replaced)
{
    if (!process->reader)
        return;
    struct book *book = process->reader->book;
    note_gl(tree, process);
    if (process->fate)
        fates_depart(&tree->fates, g_steal_pointer(&process->fate), book,
                     tree->recording->measured->cycles, was_replaced);
    tree->on_departure(process->reader, tree->data);
    reader_destroy(g_steal_pointer(&process->reader), tree->recording->measured->cycles);
    tree->seats[process->seat] = 0;
    channel_free_seat(tree->channel, process->seat, book);
}

void tree_finish(struct tree *tree)
{
    if (!tree->processes)
        return;
    FOR_EACH (struct process, process, tree->processes)
        unseat(tree, process, false);
    g_clear_pointer(&tree->processes, g_ptr_array_unref);
    g_hash_table_unref(tree->by_pid);
    fates_finish(&tree->fates);
    g_hash_table_unref(tree->zombies);
    g_hash_table_unref(tree->outsiders);
}

static struct process *obtain(struct tree *tree, int pid)
{
    struct process *process = tree_find(tree, pid);
    if (!process) {
        process = g_new0(struct process, 1);
        process->pid = pid;
        g_ptr_array_add(tree->processes, process);
        g_hash_table_insert(tree->by_pid, GINT_TO_POINTER(pid), process);
    }
    return process;
}

static void admit(struct tree *tree, unsigned seat, uint64_t entry)
{
    struct process *process = obtain(tree, (int)(entry & INT_MAX));
    struct process newcomer = {.pid = process->pid, .seat_entry = entry, .seat = seat};
    struct book *book = channel_map_book(tree->channel, seat);
    if (!book) {
        tree->channel->control->trouble = TROUBLE_NO_MEMORY;
        return;
    }
    newcomer.reader = reader_create(book, tree->recording, tree->workload, process->pid);
    tree->seats[seat] = entry;
    /* After an exec, the later arrival is the one that lives. */
    if (process->reader && process->seat_entry > entry) {
        unseat(tree, &newcomer, true);
    } else {
        unseat(tree, process, true);
        *process = newcomer;
    }
}

static void note_zombie(struct tree *tree, int pid, const struct process_status *status)
{
    if (status->is_zombie && has(tree->by_pid, status->parent))
        g_hash_table_insert(tree->zombies, GINT_TO_POINTER(pid), GINT_TO_POINTER(status->parent));
}

/* `others` gains the pid unless it is ours, or its parent has just ended and it may yet be. */
static bool classify(struct tree *tree, int pid, GHashTable *others, int depth)
{
    struct process_status status = {0};
    if (pid == tree->keeper || has(tree->by_pid, pid))
        return true;
    if (pid == 0 || has(tree->outsiders, pid) || has(others, pid)) {
        g_hash_table_add(others, GINT_TO_POINTER(pid));
    } else if (depth < MAX_ANCESTORS && procfs_status(pid, &status)) {
        if (classify(tree, status.parent, others, depth + 1))
            return obtain(tree, pid);
        if (has(others, status.parent))
            g_hash_table_add(others, GINT_TO_POINTER(pid));
    } else {
        note_zombie(tree, pid, &status);
    }
    return false;
}

static void find_descendants(struct tree *tree)
{
    /* Listing them all takes longer than the rest of a sample. */
    int last_pid = procfs_last_pid();
    if (last_pid && last_pid == tree->searched_up_to && g_hash_table_size(tree->zombies) == 0)
        return;
    tree->searched_up_to = tree->seen_up_to == last_pid ? last_pid : 0;
    tree->seen_up_to = last_pid;
    g_hash_table_remove_all(tree->zombies);
    GHashTable *others = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) pids = procfs_list();
    for (guint i = 0; i < pids->len; i++)
        classify(tree, g_array_index(pids, int, i), others, 0);
    g_hash_table_unref(tree->outsiders);
    tree->outsiders = others;
}

/* A child of fork shares its parent's pages, and one of vfork, posix_spawn or system its very
 * address space. The flag is read first, since an exec clears it only after the memory is new. */
static bool read_status(struct process *process)
{
    struct task_status task;
    if (!process->has_own_memory)
        process->has_own_memory =
            process->marks > 1 || (procfs_task(process->pid, process->pid, &task) && !task.is_fork);
    if (!procfs_status(process->pid, &process->status))
        return false;
    if (process->has_own_memory) {
        process->inherited_rss = 0;
    } else if (!process->inherited_rss) {
        process->inherited_rss = process->status.rss_bytes;
        process->known_rss_peak = process->status.rss_peak_bytes;
    }
    return true;
}

void tree_update(struct tree *tree, bool thorough)
{
    for (unsigned seat = 0; seat < CHANNEL_SEATS; seat++) {
        if (tree->channel->control->seats[seat] & INT_MAX && !tree->seats[seat])
            admit(tree, seat, channel_read_seat(tree->channel, seat));
    }
    if (thorough)
        find_descendants(tree);

    for (guint i = tree->processes->len; i-- > 0;) {
        struct process *process = tree->processes->pdata[i];
        note_gl(tree, process);
        if (!read_status(process)) {
            note_zombie(tree, process->pid, &process->status);
            unseat(tree, process, false);
            g_hash_table_remove(tree->by_pid, GINT_TO_POINTER(process->pid));
            g_ptr_array_remove_index_fast(tree->processes, i);
        }
    }
    fates_settle(&tree->fates, false);
}
