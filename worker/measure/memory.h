// How much memory there is, in bytes. A container's limit counts as the machine's.
#pragma once

double memory_total(void);

// What can be taken now without swapping.
double memory_available(void);

// What this process's RLIMIT_DATA already counts.
double memory_own_data(void);

// What a candidate may allocate: `wanted`, or half of the memory if that is 0, within our own
// limits.
double memory_allowance(double wanted);
