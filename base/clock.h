// The time, for the layers that may read it.
#pragma once

#include <stdint.h>
#include <time.h>

static inline uint64_t clock_read_ns(clockid_t which)
{
    struct timespec now;
    clock_gettime(which, &now);
    return (uint64_t)now.tv_sec * 1000000000U + (uint64_t)now.tv_nsec;
}

// Monotonic, from an arbitrary start.
static inline uint64_t clock_now_ns(void)
{
    return clock_read_ns(CLOCK_MONOTONIC);
}

static inline uint64_t clock_now_ms(void)
{
    return clock_now_ns() / 1000000;
}

// Seconds since 1970.
static inline double clock_date(void)
{
    return (double)clock_read_ns(CLOCK_REALTIME) / 1e9;
}

// A signal ends the sleep early.
static inline void clock_sleep_ms(uint64_t ms)
{
    nanosleep(&(struct timespec){.tv_sec = ms / 1000, .tv_nsec = ms % 1000 * 1000000}, NULL);
}
