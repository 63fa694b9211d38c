// Clang's OpenMP library aborts unless shm_open() works. A confined kernel may not write /dev/shm,
// which all of the machine's programs share, so its objects go in the job's folder.
#pragma once

// For this process and its forks. Borrows `folder`.
void shared_memory_keep_in(const char *folder);
