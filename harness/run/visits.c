/* visits.c: see visits.h. */
#include "run/visits.h"

#include "model/each.h"
#include "model/screen.h"

void visits_init(struct visits *visits, struct result *result)
{
    *visits = (struct visits){result, .by_name = g_hash_table_new(g_str_hash, g_str_equal)};
}

void visits_finish(struct visits *visits)
{
    g_hash_table_unref(visits->by_name);
}

static void add_figures(struct book_visit *sum, struct book_visit figures)
{
    sum->peak_bytes += recording_clamp(figures.peak_bytes);
    sum->own_bytes += recording_clamp(figures.own_bytes);
    sum->own_peak_bytes += recording_clamp(figures.own_peak_bytes);
}

/* Processes that have ended may have come one after the other, so theirs do not add up. */
void visits_note_departure(struct visits *visits, const struct book *book)
{
    for (int i = 0; i < BOOK_VISITS; i++) {
        struct book_visit figures = book->visits[i], *known = &visits->departed[i];
        figures.own_bytes = 0;
        if (figures.number > known->number ||
            (figures.number == known->number && figures.peak_bytes > known->peak_bytes))
            *known = figures;
    }
}

static struct book_visit sum_up(const struct visits *visits, const GPtrArray *books,
                                uint32_t number)
{
    struct book_visit sum = {0};
    if (visits->departed[number % BOOK_VISITS].number == number)
        add_figures(&sum, visits->departed[number % BOOK_VISITS]);
    FOR_EACH (struct book, book, books) {
        if (book->visits[number % BOOK_VISITS].number == number)
            add_figures(&sum, book->visits[number % BOOK_VISITS]);
        else
            add_figures(&sum, (struct book_visit){.peak_bytes = book->gpu_bytes.value});
    }
    return sum;
}

/* A screen that is opened again within one cycle has had one visit. */
static void record(struct visits *visits, const char *name, struct book_visit figures)
{
    struct screen *screen = g_hash_table_lookup(visits->by_name, name);
    if (!screen) {
        screen = screens_add(visits->result->screens, name);
        g_hash_table_insert(visits->by_name, screen->name, screen);
    }
    int64_t cycle = visits->result->cycles;
    if (!screen->visits || g_array_index(screen->cycles, int64_t, screen->visits - 1) < cycle) {
        visits->has_repeated |= screen->visits++ > 0;
        g_array_append_val(screen->cycles, cycle);
        g_array_append_val(screen->own_peaks, figures.own_peak_bytes);
    }
    int64_t *own_peak = &g_array_index(screen->own_peaks, int64_t, screen->visits - 1);
    *own_peak = MAX(*own_peak, figures.own_peak_bytes);
    screen->peak_bytes = MAX(screen->peak_bytes, figures.peak_bytes);
    visits->has_left_some |= figures.own_bytes > 0;
}

void visits_take(struct visits *visits, struct control *control, const GPtrArray *books)
{
    uint32_t count = control->visit - visits->taken;
    visits->has_left_some = false;
    if (count > BOOK_VISITS)
        control->trouble = TROUBLE_TOO_MANY_SCREENS;
    if (count == 0 || count > BOOK_VISITS)
        return;
    bool is_named = false;
    for (uint32_t number = visits->taken + count; number != visits->taken; number--) {
        g_autofree char *bytes =
            g_strndup(control->screens[number % BOOK_VISITS], CHANNEL_NAME_BYTES);
        g_autofree char *name = g_utf8_make_valid(bytes, -1);
        if (*name && (number != visits->unnamed || !is_named))
            record(visits, name, sum_up(visits, books, number));
        is_named |= *name && number != visits->unnamed;
    }
    visits->named_cycles += is_named;
    visits->taken = channel_open_screen(control, "");
}

static bool differ_in_more_than_numbers(const char *a, const char *b)
{
    for (;; a++, b++) {
        a += strspn(a, G_CSET_DIGITS);
        b += strspn(b, G_CSET_DIGITS);
        if (*a != *b || !*a)
            return *a != *b;
    }
}

bool visits_are_one_pass(const struct visits *visits)
{
    if (visits->has_repeated || visits->named_cycles < visits->result->cycles)
        return false;
    const GPtrArray *screens = visits->result->screens;
    FOR_EACH (struct screen, screen, screens)
        if (g_array_index(screen->cycles, int64_t, 0) > 0 &&
            differ_in_more_than_numbers(screen->name, ((struct screen *)screens->pdata[0])->name))
            return true;
    return false;
}
