// The macros that a source leaves for the command line to set.
#pragma once

#include "loops/parse/tree.h"

struct open_macro {
    char *name;
    bool has_default; // From an #ifndef.
    int64_t value;
    bool in_code;         // The C itself reads it.
    bool in_condition;    // An #if reads it.
    int64_t largest_case; // The most that an #if compares it to with ==.
};

struct macro_survey {
    struct open_macro *macros;
    size_t count;
    struct strings fixed; // Whole numbers that the entry uses, and that have no #ifndef.
    bool uses_openmp;
    bool uses_math;
    char *complaint; // The first error that is left once the open ones are set, or null.
};

// Finds those that nothing defines, and replaces `*unit` with a parse in which they are set.
void macro_survey_undefined(struct macro_survey *survey, struct c_unit **unit);

// Adds those that have a default, if they bear on the entry.
void macro_survey_defaults(struct macro_survey *survey, const struct c_unit *unit, CXCursor entry);
void macro_survey_clear(struct macro_survey *survey);

// Null if it has none of that name.
struct open_macro *macro_survey_find(const struct macro_survey *survey, const char *name);

bool open_macro_is_switch(const struct open_macro *macro);
int64_t open_macro_default(const struct open_macro *macro);

// Parses the unit with the defaults, but so that macro_survey_mark() can then have each use in a
// forest stand for the macro. May be null.
struct c_unit *macro_survey_parse(const struct macro_survey *survey, const struct c_unit *unit);
void macro_survey_mark(struct c_forest *forest);
