#include "cli/answers/answer_text.h"
#include "cli/answers/assumptions.h"
#include "cli/answers/cflags.h"
#include "cli/answers/handover.h"
#include "cli/command.h"

static bool print_flags(const struct arguments *args, struct error *err)
{
    struct handover handover;
    struct lookup_request *lookup_request = &handover.lookup_request;
    struct answer answer = {0};
    struct strings assumptions = {0};
    bool ok = handover_read(&handover, args, err) &&
              arguments_exclude(args, "json", "cflags", err) &&
              lookup_request_expect_one_shape(lookup_request, err) &&
              lookup_request_open(lookup_request, err) &&
              handover_answer(&handover, arguments_integer(args, "top", 1), &answer, err);
    for (size_t i = 0; ok && i < answer.pick_count; i++) {
        ok = cflags_print(lookup_request, &answer, &answer.picks[i], err);
        assumptions_of_answer(&answer, &answer.picks[i], false, &assumptions);
        if (i > 0 && !answer.picks[i].audited) {
            lookup_request_note(lookup_request, xformat("line %zu is not audited", i + 1));
        }
    }
    assumptions_state(lookup_request, &assumptions);
    strings_clear(&assumptions);
    answer_clear(&answer);
    handover_clear(&handover);
    return ok;
}

static bool print_answer(struct lookup_request *lookup_request, size_t shape, struct error *err)
{
    const struct arguments *args = lookup_request->args;
    struct answer answer;
    bool ok =
        lookup_request_find(lookup_request, shape, arguments_integer(args, "top", 1), &answer, err);
    if (ok) {
        answer_warn(lookup_request, &answer);
        (arguments_has(args, "json") ? answer_print_json : answer_print)(&answer);
    }
    answer_clear(&answer);
    return ok;
}

// A shape without an answer does not hide the answers of the others.
static bool print_answers(struct lookup_request *lookup_request, struct error *err)
{
    size_t missed = 0;
    for (size_t i = 0; i < lookup_request->shape_count; i++) {
        struct error fault;
        if (print_answer(lookup_request, i, &fault)) {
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
                     lookup_request->shape_count);
    }
    return missed == 0;
}

static bool run(const struct arguments *args, struct error *err)
{
    if (arguments_has(args, "cflags")) {
        return print_flags(args, err);
    }
    struct lookup_request lookup_request;
    bool ok = lookup_request_read(&lookup_request, args, false, err) &&
              lookup_request_open(&lookup_request, err) && print_answers(&lookup_request, err);
    lookup_request_clear(&lookup_request);
    return ok;
}

static const struct option options[] = {
    OPTION_DB,
    OPTION_JOIN,
    OPTION_SHAPE,
    OPTION_LOOKUP_DEVICE,
    OPTION_EXACT,
    OPTION_NEAREST,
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
            .operands = "SPEC|NAME",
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
