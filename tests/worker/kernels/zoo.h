// The ways in which zoo.c can behave, and the places of its args.
#pragma once

enum zoo_arg {
    ZOO_C,      // float, out: twice `a`.
    ZOO_A,      // float, in.
    ZOO_WORK,   // float, scratch.
    ZOO_COUNT,  // int32.
    ZOO_HABIT,  // int32.
    ZOO_AMOUNT, // int32: microseconds, elements or threads, as the habit needs.
    ZOO_ARG_COUNT,
};

enum habit {
    BEHAVES,
    SPINS,           // For `amount` microseconds, and adds a byte to the file "runs".
    SLEEPS_ONCE,     // Unless the file "slept" exists.
    STARTS_SLOWLY,   // Spins on each process's first call.
    ADDS_AMOUNT,     // To every element.
    SPOILS_ONE,      // Element 7.
    SKIPS_LAST,      // `amount` elements.
    GIVES_NAN,       // In element 7.
    WRONG_LATER,     // From its second call.
    WRITES_PAST_END, // By `amount` elements.
    WRITES_BEFORE_START,
    WRITES_PAST_SCRATCH,
    WRITES_INPUT,
    USES_NULL,
    ABORTS,
    EXITS,
    OVERFLOWS_STACK,
    HOARDS_MEMORY,
    HANGS,
    PRINTS_FOR_EVER,
    CLOSES_DESCRIPTORS,
    LEAVES_A_THREAD,
    LEAVES_PROCESSES, // One leaves the process group. They go on spoiling the output.
    FORKS_AND_HANGS,  // Both hold the FIFO "alive" open, in two sessions if `amount` is 1.
    UNMASKS_FLOAT_TRAPS,
    IS_KILLED,
    KILLS_HELPER,
    DUMPS_ENVIRONMENT, // To the file "environment".
};
