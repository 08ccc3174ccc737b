/* xvfb.h: a private X server. A zeroed one is not running. */
#pragma once

#include "run/child.h"

enum { XVFB_WIDTH = 1280, XVFB_HEIGHT = 720 };

struct xvfb {
    bool is_watched; /* Set by the caller, to get `screen`. */
    struct child server;
    int authority_fd;
    GMappedFile *dump;
    const uint32_t *screen; /* Its pixels as they are now, as 0xRRGGBB. */
};

/* Waits until it is up, and points `*env` at it. */
bool xvfb_start(struct xvfb *xvfb, const char *keeper_path, char ***env, GError **error);
void xvfb_finish(struct xvfb *xvfb);
