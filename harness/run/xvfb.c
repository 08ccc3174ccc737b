/* xvfb.c: see xvfb.h. */
#include "run/xvfb.h"

#include "run/output.h"

#include <poll.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

enum { COOKIE_BYTES = 16, START_TIMEOUT_MS = 30000 };

/* One Xauthority entry for any display: a family, then four fields that each start with a
 * big-endian length. With it the server turns away everyone who cannot read this file. */
static bool write_authority(int fd)
{
    static const char head[] = "\xFF\xFF"
                               "\0\0"
                               "\0\0"
                               "\0\x12"
                               "MIT-MAGIC-COOKIE-1"
                               "\0\x10";
    char entry[sizeof(head) - 1 + COOKIE_BYTES];
    memcpy(entry, head, sizeof(head) - 1);
    return fchmod(fd, S_IRUSR | S_IWUSR) == 0 &&
           getrandom(entry + sizeof(head) - 1, COOKIE_BYTES, 0) == COOKIE_BYTES &&
           write(fd, entry, sizeof(entry)) == sizeof(entry);
}

/* The server prints its display's number once it accepts clients. */
static char *await_display(struct child *server, struct output *number, int log_fd, GError **error)
{
    struct pollfd watched[] = {
        {.fd = number->pipe.read_fd, .events = POLLIN},
        {.fd = server->socket, .events = POLLIN},
    };
    while (!server->exited && poll(watched, G_N_ELEMENTS(watched), START_TIMEOUT_MS) != 0) {
        if (output_read(number) && number->has_marked)
            return output_last_lines(number);
        child_update(server);
    }
    g_autofree char *log_path = descriptor_path(log_fd);
    g_autofree char *lines = NULL;
    g_file_get_contents(log_path, &lines, NULL, NULL);
    if (server->unstarted)
        g_set_error(error, G_SPAWN_ERROR, G_SPAWN_ERROR_NOENT, "%s; --xvfb needs the package xvfb",
                    server->failure);
    else
        g_set_error(error, G_SPAWN_ERROR, G_SPAWN_ERROR_FAILED, "Xvfb %s\n%s",
                    server->failure ? server->failure : "did not come up", lines ? lines : "");
    return NULL;
}

/* libwayland takes a missing name for "wayland-0", and cannot connect to an empty one. A toolkit
 * that was told to use Wayland would then give up. */
static char **leave_wayland(char **env)
{
    static const char *const choices[] = {
        "GDK_BACKEND",  "QT_QPA_PLATFORM", "SDL_VIDEODRIVER",    "SDL_VIDEO_DRIVER",
        "EGL_PLATFORM", "CLUTTER_BACKEND", "WINIT_UNIX_BACKEND", "ELECTRON_OZONE_PLATFORM_HINT"};
    for (size_t i = 0; i < G_N_ELEMENTS(choices); i++) {
        const char *choice = g_environ_getenv(env, choices[i]);
        if (choice && g_str_has_prefix(choice, "wayland"))
            env = g_environ_unsetenv(env, choices[i]);
    }
    env = g_environ_unsetenv(env, "MOZ_ENABLE_WAYLAND");
    env = g_environ_unsetenv(env, "WAYLAND_SOCKET");
    env = g_environ_setenv(env, "WAYLAND_DISPLAY", "", TRUE);
    return g_environ_setenv(env, "XDG_SESSION_TYPE", "x11", TRUE);
}

/* The server draws straight into an XWD file, which ends with the pixels. Nothing stays on disk. */
static bool map_screen(struct xvfb *xvfb, const char *folder, GError **error)
{
    g_autofree char *path = g_build_filename(folder, "Xvfb_screen0", NULL);
    xvfb->dump = g_mapped_file_new(path, FALSE, error);
    unlink(path);
    rmdir(folder);
    size_t size = sizeof(*xvfb->screen) * XVFB_WIDTH * XVFB_HEIGHT;
    if (xvfb->dump && g_mapped_file_get_length(xvfb->dump) >= size)
        xvfb->screen = (const void *)(g_mapped_file_get_contents(xvfb->dump) +
                                      g_mapped_file_get_length(xvfb->dump) - size);
    return xvfb->dump;
}

bool xvfb_start(struct xvfb *xvfb, const char *keeper_path, char ***env, GError **error)
{
    xvfb->authority_fd = memfd_create("plateau-Xauthority", MFD_CLOEXEC);
    if (!write_authority(xvfb->authority_fd))
        return fail_with_errno(error, "write the X server's cookie");
    g_autofree char *authority = descriptor_path(xvfb->authority_fd);

    g_autofree char *size = g_strdup_printf("%dx%dx24", XVFB_WIDTH, XVFB_HEIGHT);
    g_autofree char *folder = xvfb->is_watched ? g_dir_make_tmp("plateau-XXXXXX", error) : NULL;
    if (xvfb->is_watched && !folder)
        return false;

    /* A file, since nobody reads on once the server is up. */
    int log_fd = memfd_create("Xvfb.log", MFD_CLOEXEC);
    struct output number = {0};
    g_autofree char *display = NULL;
    if (output_init(&number, (struct output_listener){.mark = "^\\d+$"}, error)) {
        struct child_params params = {
            .keeper_path = keeper_path,
            .argv = (char *[]){"Xvfb", "-displayfd", "1", "-screen", "0", size, "-nolisten", "tcp",
                               "-auth", authority, "-noreset", "-nocursor",
                               folder ? "-fbdir" : NULL, folder, NULL},
            .env = *env,
            .preload = "",
            .stdout_fd = number.pipe.write_fd,
            .stderr_fd = log_fd,
        };
        if (child_start(&xvfb->server, &params, error))
            display = await_display(&xvfb->server, &number, log_fd, error);
    }
    output_finish(&number);
    close(log_fd);
    if ((folder && !map_screen(xvfb, folder, display ? error : NULL)) || !display)
        return false;

    g_autofree char *name = g_strconcat(":", display, NULL);
    *env = g_environ_setenv(*env, "DISPLAY", name, TRUE);
    *env = g_environ_setenv(*env, "XAUTHORITY", authority, TRUE);
    *env = leave_wayland(*env);
    return true;
}

void xvfb_finish(struct xvfb *xvfb)
{
    child_finish(&xvfb->server);
    g_clear_pointer(&xvfb->dump, g_mapped_file_unref);
    if (xvfb->authority_fd > 0)
        close(xvfb->authority_fd);
    xvfb->authority_fd = 0;
}
