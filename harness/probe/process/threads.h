/* threads.h: gives threads their origins, and counts the stacks of those never joined. */
#pragma once

void threads_init(void);
/* For the child of a fork. */
void threads_forget(void);
