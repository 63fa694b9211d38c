// Reads the results in a file of any known format, plain or gzip, one at a time.
#pragma once

#include "results/formats/document.h"

// Its users read the first six members, and change none.
struct reader {
    const struct format *format;
    struct header header;
    struct entry entry;         // The result last read.
    struct objective objective; // What ranks the results. It is settled by the first that is ok.
    size_t skipped;             // 1 if the last result was cut short.
    struct strings remarks;     // For the user: that the file was cut short, or what was assumed.

    struct document document;
    char *header_text;
    struct slices header_slices;
    bool unit_assumed;
    bool objective_settled;
    bool objective_chosen; // By the user.
};

// Recognises the format by the contents. No error or remark of a reader's names the file.
struct reader *reader_open(const char *path, struct error *err);
void reader_close(struct reader *reader);

// Ranks the results by "NAME", "min:NAME" or "max:NAME", whatever the file says. Call it before the
// first is read.
void reader_choose_objective(struct reader *reader, const char *text);

// Never STEP_CUT: a last result that was cut short is skipped. An error names the line.
enum step reader_next(struct reader *reader, struct error *err);

// Puts the line of the result last read before the message. False.
bool reader_locate(const struct reader *reader, struct error *err);

// For reader_next(). The first fails an entry that lacks the objective's value. The second fails if
// the file has named its objective too late.
bool reader_rank_entry(struct reader *reader, struct error *err);
bool reader_check_late_objective(const struct reader *reader, struct error *err);
