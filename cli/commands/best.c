#include "cli/answers/answer_text.h"
#include "cli/answers/query_options.h"
#include "cli/command.h"
#include "results/ship/cflags.h"

static bool print_flags(struct handover *handover, const struct arguments *args, struct error *err)
{
    struct text lines = {0};
    bool ok = arguments_exclude(args, "json", "cflags", err) &&
              cflags_write(handover, arguments_integer(args, "top", 1), &lines, err);
    fputs(lines.data ? lines.data : "", stdout);
    text_clear(&lines);
    return ok;
}

static bool print_answer(struct query *query, size_t shape, const struct arguments *args,
                         struct error *err)
{
    struct answer answer;
    bool ok = query_find(query, shape, arguments_integer(args, "top", 1), &answer, err);
    if (ok) {
        query_note_caveats(query, &answer);
        (arguments_has(args, "json") ? answer_print_json : answer_print)(&answer);
    }
    answer_clear(&answer);
    return ok;
}

// A shape without an answer does not hide the answers of the others.
static bool print_answers(struct query *query, const struct arguments *args, struct error *err)
{
    size_t missed = 0;
    for (size_t i = 0; i < query_answer_count(query); i++) {
        struct error fault;
        if (print_answer(query, i, args, &fault)) {
            continue;
        }
        if (missed++ == 0 || fault.kind != ERROR_NO_ANSWER) {
            *err = fault;
        }
        if (fault.kind != ERROR_NO_ANSWER) {
            return false;
        }
    }
    if (missed > 1) {
        error_append(err, "\nIn all, %zu of %zu shapes have no result.", missed,
                     query->shape_count);
    }
    return missed == 0;
}

static bool run(const struct arguments *args, struct error *err)
{
    if (arguments_has(args, "cflags")) {
        return with_handover(args, print_flags, err);
    }
    struct query query;
    bool ok = query_read(&query, query_options_of(args, LOOKUP_NEAREST), args, err) &&
              query_open(&query, err) && print_answers(&query, args, err);
    query_clear(&query);
    return ok;
}

static const struct option options[] = {
    OPTIONS_SOURCE,
    OPTION_DB,
    OPTION_JOIN,
    OPTION_SHAPE,
    OPTION_LOOKUP_DEVICE,
    OPTION_EXACT,
    OPTION_NEAREST,
    OPTION_LIMIT,
    {"top", OPTION_COUNT, "N", "the best N configurations, a line each (default: 1)"},
    OPTION_JSON,
    {"cflags", OPTION_FLAG, NULL, "print -D flags for a compiler"},
    {0},
};

const struct command command_best = {
    .name = "best",
    .group = GROUP_RESULTS,
    .usage =
        {
            .operands = "SPEC|FILE.c|NAME",
            .min_operands = 1,
            .max_operands = 1,
            .summary = "Print the best configuration that a store holds.",
            .details =
                "A SPEC is checked against its sources as they are now; a NAME means the kernel's\n"
                "newest version. An untuned shape borrows from the nearest tuned one, unverified,\n"
                "but --cflags does so only with --nearest. With no answer, the exit status is 3.",
            .example = "cc $(tune best sgemm.json --cflags) -O3 -c sgemm.c",
            .options = options,
        },
    .run = run,
};
