/* keeper.h: what plateau-keeper tells the supervisor, over a socket.
 *
 * The supervisor shuts its end down, or dies, to have everything stopped. The keeper closes its end
 * once the last descendant is gone. */
#pragma once

/* Above the two that a browser is controlled through. */
enum { KEEPER_FD = 5 };

struct keeper_message {
    enum {
        KEEPER_BAD_FOLDER,   /* `value` is an errno. */
        KEEPER_BAD_COMMAND,  /* Likewise. */
        KEEPER_EXITED,       /* `value` is the command's wait status. */
        KEEPER_ORPHAN_ENDED, /* `value` is that of a process whose parent had gone. */
    } event;
    int pid, value;
};
