// Noise only adds time, so a winner passes as soon as one attempt is quick enough.
#include "results/ship/gate.h"

#include <math.h>

#include "base/clock.h"
#include "base/machine/load.h"
#include "toolchain/toolchain.h"

static const double BUSY = 1.25; // A load above this is no accident of measuring it.

enum {
    ATTEMPTS = 3,
    PAUSE_MS = 200, // Before the second. Each next is longer, to outlast a burst of other work.
};

struct stored_shapes {
    struct query *query;
    char *version; // Of the newest task that has results.
};

static bool add_stored_shape(void *context, const struct task_record *task)
{
    struct stored_shapes *stored = context;
    struct query *query = stored->query;
    if (task->origin || !task->has_results) {
        return true;
    }
    if (!stored->version) {
        stored->version = xstrdup(task->version);
    }
    struct shape shape = {0};
    if ((strcmp(task->version, stored->version) == 0 ||
         strcmp(task->version, query->kernel.version.text) == 0) &&
        shape_from_json(&shape, task->shape, &(struct error){0})) {
        query_add_shape(query, &shape);
    }
    shape_clear(&shape);
    return true;
}

bool gate_add_stored_shapes(struct query *query, struct error *err)
{
    struct stored_shapes stored = {query, NULL};
    const struct task_filter filter = {.kernel = query->kernel.name,
                                       .device = lookup_device(query->lookup)};
    bool ok = store_each_task(query->store, &filter, add_stored_shape, &stored, err);
    free(stored.version);
    return ok;
}

static bool find_winner(struct handover *handover, size_t shape, struct answer *out,
                        struct error *err)
{
    struct query *query = &handover->query;
    if (!query_find(query, shape, 1, out, err)) {
        answer_clear(out);
        if (err->kind != ERROR_NO_ANSWER ||
            !query_find_earlier(query, shape, 1, out, &(struct error){0})) {
            return false;
        }
    }
    if (!handover_can_try(handover, out)) {
        error_set(err, ERROR_NO_ANSWER, "%s cannot be checked here: it needs %s, and its compiler",
                  out->kernel, out->device);
        return false;
    }
    return true;
}

// A cost that is to be maximised is negative.
static bool is_clearly_worse(double cost, double was, double slowdown)
{
    return cost > (was >= 0 ? was * slowdown : was / slowdown);
}

static bool uses_threads(const struct answer *answer)
{
    struct strings flags = {0};
    toolchain_flags(answer->spec, answer->space, &answer->shape, answer->picks[0].choices, &flags);
    bool uses = answer->spec->threads ? space_evaluate(answer->space, answer->spec->threads,
                                                       answer->picks[0].choices) > 1
                                      : strings_contain(&flags, "-fopenmp");
    strings_clear(&flags);
    return uses;
}

// The worker leaves other programs' turns out of a CPU kernel's time. A command's or a GPU's is
// allowed for by the load, and threads that wait for each other's turns can lose any amount.
static bool load_explains(const struct gate_result *result, double load, double slowdown)
{
    const struct answer *answer = &result->answer;
    if (load < BUSY) {
        return false;
    }
    return spec_backend(answer->spec)->id == BACKEND_CPU
               ? uses_threads(answer)
               : !is_clearly_worse(result->cost, answer->picks[0].cost, slowdown * load);
}

// The first attempt is audited too.
static bool attempt(struct handover *handover, size_t number, struct gate_result *out,
                    struct error *err)
{
    const struct answer *answer = &out->answer;
    const struct audit_request how = {
        .skip_audit = number > 0, .discounts_load = true, .attempt = number};
    const struct audit_result *result = handover_try(handover, answer, &answer->picks[0], how, err);
    char *fault = result ? handover_fault(handover, answer, result) : NULL;
    if (fault) {
        out->verdict = GATE_WRONG;
        out->reason = fault;
        out->cost = 0;
    } else if (result) {
        double cost = outcome_cost(&result->outcome, answer->objective);
        out->cost = number == 0 ? cost : fmin(out->cost, cost);
    }
    return result != NULL;
}

bool gate_check(struct handover *handover, size_t shape, double slowdown, struct gate_result *out,
                struct error *err)
{
    *out = (struct gate_result){0};
    if (!find_winner(handover, shape, &out->answer, err) || !attempt(handover, 0, out, err)) {
        return false;
    }
    if (out->verdict == GATE_OK && out->answer.from_shape) {
        out->verdict = GATE_UNTIMED;
        out->reason = xstrdup("it was timed on other shapes or weights");
    }
    double was = out->answer.picks[0].cost;
    double least_load = INFINITY;
    for (size_t i = 1; out->verdict == GATE_OK && is_clearly_worse(out->cost, was, slowdown); i++) {
        if (i == ATTEMPTS) {
            out->verdict = load_explains(out, least_load, slowdown) ? GATE_UNTIMED : GATE_SLOWER;
            out->reason =
                out->verdict == GATE_UNTIMED ? xstrdup("the machine is too busy to tell") : NULL;
            break;
        }
        clock_sleep_ms(PAUSE_MS * i);
        double load = load_measure();
        if (!attempt(handover, i, out, err)) {
            return false;
        }
        least_load = fmin(least_load, fmax(load, load_measure()));
    }
    return true;
}

void gate_result_clear(struct gate_result *result)
{
    answer_clear(&result->answer);
    free(result->reason);
}
