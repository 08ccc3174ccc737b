/* reported.c: the script whose stack the program itself reports, through plateau.h. */
#include "probe/runtimes/runtime.h"

enum { FRAMES = 8 };

static const char *read_stack(struct book_site *stack, struct occasion occasion)
{
    /* The program has not promised that its reader can run inside malloc. */
    if (!self.read_script || occasion.kind != OCCASION_CALL)
        return NULL;
    struct plateau_frame frames[FRAMES];
    int count = self.read_script(frames, FRAMES, self.script_data);
    for (int i = 0; i < count && i < FRAMES; i++)
        runtime_add_frame(stack, string_intern(frames[i].function), string_intern(frames[i].file),
                          frames[i].line);
    return NULL;
}

const struct runtime reported_runtime = {"plateau.h", .read_stack = read_stack};
