// Shares one budget among tasks: time goes where the weighted total can still fall most.
#pragma once

#include <stddef.h>

struct share {
    double weight;
    double best_cost;   // 0 until a trial is ok.
    double likely_gain; // From the search's outlook. 0 until the search has been asked.
    double trial_ms;    // What a trial has cost, on average, to build and measure. 0 if unknown.
    size_t trials;      // Finished.
    size_t pending;
};

// Of a job's tasks, the one with the highest priority gets the next trial.
double share_priority(const struct share *task);
