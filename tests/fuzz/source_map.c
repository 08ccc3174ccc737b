/* source_map.c: a libFuzzer target for the source map reader, and for what reads its sources. */
#include "run/page/source_map.h"

#include "run/page/script_text.h"

int LLVMFuzzerTestOneInput(const char *data, size_t size)
{
    g_autoptr(GString) text = g_string_new_len(data, (gssize)size);
    struct source_map *map = source_map_parse(text->str, text->len);
    for (int place = 0; place < 16; place++) {
        struct map_origin origin = source_map_find(map, place / 2, place % 2 * 200);
        if (!origin.source || !origin.source->content)
            continue;
        g_autofree char *valid = g_utf8_make_valid(origin.source->content, -1);
        g_auto(GStrv) lines = g_strsplit(valid, "\n", -1);
        struct spot spot = {origin.line, origin.column};
        g_free(script_text_function(lines, spot, false));
        g_autofree char *name = script_text_identifier(lines, spot);
        script_text_find_declaration(lines, name ? name : "t", &spot);
    }
    source_map_destroy(map);
    return 0;
}
