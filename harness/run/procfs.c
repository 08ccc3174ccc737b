/* procfs.c: see procfs.h, and proc(5). */
#include "run/procfs.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum { PATH_BYTES = 64, TEXT_BYTES = 8192, PF_EXITING = 4, FIELDS_BEFORE_FLAGS = 7 };

static bool read_text(const char *path, char text[TEXT_BYTES])
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    ssize_t size = read(fd, text, TEXT_BYTES - 1);
    close(fd);
    text[MAX(size, 0)] = '\0';
    return size > 0;
}

static int64_t field(const char *text, const char *name)
{
    const char *at = strstr(text, name);
    return at ? g_ascii_strtoll(at + strlen(name), NULL, 10) : 0;
}

bool procfs_status(int pid, struct process_status *status)
{
    char path[PATH_BYTES], text[TEXT_BYTES];
    g_snprintf(path, sizeof(path), "/proc/%d/status", pid);
    if (!read_text(path, text))
        return false;
    /* When only the main thread has ended, the others speak for the process. */
    if (!strstr(text, "\nVmRSS:") && field(text, "\nThreads:") > 1) {
        g_snprintf(path, sizeof(path), "/proc/%d/task", pid);
        g_autoptr(GDir) tasks = g_dir_open(path, 0, NULL);
        for (const char *task;
             tasks && !strstr(text, "\nVmRSS:") && (task = g_dir_read_name(tasks));) {
            g_snprintf(path, sizeof(path), "/proc/%d/task/%s/status", pid, task);
            read_text(path, text);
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
    char path[PATH_BYTES], text[TEXT_BYTES];
    g_snprintf(path, sizeof(path), "/proc/%d/task/%d/stat", pid, thread);
    char *name = read_text(path, text) ? strchr(text, '(') : NULL;
    char *name_end = name ? strrchr(name, ')') : NULL;
    const char *at = name_end;
    for (int i = 0; at && i < FIELDS_BEFORE_FLAGS; i++)
        at = strchr(at + 1, ' ');
    if (!at)
        return false;
    status->exiting = g_ascii_strtoull(at, NULL, 10) & PF_EXITING;
    *name_end = '\0';
    g_strlcpy(status->name, name + 1, sizeof(status->name));
    return true;
}

char *procfs_maps(int pid)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/maps", pid);
    char *maps = NULL;
    g_file_get_contents(path, &maps, NULL, NULL);
    return maps;
}
