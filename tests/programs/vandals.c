/* Healthy programs that damage the probe's memory in their 8th cycle. */
#include "channel/control.h"
#include "program.h"

#include <stddef.h>

/* The control page is the smaller of the channel's two mappings. */
static void *find_mapping(bool wants_book)
{
    char line[512];
    FILE *maps = fopen("/proc/self/maps", "r");
    uintptr_t start = 0, end = 0;
    do {
        REQUIRE(fgets(line, sizeof(line), maps));
        start = strtoul(line, NULL, 16);
        end = strtoul(strchr(line, '-') + 1, NULL, 16);
    } while (!strstr(line, "memfd:plateau") || (end - start >= sizeof(struct book)) != wants_book);
    fclose(maps);
    return (void *)start;
}

#define VANDAL(name, statement)                                                        \
    static void name(int cycle)                                                        \
    {                                                                                  \
        if (cycle != 8)                                                                \
            return;                                                                    \
        struct book *book = find_mapping(true);                                        \
        statement;                                                                     \
        for (int i = 0; i < 16; i++, usleep(20000))                                    \
            syscall(SYS_write, STDOUT_FILENO, "cycle done\n", strlen("cycle done\n")); \
        syscall(SYS_exit_group, (long)!book);                                          \
    }

static void fill_with_noise(uint32_t *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        words[i] = random() % 2 ? random() % 20 : random();
}

VANDAL(noise, fill_with_noise((uint32_t *)book, 4 << 20))
VANDAL(zeros, memset(book, 0, offsetof(struct book, texts)))
VANDAL(one_tally, book->tallies[1].count += 3)
VANDAL(heap_tallies, memset((char *)book->block_tallies - 4096, 0, 8192))
VANDAL(control_page, memset(find_mapping(false), 0, 8))
VANDAL(unfinished_edit, book->edits++)

MAIN(VARIANT(noise), VARIANT(zeros), VARIANT(one_tally), VARIANT(heap_tallies),
     VARIANT(control_page), VARIANT(unfinished_edit))
