// Compares a function's parameters with a spec's args. tune-parse reads the source while the caller
// does other work. What it cannot tell passes, and is left to the compiler.
#pragma once

#include "toolchain/ops.h"

struct signature_source {
    const char *language; // As a spec has it.
    const char *path;     // From the spec's folder. Null if there is only the text.
    const char *text;
    const char *entry;
};

// {0} is one that has no answer.
struct signature_query {
    const char *entry;
    struct process process;
    int output;
    struct build_cache *cache;
    struct digest recipe;
    cJSON *answer;
};

// The source is read with the macros of the task's default configuration. Its other shapes share
// the answer. Borrows the entry.
void signature_ask(struct signature_query *query, const struct build_task *task,
                   struct attempt *attempt, const struct signature_source *source);

// Waits for the answer: a list of the functions of that name, or null.
const cJSON *signature_answer(struct signature_query *query, const struct attempt *attempt);
void signature_query_clear(struct signature_query *query);

// Fails, with an input error, only if there are such functions and each disagrees.
bool signature_fits(const cJSON *answer, const struct spec *spec, const char *entry,
                    struct error *err);

// Waits, compares and clears. A mismatch fails the attempt.
bool signature_check(struct signature_query *query, const struct spec *spec,
                     struct attempt *attempt);

// The C type that the first returns, or "void" if there is none. Null unless it is a plain one.
const char *signature_result_type(const cJSON *answer);
