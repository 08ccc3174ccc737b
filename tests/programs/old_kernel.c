/* usage: old_kernel COMMAND...
 * Runs the command as on a kernel that cannot say how another's child has ended. */
#include "sandbox.h"

#include <errno.h>

int main(int argc, char **argv)
{
    if (argc > 1 && forbid((int[]){SYS_pidfd_open}, 1, SECCOMP_RET_ERRNO | ENOSYS))
        execv(argv[1], argv + 1);
    return 127;
}
