/* pictures.c: see pictures.h. */
#include "probe/pictures.h"

enum { SIDE = BOOK_PICTURE_SIDE, PAINTS_PER_CYCLE = 32 };

static struct easel {
    const void *painter; /* The texture that the picture shows. */
    uint32_t group, cycle, paints;
} easels[BOOK_PICTURES];

/* A picture is not worth waiting for, so a thread that finds this taken paints none. */
static struct lock easel_lock;

/* The index of the group's picture, or -1 when there is no room for another. */
static int picture_of(uint32_t group)
{
    struct book *book = probe.book;
    if (!book->groups[group].picture && book->picture_count < BOOK_PICTURES) {
        /* Resident in full, so that the supervisor can take it out of RSS exactly. */
        memset(&book->pictures[book->picture_count], 0, sizeof(struct book_picture));
        easels[book->picture_count] = (struct easel){.group = group};
        book->groups[group].picture = ++book->picture_count;
    }
    return (int)book->groups[group].picture - 1;
}

static struct book_picture *prepare(const void *texture, uint32_t group)
{
    int index = picture_of(group);
    if (index < 0)
        return NULL;
    struct easel *easel = &easels[index];
    if (easel->cycle != probe.control->sampled)
        *easel = (struct easel){easel->painter, easel->group, probe.control->sampled, 0};
    if (easel->paints++ >= PAINTS_PER_CYCLE) {
        easel->painter = NULL;
        return NULL;
    }
    if (easel->painter != texture)
        memset(&probe.book->pictures[index], 0, sizeof(struct book_picture));
    easel->painter = texture;
    return &probe.book->pictures[index];
}

struct book_picture *picture_start(const void *texture, uint32_t group)
{
    if (!lock_try(&easel_lock))
        return NULL;
    struct book_picture *picture = prepare(texture, group);
    if (!picture)
        lock_release(&easel_lock);
    return picture;
}

void picture_finish(struct book_picture *picture, const struct upload *upload)
{
    for (int64_t row = 0; row < SIDE; row++) {
        int64_t y = (2 * row + 1) * upload->texture_height / (2L * SIDE) - upload->y;
        for (int64_t column = 0; y >= 0 && y < upload->height && column < SIDE; column++) {
            int64_t x = (2 * column + 1) * upload->texture_width / (2L * SIDE) - upload->x;
            if (x < 0 || x >= upload->width)
                continue;
            const uint8_t *texel = upload->pixels + y * upload->stride + x * upload->layout->bytes;
            uint8_t *out = &picture->rgba[(row * SIDE + column) * 4];
            for (int channel = 0; channel < 4; channel++) {
                int from = upload->layout->channels[channel];
                out[channel] = from >= 0 ? texel[from] : from == CHANNEL_BLACK ? 0 : UINT8_MAX;
            }
        }
    }
    lock_release(&easel_lock);
}

void picture_follow(const void *texture, uint32_t group)
{
    if (!lock_try(&easel_lock))
        return;
    const struct book_group *groups = probe.book->groups;
    for (uint32_t from = 0; from < probe.book->picture_count; from++) {
        if (easels[from].painter != texture ||
            groups[easels[from].group].key.site != groups[group].key.site)
            continue;
        int to = picture_of(group);
        if (to >= 0 && to != (int)from) {
            probe.book->pictures[to] = probe.book->pictures[from];
            easels[from].painter = NULL;
            easels[to].painter = texture;
        }
        break;
    }
    lock_release(&easel_lock);
}
