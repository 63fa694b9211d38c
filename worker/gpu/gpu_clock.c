#include "worker/gpu/gpu_clock.h"

#include <math.h>

static const double SAME = 1.03;
static const double THROTTLED = 1.15;
static const double STEADY_NS = 100e6; // Governors change the clock in steps some 10 ms apart.
static const double LONGEST_NS = 1e9;
static const double LEAST_PROBE_NS = 20e3; // With its launch.

void gpu_clock_settle(struct gpu_clock *clock)
{
    double quickest_ns = INFINITY;
    double level_ns = INFINITY;
    double steady_ns = 0;
    for (double spent_ns = 0; steady_ns < STEADY_NS && spent_ns < LONGEST_NS;) {
        double ns = clock->probe(clock->context);
        if (ns <= SAME * clock->usual_ns && SAME * ns >= clock->usual_ns) {
            return;
        }
        quickest_ns = fmin(quickest_ns, ns);
        if (SAME * ns < level_ns) {
            level_ns = ns;
            steady_ns = 0;
        }
        steady_ns += fmax(ns, LEAST_PROBE_NS);
        spent_ns += fmax(ns, LEAST_PROBE_NS);
    }
    clock->usual_ns = quickest_ns;
}

// Another program's work may delay one probe.
bool gpu_clock_is_throttled(const struct gpu_clock *clock)
{
    bool is_slow = true;
    for (int i = 0; is_slow && i < 2; i++) {
        is_slow = clock->probe(clock->context) > THROTTLED * clock->usual_ns;
    }
    return is_slow;
}
