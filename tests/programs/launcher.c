/* usage: launcher wait|waitid|waitpid|system|popen|ignore|terminate COMMAND
 * Runs a shell command, waits for it in that way, and exits with 0 whatever became of it. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    const char *way = argv[1], *command = argv[2];
    if (strcmp(way, "system") == 0)
        return system(command) == -1;
    if (strcmp(way, "popen") == 0)
        return pclose(popen(command, "w")) == -1;
    /* The kernel then reaps the child, and wait() only says when it has gone. */
    if (strcmp(way, "ignore") == 0)
        signal(SIGCHLD, SIG_IGN);

    pid_t child = fork();
    if (child == 0)
        return execl("/bin/sh", "sh", "-c", command, NULL);
    siginfo_t info;
    if (strcmp(way, "terminate") == 0 && waitid(P_PID, child, &info, WSTOPPED) == 0) {
        kill(child, SIGTERM);
        kill(child, SIGCONT);
    }
    if (strcmp(way, "waitid") == 0)
        waitid(P_PID, child, &info, WEXITED);
    else if (strcmp(way, "waitpid") == 0)
        waitpid(child, NULL, 0);
    else
        wait(NULL);
    return 0;
}
