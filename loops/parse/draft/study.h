// What is known of a source before its kernel's body is read.
#pragma once

#include "loops/parse/draft/macros.h"
#include "loops/parse/draft/project.h"

struct draft_study {
    const char *source;
    char *entry;
    bool is_opencl;
    struct project_build build;
    struct macro_survey survey;
    struct c_unit *unit;
};

// As draft_json(). `entry` is in `unit`, which is the study's or one with its macros marked.
NEVER_NULL char *study_json(const struct draft_study *study, const struct c_unit *unit,
                            CXCursor entry);
