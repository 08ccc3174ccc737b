/* A healthy program that ends in the middle of its 13th cycle, in one way or another. */
#include "program.h"

#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

#define ENDING(name, statement)               \
    static void name(int cycle)               \
    {                                         \
        GLuint texture = new_texture(16, 16); \
        if (cycle == 13)                      \
            statement;                        \
        glDeleteTextures(1, &texture);        \
    }

ENDING(killed, raise(SIGKILL))
ENDING(terminated, raise(SIGTERM))
ENDING(crashes, raise(SIGSEGV))
ENDING(fails, exit(4))
ENDING(fails_at_once, _exit(4))
ENDING(succeeds, exit(0))
ENDING(succeeds_at_once, _exit(0))
ENDING(succeeds_unseen, syscall(SYS_exit_group, 0))
ENDING(waits, raise(SIGSTOP))

MAIN(VARIANT(killed), VARIANT(terminated), VARIANT(crashes), VARIANT(fails), VARIANT(fails_at_once),
     VARIANT(succeeds), VARIANT(succeeds_at_once), VARIANT(succeeds_unseen), VARIANT(waits))
