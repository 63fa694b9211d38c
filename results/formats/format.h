// The formats of other tools' results. A new one is a file and a row of `formats`.
#pragma once

#include "results/formats/entry.h"

// What a file says of all its results.
struct header {
    const struct slice *json; // The top-level members, apart from the results. Null in a log.
    struct subject subject;
    enum time_unit unit; // Where the format leaves it to the file.
    bool unit_stated;
    const struct slice *knobs;  // A list of names, where results do not set their knobs apart.
    struct objective objective; // Where the file names one for all of its results.
    bool goal_stated;
    bool quotes_numbers;   // Its tool writes every knob's value as a string.
    char *once_per_result; // A key that a result holds twice only if it ran into the next.
};

struct format {
    const char *name;
    const char *title;

    // Top-level keys that show a file to be in this format, ending in null. In a document, the
    // first holds the results.
    const char *const *markers;

    // These are for documents. A log has none of them: it holds a result a line.
    const char *const *header_keys; // If one is not ahead of the results, it is sought behind them.
    bool may_stay_open;             // The tool leaves its closing brackets off while it runs.
    bool (*read_header)(struct header *header, struct error *err);

    // Fills an entry that has just been begun.
    bool (*decode)(const struct header *header, struct entry *entry, struct error *err);
};

extern const struct format format_autotvm;
extern const struct format format_kernel_tuner;
extern const struct format format_t4;

// Ends in null.
extern const struct format *const formats[];

// Begins, fills and finishes `entry`.
bool format_decode(const struct format *format, const struct header *header,
                   const struct slice *json, struct entry *entry, struct error *err);

// A string's contents, to be freed. Null if it is blank, absent or no string.
char *format_name_of(const struct slice *slice);

// The same for an objective, or the first of a list of them. Null also if it is time.
char *format_objective_of(const struct slice *slice);
