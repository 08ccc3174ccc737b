/* child.c: see child.h. */
#include "run/child.h"

#include "run/keeper.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/socket.h>

bool child_start(struct child *child, const struct child_params *params, GError **error)
{
    int sockets[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, sockets) != 0) {
        g_set_error_literal(error, G_FILE_ERROR, g_file_error_from_errno(errno), g_strerror(errno));
        return false;
    }
    /* Preloaded libraries are for the command, so they travel as an argument. */
    const char *preload =
        params->preload ? params->preload : g_environ_getenv(params->env, "LD_PRELOAD");
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, params->keeper_path, params->cwd ? params->cwd : "",
                            preload ? preload : "", params->scratch ? params->scratch : "", NULL);
    g_strv_builder_addv(builder, (const char **)params->argv);
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    g_auto(GStrv) env = g_environ_unsetenv(g_strdupv(params->env), "LD_PRELOAD");

    int sources[1 + G_N_ELEMENTS(params->inherited)] = {sockets[1]};
    int targets[G_N_ELEMENTS(sources)] = {KEEPER_FD};
    int first = params->first_inherited ? params->first_inherited : INHERITED_GATE;
    size_t count = 1;
    for (; count < G_N_ELEMENTS(sources) && params->inherited[count - 1]; count++) {
        sources[count] = params->inherited[count - 1];
        targets[count] = first + (int)count - 1;
    }

    *child = (struct child){0};
    bool started = g_spawn_async_with_pipes_and_fds(
        NULL, (const char *const *)argv, (const char *const *)env,
        G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_CLOEXEC_PIPES, NULL, NULL, -1, params->stdout_fd,
        params->stderr_fd, sources, targets, count, &child->keeper, NULL, NULL, NULL, error);
    close(sockets[1]);
    if (!started) {
        close(sockets[0]);
        return false;
    }
    child->socket = sockets[0];
    child->command = g_strdup(params->argv[0]);
    child->cwd = g_strdup(params->cwd);
    return true;
}

static char *describe_signal(int number)
{
    const char *name = sigabbrev_np(number);
    return name ? g_strdup_printf("SIG%s (%s)", name, sigdescr_np(number))
                : g_strdup_printf("signal %d", number);
}

static bool is_crash(int signal)
{
    return signal == SIGSEGV || signal == SIGBUS || signal == SIGABRT || signal == SIGILL ||
           signal == SIGFPE || signal == SIGTRAP;
}

char *child_describe_end(int status)
{
    if (WIFEXITED(status))
        return WEXITSTATUS(status) ? g_strdup_printf("exited with status %d", WEXITSTATUS(status))
                                   : NULL;
    g_autofree char *name = describe_signal(WTERMSIG(status));
    if (WTERMSIG(status) == SIGSYS)
        return g_strdup("was ended by a seccomp filter (SIGSYS), which has to allow the probe "
                        "futex, mmap and munmap as well,");
    return g_strdup_printf(is_crash(WTERMSIG(status)) ? "crashed with %s" : "was killed by %s",
                           name);
}

static void take_message(struct child *child, const struct keeper_message *message)
{
    bool is_end = message->event == KEEPER_EXITED || message->event == KEEPER_ORPHAN_ENDED;
    if (is_end && child->control)
        channel_note_reaped(child->control, message->pid, message->value);
    if (message->event == KEEPER_ORPHAN_ENDED || child->exited)
        return;
    child->exited = true;
    child->unstarted = !is_end;
    if (message->event == KEEPER_BAD_FOLDER)
        child->failure =
            g_strdup_printf("cannot enter %s: %s", child->cwd, g_strerror(message->value));
    else if (message->event == KEEPER_BAD_COMMAND)
        child->failure =
            g_strdup_printf("cannot run %s: %s", child->command, g_strerror(message->value));
    else
        child->failure = child_describe_end(message->value);
}

void child_update(struct child *child)
{
    struct keeper_message message;
    ssize_t size;
    while ((size = recv(child->socket, &message, sizeof(message), MSG_DONTWAIT)) == sizeof(message))
        take_message(child, &message);
    child->gone = size == 0 || (errno != EAGAIN && errno != EINTR);
    if (child->gone && !child->exited) {
        child->exited = true;
        child->failure = g_strdup("was killed along with plateau-keeper");
    }
}

void child_stop(struct child *child)
{
    if (child->keeper)
        shutdown(child->socket, SHUT_WR);
}

void child_await_end(struct child *child)
{
    child_stop(child);
    while (!child->gone) {
        poll(&(struct pollfd){.fd = child->socket, .events = POLLIN}, 1, -1);
        child_update(child);
    }
}

void child_finish(struct child *child)
{
    if (!child->keeper)
        return;
    close(child->socket);
    while (waitpid(child->keeper, NULL, 0) < 0 && errno == EINTR)
        continue;
    g_free(child->command);
    g_free(child->cwd);
    g_free(child->failure);
    *child = (struct child){0};
}
