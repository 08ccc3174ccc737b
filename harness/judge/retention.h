/* retention.h: finds what each screen has made, and what is still there once it has closed. */
#pragma once

#include "judge/judge.h"

/* Fills the judgement's `retained` and its screens' totals. What leaks or is ignored is left out.
 */
void retention_find(struct judgement *judgement, const struct recording *recording);
