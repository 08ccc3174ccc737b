/* keeper.c: plateau-keeper, which runs one command and answers for all of its descendants.
 *
 * usage: plateau-keeper FOLDER LD_PRELOAD SCRATCH COMMAND [ARG...]
 *
 * It adopts orphans, so that none can leave its tree. Being a process of its own, it cleans up even
 * after the supervisor is killed. SCRATCH, unless empty, is a folder to remove at the end. */
#include "run/keeper.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <poll.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* For launchers to remove their temporary files, and Xvfb its socket. */
enum { GRACE_MS = 500, GRACE_STEP_MS = 10 };
enum { MAX_OPEN_FOLDERS = 16 };

static void tell(struct keeper_message message)
{
    send(KEEPER_FD, &message, sizeof(message), MSG_NOSIGNAL);
}

static void execute(const char *folder, const char *preload, char **argv)
{
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    for (int number = 1; number < NSIG; number++)
        (void)signal(number, SIG_DFL);
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    /* Huge pages would tie RSS to a setting of the machine's, and to when the kernel merges
     * them. */
    prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0);
    if (*preload)
        setenv("LD_PRELOAD", preload, true);

    if (*folder && chdir(folder) != 0) {
        tell((struct keeper_message){KEEPER_BAD_FOLDER, 0, errno});
        return;
    }
    execvp(argv[0], argv);
    tell((struct keeper_message){KEEPER_BAD_COMMAND, 0, errno});
}

/* Returns whether any child is left. */
static bool reap(pid_t command, int signals)
{
    struct signalfd_siginfo ignored;
    while (read(signals, &ignored, sizeof(ignored)) > 0)
        continue;
    int status;
    pid_t pid;
    while ((pid = waitpid(-1, &status, WNOHANG)) > 0)

        tell((struct keeper_message){pid == command ? KEEPER_EXITED : KEEPER_ORPHAN_ENDED, pid,
                                     status});
    return pid == 0;
}

/* Grandchildren become children as their parents die. */
static void signal_children(int number, pid_t spared_group)
{
    DIR *processes = opendir("/proc");
    for (struct dirent *entry; processes && (entry = readdir(processes));) {
        pid_t pid = (pid_t)strtol(entry->d_name, NULL, 10);
        siginfo_t unused;
        if (pid > 0 && waitid(P_PID, pid, &unused, WEXITED | WNOHANG | WNOWAIT) == 0 &&
            getpgid(pid) != spared_group)
            kill(pid, number);
    }
    if (processes)
        closedir(processes);
}

static void stop_all(pid_t command, int signals, int grace_ms)
{
    kill(-command, grace_ms ? SIGTERM : SIGKILL);
    signal_children(SIGTERM, command);
    for (int waited_ms = 0; reap(command, signals);) {
        if (waited_ms >= grace_ms)
            signal_children(SIGKILL, -1);
        poll(&(struct pollfd){.fd = signals, .events = POLLIN}, 1, GRACE_STEP_MS);
        waited_ms += GRACE_STEP_MS;
    }
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    remove(path);
    return 0;
}

int main(int argc, char **argv)
{
    if (argc < 5 || fcntl(KEEPER_FD, F_SETFD, FD_CLOEXEC) != 0)
        return EXIT_FAILURE;
    /* Ctrl-C is for the supervisor to handle. */
    setsid();
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    sigset_t handled;
    sigemptyset(&handled);
    sigaddset(&handled, SIGCHLD);
    (void)signal(SIGCHLD, SIG_DFL);
    (void)signal(SIGTERM, SIG_IGN);
    sigprocmask(SIG_BLOCK, &handled, NULL);
    int signals = signalfd(-1, &handled, SFD_NONBLOCK | SFD_CLOEXEC);

    pid_t command = fork();
    if (command == 0) {
        execute(argv[1], argv[2], argv + 4);
        _exit(EXIT_FAILURE);
    }
    if (command < 0) {
        tell((struct keeper_message){KEEPER_BAD_COMMAND, 0, errno});
        return EXIT_FAILURE;
    }
    setpgid(command, command);

    /* A command whose files all lie there has nothing to tidy up itself. */
    const char *scratch = argv[3];
    struct pollfd watched[] = {{.fd = KEEPER_FD, .events = POLLIN},
                               {.fd = signals, .events = POLLIN}};
    while (reap(command, signals)) {
        poll(watched, 2, -1);
        if (watched[0].revents) {
            stop_all(command, signals, *scratch ? 0 : GRACE_MS);
            break;
        }
    }
    if (*scratch)
        nftw(scratch, remove_entry, MAX_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
    return EXIT_SUCCESS;
}
