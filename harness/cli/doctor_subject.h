/* doctor_subject.h: the program that `plateau doctor` tests with, which is plateau itself. */
#pragma once

#define DOCTOR_SUBJECT_COMMAND "doctor-subject"

enum { DOCTOR_SUBJECT_CYCLES = 8 };

/* Leaks one texture per cycle through "egl", "glx" or "vulkan". Prints the renderer, or what went
 * wrong, and returns an exit status. */
int doctor_subject_run(const char *api);
int doctor_subject_run_vulkan(void);
