/* ending.c: the reasons for which a page's run cannot be judged, and how each is put. */
#include "model/cycles.h"
#include "model/units.h"
#include "run/page/page_run.h"

#define WEBGPU_ADVICE "plateau measures only WebGL, so have the page use that"

bool page_has_used_webgl(const struct page_run *page)
{
    int64_t contexts = (int64_t)page->webgl.last_handle;
    return page->webgl.book->objects_created > contexts ||
           (contexts > 0 && !page->asked_for_webgpu);
}

static void fail_without_marks(struct page_run *page, const char *when)
{
    const char *advice = "\nA page's cycle can end in these ways:\n"
                         "  await plateau.cycle()  at each call of it\n"
                         "  --mark REGEX           at each line on the console that matches\n"
                         "  --scenario FILE        after each call of that module's default export";
    g_autofree char *text = output_missing_marks(&page->console, "page", when, advice);
    result_fail(page->recording->measured, "%s", text);
}

static void fail_on_timeout(struct page_run *page)
{
    struct result *result = page->recording->measured;
    g_autofree char *within =
        g_strdup_printf("within the timeout of %g s", page->workload->timeout_s);
    if (!page->has_loaded)
        result_fail(result, "the page did not load %s", within);
    else if (page->realms.losses > 0 && realms_count_contexts(&page->realms) == 0)
        result_fail(result, "the page lost its WebGL context, and ended no further cycle %s",
                    within);
    else if (page->workload->scenario)
        result_fail(result, "timed out: the scenario did not finish cycle %d %s",
                    result->cycles + 1, within);
    else if (result->cycles == 0)
        fail_without_marks(page, within);
    else
        result_fail(
            result,
            "timed out: after cycle %d, the page ended no other %s\nIf it has no more, give "
            "--cycles, or have it call window.close().",
            result->cycles, within);
}

/* A loss frees all that has piled up, so only a leak that shows in spite of it is a verdict. */
static void check_contexts(struct page_run *page)
{
    struct result *result = page->recording->measured;
    int loss = realms_find_loss(&page->realms);
    bool has_stopped =
        realms_count_contexts(&page->realms) == 0 &&
        page->last_busy_cycle <= result->cycles - cycles_of_warm_up(WORKLOAD_MIN_CYCLES);
    if (loss)
        result_fail(result,
                    "the page lost its WebGL context in cycle %d, through loseContext(), "
                    "which frees all that it has left",
                    loss);
    else if (has_stopped)
        result_fail(result, "the marks went on after cycle %d, but the page had %s",
                    page->last_busy_cycle,
                    page->realms.losses ? "lost its WebGL context" : "no WebGL context any more");
}

static void check_cycles(struct page_run *page, bool has_leak)
{
    const struct workload *workload = page->workload;
    struct result *result = page->recording->measured;
    if (result->cycles == 0)
        fail_without_marks(page, "before the page closed");
    else if (!page_has_used_webgl(page))
        result_fail(result, "no WebGL call was seen: the page made no context");
    else if (page->uses_webgpu && result->objects_created == 0)
        result_fail(result, "the page's cycles draw with WebGPU only: " WEBGPU_ADVICE);
    else if (result->cycles < workload->cycles)
        result_fail(result, "the page closed after %d of the %d cycles asked for", result->cycles,
                    workload->cycles);
    else if (result->screens->len == 0 && (workload->open || result->one_pass))
        result_fail(result, "no screen was opened: %s",
                    workload->open ? "no line matched --open"
                                   : "--one-pass needs --open or plateau.open()");
    else if (!result->one_pass && result->cycles < WORKLOAD_MIN_CYCLES)
        result_fail(result, "the page ran %d cycle%s, and at least %d are needed to judge it",
                    result->cycles, units_plural(result->cycles), WORKLOAD_MIN_CYCLES);
    else if (workload->scenario && !has_leak &&
             page->webgl.book->objects_created == page->objects_before_scenario)
        result_fail(result, "the scenario does not reach a screen: none of its cycles made a WebGL "
                            "object\nCheck that it waits until the screen has been drawn.");
    else if (!result->one_pass && !has_leak)
        check_contexts(page);
}

static void check_ending(struct page_run *page, bool has_leak)
{
    struct result *result = page->recording->measured;
    const struct browser *browser = &page->browser;
    int cycles = result->cycles;
    /* It was only asked to go on because of a doubt. */
    bool has_done_enough = page->max_cycles > 0 && cycles >= WORKLOAD_DEFAULT_CYCLES;
    if (browser->halt == HALT_CANCELLED) {
        result_fail(result, "interrupted after %d cycle%s", cycles, units_plural(cycles));
    } else if (browser->halt == HALT_BROWSER_GONE) {
        result_fail(result, "the browser %s after %d cycle%s",
                    browser->child.failure ? browser->child.failure : "exited", cycles,
                    units_plural(cycles));
    } else if (browser->halt == HALT_TIMEOUT && !(has_done_enough && has_leak)) {
        fail_on_timeout(page);
    } else {
        check_cycles(page, has_leak);
    }
}

void page_conclude(struct page_run *page, bool has_leak)
{
    struct result *result = page->recording->measured;
    if (result->verdict != VERDICT_ERROR)
        check_ending(page, has_leak);
    if (result->verdict == VERDICT_ERROR && page->asked_for_webgpu && !page_has_used_webgl(page)) {
        g_autofree char *cause = g_strdup(result->error);
        result_fail(result,
                    "the page asked for WebGPU, and drew nothing with WebGL: " WEBGPU_ADVICE
                    "\nThen %s",
                    cause);
    } else if (result->verdict != VERDICT_ERROR && page->asked_for_webgpu) {
        result_add_notice(
            result, page->uses_webgpu
                        ? "The page also uses WebGPU, which is not measured."
                        : "The page asked for WebGPU and got none, so its WebGL was measured.");
    }
}
