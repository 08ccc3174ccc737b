/* procfs.h: what Linux says about a process. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

struct process_status {
    int thread; /* A living one: the main thread, unless that has ended. */
    int parent;
    bool running; /* Its main thread is at work, not waiting. */
    bool is_zombie;
    int64_t rss_bytes, rss_peak_bytes;
};

/* False once the process has ended. A zombie still has its status filled in. */
bool procfs_status(int pid, struct process_status *status);
/* The id that the kernel last gave a process or a thread, or 0 if it does not tell. */
int procfs_last_pid(void);
/* The ids of all processes, as ints. */
GArray *procfs_list(void);

struct task_status {
    char name[16];
    bool exiting;
    bool is_fork; /* It has not called exec. */
};

/* False once the thread is gone. */
bool procfs_task(int pid, int thread, struct task_status *status);
/* The text of its list of mappings, which the caller frees, or NULL. */
char *procfs_maps(int pid);
