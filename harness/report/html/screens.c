/* screens.c: see screens.h. */
#include "report/html/screens.h"

#include "model/each.h"
#include "model/screen.h"
#include "model/units.h"
#include "report/describe.h"
#include "report/html/finding.h"
#include "report/html/markup.h"
#include "report/select.h"

/* A leak on the heap fails no screen, but may be any one's. */
static void append_row(GString *out, const struct screen *screen, enum verdict overall)
{
    g_autofree char *peak = units_format_bytes((double)screen->peak_bytes),
                    *own = units_format_bytes((double)screen->own_peak_bytes),
                    *left = describe_left_behind(screen->retained_objects, screen->retained_bytes);
    markup_append(out,
                  "<tr><td><b>%s</b></td><td class=\"number\">%d</td><td class=\"number\">%s</td>"
                  "<td class=\"number\">%s</td><td class=\"number\">%s</td><td>",
                  screen->name, screen->visits, peak, own, left);
    if (screen->verdict != VERDICT_PASS || overall != VERDICT_LEAK)
        markup_append_badge(out, screen->verdict);
    markup_append(out, " %s</td></tr>\n", screen->reason ? screen->reason : "");
}

void screens_append_section(GString *out, const struct result *result)
{
    if (result->screens->len == 0 || !result_was_measured(result))
        return;
    g_string_append(out, "<h3>Screens</h3><div class=\"table screens\"><table><tr><th>Screen</th>"
                         "<th class=\"number\">Visits</th><th class=\"number\">GPU peak</th>"
                         "<th class=\"number\">Its own part</th><th class=\"number\">Left "
                         "behind</th><th>Verdict</th></tr>\n");
    FOR_EACH (struct screen, screen, result->screens)
        append_row(out, screen, result->verdict);
    g_string_append(out, "</table></div>\n");

    g_autoptr(GPtrArray) remains = select_tolerated_remains(result, G_MAXUINT);
    if (remains->len > 0)
        g_string_append(out, "<h3>Left behind</h3>");
    for (guint i = 0; i < remains->len; i++)
        finding_append_card(out, remains->pdata[i],
                            result->verdict == VERDICT_PASS && i < SCREEN_SHOWN_FINDINGS);
}

void screens_append_window(GString *out, const struct result *result)
{
    static const char *const captions[MOMENT_COUNT] = {"Before a cycle", "During it", "After it"};
    if (!result->window[MOMENT_BEFORE])
        return;
    g_string_append(out, "<h3>The window</h3><div class=\"moments\">");
    for (int moment = 0; moment < MOMENT_COUNT && result->window[moment]; moment++) {
        markup_append(out, "<figure><figcaption>%s</figcaption>", captions[moment]);
        markup_append_png(out, result->window[moment], captions[moment]);
        g_string_append(out, "</figure>");
    }
    g_string_append(out, "</div>\n");
}
