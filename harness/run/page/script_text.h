/* script_text.h: reads names out of JavaScript and TypeScript, without parsing it.
 *
 * Texts are valid UTF-8. Lines are from 0, and columns count UTF-16 units from 0, as V8's do. */
#pragma once

#include <glib.h>
#include <stdbool.h>

struct spot {
    int line, column;
};

/* The caller frees these. Each is NULL if the text does not tell. */

/* That of the function which begins there or, for a constructor, of its class. One that V8 has
 * no name for gets one only if a minifier has taken it away. */
char *script_text_function(char **lines, struct spot spot, bool is_anonymous);
char *script_text_identifier(char **lines, struct spot spot);

/* Moves `spot` from a function to where a variable that it can see is declared, if that is clear.
 */
bool script_text_find_declaration(char **lines, const char *variable, struct spot *spot);
