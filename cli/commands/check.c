#include "cli/answers/query_options.h"
#include "cli/command.h"
#include "cli/terminal.h"
#include "results/ship/gate.h"
#include "schema/records/cost.h"

static const char *const verdict_names[] = {
    [GATE_OK] = "ok", [GATE_UNTIMED] = "untimed", [GATE_SLOWER] = "slower", [GATE_WRONG] = "wrong"};

static void print_json(const struct gate_result *result)
{
    const struct answer *answer = &result->answer;
    const struct objective objective = answer->objective;
    char *shape = shape_json(&answer->shape);
    struct text out = {0};
    json_open(&out, NULL, '{');
    json_put_text(&out, "kernel", answer->kernel);
    json_put_raw(&out, "shape", shape);
    json_put_text(&out, "device", answer->device);
    json_put_raw(&out, "config", answer->picks[0].config);
    json_put_text(&out, "status", verdict_names[result->verdict]);
    if (result->verdict != GATE_WRONG) {
        json_put_number(&out, objective.name ? "value" : "time_ns",
                        objective_value(objective, result->cost));
    }
    json_put_number(&out, objective.name ? "stored_value" : "stored_time_ns",
                    objective_value(objective, answer->picks[0].cost));
    if (result->reason) {
        json_put_text(&out, "message", result->reason);
    }
    printf("%s}\n", out.data);
    text_clear(&out);
    free(shape);
}

static void print_line(const struct gate_result *result)
{
    const struct answer *answer = &result->answer;
    char *shape = answer_shape_text(answer);
    char *words = space_config_line(answer->space, answer->picks[0].choices);
    terminal_tint(stdout, result->verdict < GATE_SLOWER ? TINT_GOOD : TINT_BAD, "%-8s",
                  verdict_names[result->verdict]);
    terminal_say(stdout, "%s%s%s  %s", answer->kernel, *shape ? " at " : "", shape, words);
    if (result->verdict != GATE_WRONG) {
        terminal_say(stdout, "  %s, was %s", cost_text(result->cost, answer->objective).text,
                     cost_text(answer->picks[0].cost, answer->objective).text);
    }
    terminal_say(stdout, "%s%s\n", result->reason ? ": " : "",
                 result->reason ? result->reason : "");
    fflush(stdout);
    free(words);
    free(shape);
}

static bool read_slowdown(const struct arguments *args, double *out, struct error *err)
{
    const char *text = arguments_text(args, "slowdown", "2");
    char *end;
    *out = strtod(text, &end);
    return (*out > 1 && (!*end || strcmp(end, "x") == 0)) ||
           error_input(err, "--slowdown: expected a factor above 1, such as 1.5, not '%s'", text);
}

// A shape that was never tuned has no winner to regress, so it only gets a note.
static bool check_shapes(struct handover *handover, const struct arguments *args, double slowdown,
                         struct error *err)
{
    struct query *query = &handover->query;
    size_t checked = 0;
    size_t failed = 0;
    for (size_t i = 0; i < query_answer_count(query); i++) {
        struct gate_result result;
        bool ok = gate_check(handover, i, slowdown, &result, err);
        if (ok) {
            (arguments_has(args, "json") ? print_json : print_line)(&result);
            checked++;
            failed += result.verdict >= GATE_SLOWER;
        }
        gate_result_clear(&result);
        if (!ok && (err->kind != ERROR_NO_ANSWER ||
                    (checked == 0 && i + 1 == query_answer_count(query)))) {
            return false;
        }
        if (!ok) {
            query_note(query, xstrdup(err->message));
        }
    }
    if (failed > 0) {
        char *command = query_tuning_command(query, NULL);
        error_set(
            err, ERROR_FAILED,
            "%zu of %zu winners of %s %s regressed\nIf the change is meant, tune it again: %s",
            failed, checked, query->kernel.name, failed == 1 ? "has" : "have", command);
        free(command);
    }
    return failed == 0;
}

static bool check(struct handover *handover, const struct arguments *args, struct error *err)
{
    struct query *query = &handover->query;
    double slowdown;
    return (query->kernel.spec ||
            error_input(err, "a check needs a spec, and there is no file '%s'",
                        query->kernel.name)) &&
           read_slowdown(args, &slowdown, err) && query_open(query, err) &&
           gate_add_stored_shapes(query, err) && check_shapes(handover, args, slowdown, err);
}

static bool run(const struct arguments *args, struct error *err)
{
    return with_handover(args, check, err);
}

static const struct option options[] = {
    {"slowdown", OPTION_TEXT, "FACTOR", "fail above this many times the stored time (default: 2)"},
    {"compiler", OPTION_TEXT, "PROGRAM", "the compiler that builds it, if not the spec's"},
    OPTIONS_SOURCE,
    OPTION_DB,
    OPTION_JOIN,
    OPTION_SHAPE,
    OPTION_LOOKUP_DEVICE,
    OPTION_JSON,
    {0},
};

const struct command command_check = {
    .name = "check",
    .group = GROUP_RESULTS,
    .usage =
        {
            .operands = "SPEC|FILE.c",
            .min_operands = 1,
            .max_operands = 1,
            .summary = "Fail if a stored winner is now wrong, or clearly slower.",
            .details =
                "It verifies, audits and times each winner on today's sources, on this machine, "
                "and\n"
                "stores nothing. The exit status is 1 for a regression, and 3 if there is no "
                "winner\n"
                "to check. A winner that seems slower is timed again, and other programs' load\n"
                "does not count against it.",
            .example = "tune check sgemm.json --db tune.snapshot",
            .options = options,
        },
    .run = run,
};
