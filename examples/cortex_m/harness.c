// Starts a bare Cortex-M, times one call of the filter with SysTick, and reports by semihosting,
// which QEMU and debug probes both provide.
#include "fir.h"

enum {
    SEMIHOST_WRITE = 0x04,
    SEMIHOST_EXIT = 0x18,
    EXIT_NORMALLY = 0x20026,
    EXIT_ON_ERROR = 0x20023,
    SYSTICK_ON_CORE_CLOCK = 5,
    SYSTICK_MOST = 0xffffff,
};

// memory.ld places these two.
extern char stack_top[];
extern volatile struct {
    uint32_t control;
    uint32_t reload;
    uint32_t value; // Counts down.
} systick;

static void semihost(int operation, uintptr_t argument)
{
    register int r0 __asm__("r0") = operation;
    register uintptr_t r1 __asm__("r1") = argument;
    __asm__ volatile("bkpt 0xab" : "+r"(r0) : "r"(r1) : "memory");
}

static void report(const char *label, uint32_t value)
{
    char digits[12];
    char *first = digits + sizeof digits;
    *--first = '\0';
    *--first = '\n';
    do {
        *--first = (char)('0' + value % 10);
    } while (value /= 10);
    semihost(SEMIHOST_WRITE, (uintptr_t)label);
    semihost(SEMIHOST_WRITE, (uintptr_t)first);
}

static void fill(int16_t *values, int count, uint32_t seed)
{
    for (int i = 0; i < count; i++) {
        seed = seed * 1664525 + 1013904223;
        values[i] = (int16_t)((int32_t)seed >> 20);
    }
}

static uint32_t hash(const int32_t *values, int count)
{
    uint32_t sum = 2166136261;
    for (int i = 0; i < count; i++) {
        sum = (sum ^ (uint32_t)values[i]) * 16777619;
    }
    return sum;
}

static void on_reset(void)
{
    int16_t in[SAMPLES + TAPS];
    _Alignas(4) int16_t taps[TAPS];
    int32_t out[SAMPLES];
    fill(in, SAMPLES + TAPS, 1);
    fill(taps, TAPS, 2);
    for (int i = 0; i < SAMPLES; i++) {
        out[i] = i; // RAM survives a reset, with the last trial's outputs in it.
    }

    systick.reload = SYSTICK_MOST;
    systick.value = 0;
    systick.control = SYSTICK_ON_CORE_CLOCK;
    uint32_t start = systick.value;
    fir(out, in, taps);
    uint32_t cycles = (start - systick.value) & SYSTICK_MOST;

    report("cycles: ", cycles);
    report("checksum: ", hash(out, SAMPLES));
    semihost(SEMIHOST_EXIT, EXIT_NORMALLY);
}

static void on_fault(void)
{
    semihost(SEMIHOST_WRITE, (uintptr_t) "hard fault\n");
    semihost(SEMIHOST_EXIT, EXIT_ON_ERROR);
}

__attribute__((section(".vectors"), used)) static const struct {
    char *stack;
    void (*handlers[3])(void);
} vectors = {stack_top, {on_reset, on_fault, on_fault}};
