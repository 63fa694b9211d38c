// What one task's winner costs in another task: on another device, or another shape.
#pragma once

#include "results/report/study.h"

enum transfer_kind {
    TRANSFER_INVALID,    // The space here does not have it.
    TRANSFER_UNTRIED,    // Neither it nor anything like it was measured here.
    TRANSFER_NEIGHBOURS, // It was not measured here, but trials that differ in one knob were.
    TRANSFER_MEASURED,
};

struct transfer {
    enum transfer_kind kind;
    bool is_refitted;           // To this shape, as a split must be.
    enum outcome_status status; // Of its trial, or of the median neighbour.
    double cost;
    double gap; // See study_gap().
};

// `space` is the study's, or null if that is unknown.
struct transfer transfer_find(const char *config, struct study *study, const struct space *space);

// "+12%", "≥ 3.1×", "~ +5%", "crash", "invalid" or "untried".
struct short_text transfer_text(const struct transfer *transfer);

// "best", "tie", "+4.2%" or "3.1×", with "≥" before it for a slow trial. Empty if the gap is
// unknown.
struct short_text gap_text(double gap, enum outcome_status status);
