// Derives schedules of a loop nest, and compares what they compute with what it does.
#pragma once

#include "base/rng.h"
#include "tests/support/shell.h"

// The body of a function of the sizes n, m and p, which are at most 70, and of these arrays of T:
// A, B and the constant E have rows of 160; C and the constant F are flat, with rows of w; x and
// the constant z have one dimension. It may use the variables s and t, and the maths library.
struct nest {
    const char *type;
    const char *body;
    double tolerance; // 0 for equal results, which for reals means that sums keep their order.
    bool threads;
};

// What `tune-loops space` says of it.
const cJSON *nest_analyse(const struct nest *nest);

// The source of a configuration, which is in JSON. Null if it is no schedule.
const char *nest_source(const cJSON *space, const char *config);

// A configuration with a random value of each knob, but for any that can be `form`.
const char *nest_random_config(const cJSON *space, struct rng *rng, const char *form);

// Fails the test unless the schedules compute what the nest does. There are at most six.
// `compiler` may have flags, and `runner` is null or an emulator.
void nest_compare(const struct nest *nest, const struct strings *sources, const char *compiler,
                  const char *runner);
