/* meter.h: turns what has been read from books at a mark into one sample of each metric. */
#pragma once

#include "run/reader.h"

struct meter {
    struct result *result;
    gint64 start_us;
    GHashTable *metrics; /* By name. */

    /* The highest figures since the last sample. */
    struct totals peaks;
    int64_t plotted_gpu_peak;

    int64_t first_cycle_objects;
    uint32_t unknown_format;
    bool overflowed;
};

void meter_init(struct meter *meter, struct result *result);
/* Completes the result's metrics and timeline. */
void meter_finish(struct meter *meter);

/* These may be called between marks. */

void meter_note_book(struct meter *meter, const struct book *book);
void meter_raise_peaks(struct meter *meter, const struct totals *peaks);
/* For the timeline: the present moment, with no memory yet. */
struct timeline_point meter_now(const struct meter *meter);
void meter_plot(struct meter *meter, struct timeline_point point);

/* These add to the sample of the cycle that is ending. */

void meter_add_gauge(struct meter *meter, const char *name, struct book_level level);
void meter_add_built_in(struct meter *meter, enum metric_id id, struct book_level level);
void meter_add_script_heap(struct meter *meter, int64_t bytes);
void meter_add_totals(struct meter *meter, const struct totals *totals,
                      const struct totals *fallen);
/* `objects` is how many have been made since the start. */
void meter_end_cycle(struct meter *meter, struct timeline_point point, int64_t objects);

/* Has a metric be reported as not measured. */
void meter_withdraw(struct meter *meter, enum metric_id id, const char *reason);
