/* disk.h: whole files in and out. Errors are in FILES_ERROR and name the file. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define FILES_ERROR g_quark_from_static_string("plateau-files-error")

/* Sets the error and returns false. */
bool files_fail(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The caller owns the contents. NULL on failure, as for a file of more than `max_bytes`. */
GString *disk_read(const char *path, size_t max_bytes, GError **error);
/* Whether anything has that name, be it a broken link, or it cannot be told. */
bool disk_exists(const char *path);
/* Whether the name ends in ".json", in any case. */
bool disk_is_json(const char *path);
/* Finds out what it can about a later write, without changing anything. */
bool disk_check_writable(const char *path, GError **error);
/* Writes in place, so that `path` may be a pipe, a device or a mounted file. */
bool disk_write(const char *path, const char *text, GError **error);
/* Fails if the file exists. */
bool disk_create(const char *path, const char *text, GError **error);
/* Leaves either the old contents or the new, whatever happens. Keeps links and permissions. */
bool disk_replace(const char *path, const char *text, GError **error);
/* With its parents. It may exist already. */
bool disk_make_folder(const char *path, GError **error);
