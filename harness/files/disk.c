/* disk.c: reads and writes whole files. */
#include "files/disk.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

bool files_fail(GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(FILES_ERROR, 0, format, arguments));
    va_end(arguments);
    return false;
}

static bool cannot(GError **error, const char *action, const char *path, int cause)
{
    return files_fail(error, "cannot %s %s: %s", action, path, g_strerror(cause));
}

GString *disk_read(const char *path, size_t max_bytes, GError **error)
{
    FILE *stream = fopen(path, "rbe");
    if (!stream) {
        cannot(error, "read", path, errno);
        return NULL;
    }
    struct stat status;
    bool too_large = fstat(fileno(stream), &status) == 0 && (size_t)status.st_size > max_bytes;
    g_autoptr(GString) text = g_string_new("");
    char block[16384];
    for (size_t count; !too_large && (count = fread(block, 1, sizeof(block), stream)) > 0;) {
        too_large = text->len + count > max_bytes;
        if (!too_large)
            g_string_append_len(text, block, (gssize)count);
    }
    int cause = ferror(stream) ? errno : 0;
    (void)fclose(stream);

    if (cause)
        cannot(error, "read", path, cause);
    else if (too_large)
        files_fail(error, "%s is larger than the limit of %zu MiB", path, max_bytes >> 20);
    else
        return g_steal_pointer(&text);
    return NULL;
}

bool disk_exists(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0 || errno != ENOENT;
}

bool disk_is_json(const char *path)
{
    const char *suffix = strrchr(path, '.');
    return suffix && g_ascii_strcasecmp(suffix, ".json") == 0;
}

bool disk_check_writable(const char *path, GError **error)
{
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return cannot(error, "write", path, EISDIR);
    if (access(path, W_OK) == 0)
        return true;
    int cause = errno;
    if (cause == ENOENT) {
        g_autofree char *folder = g_path_get_dirname(path);
        cause = access(folder, W_OK | X_OK) == 0 ? 0 : errno;
    }
    return cause == 0 || cannot(error, "write", path, cause);
}

static bool write_and_close(FILE *stream, const char *path, const char *text, GError **error)
{
    if (!stream)
        return cannot(error, "write", path, errno);
    int cause = fputs(text, stream) == EOF ? errno : 0;
    if (fclose(stream) != 0 && cause == 0)
        cause = errno;
    return cause == 0 || cannot(error, "write", path, cause);
}

bool disk_write(const char *path, const char *text, GError **error)
{
    return write_and_close(fopen(path, "we"), path, text, error);
}

bool disk_create(const char *path, const char *text, GError **error)
{
    FILE *stream = fopen(path, "wex");
    bool created = stream != NULL;
    bool written = write_and_close(stream, path, text, error);
    if (created && !written)
        unlink(path);
    return written;
}

bool disk_replace(const char *path, const char *text, GError **error)
{
    g_autofree char *target = realpath(path, NULL);
    struct stat status;
    int mode = stat(path, &status) == 0 ? (int)(status.st_mode & 0777) : 0666;
    g_autoptr(GError) cause = NULL;
    return g_file_set_contents_full(target ? target : path, text, -1,
                                    G_FILE_SET_CONTENTS_CONSISTENT, mode, &cause) ||
           files_fail(error, "cannot write %s: %s", path, cause->message);
}

bool disk_make_folder(const char *path, GError **error)
{
    return g_mkdir_with_parents(path, 0777) == 0 || cannot(error, "create", path, errno);
}
