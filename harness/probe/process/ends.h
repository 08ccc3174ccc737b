/* ends.h: tells how processes end, which a launcher may hide, as the shell does in `game | tee`. */
#pragma once

void ends_init(void);
