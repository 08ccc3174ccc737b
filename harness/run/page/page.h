/* page.h: runs a workload's web page in a browser, and records it. */
#pragma once

#include "run/run.h"

/* As run_workload, which hands such a workload on. */
struct recording *run_page(const struct workload *workload, const struct run_params *params);
