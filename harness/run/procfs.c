/* procfs.c: see procfs.h, and proc(5). */
#include "run/procfs.h"

#include <string.h>

enum { PATH_BYTES = 64, FIELDS_BEFORE_FLAGS = 7, PF_EXITING = 0x4, PF_FORKNOEXEC = 0x40 };

/* NULL if it is gone. A status has no bound on its length, since it lists the groups. */
static char *read_text(const char *path)
{
    g_autofree char *text = NULL;
    g_file_get_contents(path, &text, NULL, NULL);
    return g_strdup(text);
}

static int64_t field(const char *text, const char *name)
{
    const char *at = strstr(text, name);
    return at ? g_ascii_strtoll(at + strlen(name), NULL, 10) : 0;
}

bool procfs_status(int pid, struct process_status *status)
{
    char path[PATH_BYTES];
    g_snprintf(path, sizeof(path), "/proc/%d/status", pid);
    g_autofree char *text = read_text(path);
    if (!text)
        return false;
    /* When only the main thread has ended, the others speak for the process. */
    if (!strstr(text, "\nVmRSS:") && field(text, "\nThreads:") > 1) {
        g_snprintf(path, sizeof(path), "/proc/%d/task", pid);
        g_autoptr(GDir) tasks = g_dir_open(path, 0, NULL);
        for (const char *task;
             tasks && !strstr(text, "\nVmRSS:") && (task = g_dir_read_name(tasks));) {
            g_snprintf(path, sizeof(path), "/proc/%d/task/%s/status", pid, task);
            char *other = read_text(path);
            if (other) {
                g_free(text);
                text = other;
            }
        }
    }
    *status = (struct process_status){
        .thread = (int)field(text, "\nPid:"),
        .parent = (int)field(text, "\nPPid:"),
        .running = strstr(text, "\nState:\tR") || strstr(text, "\nState:\tD"),
        .rss_bytes = field(text, "\nVmRSS:") * 1024,
        .rss_peak_bytes = field(text, "\nVmHWM:") * 1024,
        .is_zombie = strstr(text, "\nState:\tZ"),
    };
    return strstr(text, "\nVmRSS:");
}

int procfs_last_pid(void)
{
    g_autofree char *text = read_text("/proc/sys/kernel/ns_last_pid");
    return text ? (int)g_ascii_strtoll(text, NULL, 10) : 0;
}

GArray *procfs_list(void)
{
    GArray *pids = g_array_new(FALSE, FALSE, sizeof(int));
    g_autoptr(GDir) processes = g_dir_open("/proc", 0, NULL);
    for (const char *name; processes && (name = g_dir_read_name(processes));) {
        int pid = (int)g_ascii_strtoll(name, NULL, 10);
        if (pid > 0)
            g_array_append_val(pids, pid);
    }
    return pids;
}

bool procfs_task(int pid, int thread, struct task_status *status)
{
    char path[PATH_BYTES];
    g_snprintf(path, sizeof(path), "/proc/%d/task/%d/stat", pid, thread);
    g_autofree char *text = read_text(path);
    char *name = text ? strchr(text, '(') : NULL;
    char *name_end = name ? strrchr(name, ')') : NULL;
    const char *at = name_end;
    for (int i = 0; at && i < FIELDS_BEFORE_FLAGS; i++)
        at = strchr(at + 1, ' ');
    if (!at)
        return false;
    uint64_t flags = g_ascii_strtoull(at, NULL, 10);
    status->exiting = flags & PF_EXITING;
    status->is_fork = flags & PF_FORKNOEXEC;
    *name_end = '\0';
    g_strlcpy(status->name, name + 1, sizeof(status->name));
    return true;
}

char *procfs_maps(int pid)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/maps", pid);
    return read_text(path);
}
