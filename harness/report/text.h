/* text.h: keeps the program's text from being taken for anything but text.
 * The caller frees each result with g_free. */
#pragma once

#include <glib.h>

/* Spells out control characters, as in "\x1b" and "\u202e". Newline and tab are kept. */
char *text_printable(const char *text);
/* As text_printable, with newlines spelt out too. */
char *text_printable_line(const char *text);
/* As text_printable, and escaped for the content or a quoted attribute of XML and HTML. */
char *text_markup(const char *text);
/* Breaks up what a CI runner would obey on finding it in a job's log. */
char *text_defused(const char *text);
/* The lines of a program's output, without the colours it asked for. Free with g_strfreev. */
char **text_output_lines(const char *output);
/* How many columns of a terminal printable text takes. */
int text_width(const char *text);
/* Moves on to the last of equal lines, and gives "  (14 times)", or "" for a single or empty one.
 */
char *text_skip_repeats(char ***line);
