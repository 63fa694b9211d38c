// A plain or gzip file of JSON, read a piece at a time in constant memory.
#pragma once

#include "base/error.h"
#include "results/formats/slice.h"

enum {
    INPUT_LONGEST_VALUE = 16 << 20
};

enum step {
    STEP_FOUND,
    STEP_END,
    STEP_CUT, // The file ends in the middle of what was asked for.
    STEP_FAILED,
};

struct input;

// Skips a byte order mark.
struct input *input_open(const char *path, struct error *err);
void input_close(struct input *input);

// A pipe can go back only while its start is still in memory.
bool input_rewind(struct input *input, struct error *err);

// Skips blanks, and shows the byte that input_skip() would take.
enum step input_peek(struct input *input, char *byte, struct error *err);
void input_skip(struct input *input);

// The slices last until the next call that reads. After STEP_CUT they hold what there was.
enum step input_value(struct input *input, struct slices *slices, struct error *err);

// The same for a value that has a line to itself. Passes over blank lines and # comments.
enum step input_line_value(struct input *input, struct slices *slices, struct error *err);

// The line, from 1, of the last value read or byte shown.
size_t input_line(const struct input *input);

// True once a gzip stream has stopped short of its end.
bool input_was_cut(const struct input *input);
