/* rebind.h: corrects the references that ld.so has bound to the probe, or past it.
 *
 * The probe's exports also capture a library's own variables of the same names, and weak references
 * that should have stayed NULL. A library opened with RTLD_DEEPBIND misses them altogether. Both
 * are put right before the library's constructors run. */
#pragma once

/* Deals with what has been loaded since the last call. Only for when nothing else can be loading.
 */
void rebind_loaded(void);

/* For dlopen, which cannot act on its result: it has to end in a tail call. */
void rebind_expect_deep(const char *path);
/* For dlsym. It catches a deeply bound library that was linked without the usual start-up files. */
void rebind_if_expected(void *handle);
