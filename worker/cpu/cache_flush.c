#include "worker/cpu/cache_flush.h"

enum {
    LINE = 64
};

#if defined(__x86_64__)
#include <cpuid.h>

static void flush_in_order(const void *memory, size_t size)
{
    for (size_t at = 0; at < size; at += LINE) {
        __asm__ volatile("clflush (%0)" : : "r"((const char *)memory + at) : "memory");
    }
    __asm__ volatile("mfence" : : : "memory");
}

static void flush_in_parallel(const void *memory, size_t size)
{
    for (size_t at = 0; at < size; at += LINE) {
        __asm__ volatile("clflushopt (%0)" : : "r"((const char *)memory + at) : "memory");
    }
    __asm__ volatile("mfence" : : : "memory");
}

cache_flusher *cache_flusher_find(void)
{
    unsigned eax, ebx, ecx, edx;
    int known = __get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx);
    return known && (ebx & bit_CLFLUSHOPT) ? flush_in_parallel : flush_in_order;
}

#elif defined(__aarch64__)

static void flush(const void *memory, size_t size)
{
    for (size_t at = 0; at < size; at += LINE) {
        __asm__ volatile("dc civac, %0" : : "r"((const char *)memory + at) : "memory");
    }
    __asm__ volatile("dsb ish" : : : "memory");
}

cache_flusher *cache_flusher_find(void)
{
    return flush;
}

#else

cache_flusher *cache_flusher_find(void)
{
    return NULL;
}

#endif
