/* output.h: gets a printed mark to the supervisor at once. */
#pragma once

void output_init(void);
