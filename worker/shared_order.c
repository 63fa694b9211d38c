#include "worker/shared_order.h"

#include <math.h>

#include "worker/shared_total.h"

// Of the incumbent's total.
static const double BEHIND = 1.1;
static const double HOPELESS = 3;

enum {
    MOST_REMEMBERED = 256
};

// The best candidate that this worker has timed on a task. It tells how a total divides.
struct best_times {
    double total_ns;
    size_t count;
    double shape_ns[];
};

struct shared_run {
    const struct order *whole;
    const struct order_runner *runner;
    struct shape_result *shapes;
    size_t count;
    size_t done; // How many have a report.
};

static double total_ns(const struct shared_run *run)
{
    double total = 0;
    for (size_t i = 0; i < run->done; i++) {
        total += run->shapes[i].order->weight * run->shapes[i].report.outcomes[0].time_ns;
    }
    return total;
}

// False if there is no use in going on to another shape.
static bool run_shape(struct shared_run *run, size_t index, double incumbent_ns)
{
    struct shape_result *shape = &run->shapes[index];
    struct order order = *shape->order;
    order.other_shapes = NULL;
    order.other_shape_count = 0;
    order.incumbent_ns = incumbent_ns;
    order.final_limit_ms = (order.final_limit_ms + run->count - 1) / run->count;
    order.audit.budget_ms /= (double)run->count;
    report_clear(&shape->report);
    run->runner->run(run->runner->context, &order, &shape->report);
    run->done = index < run->done ? run->done : index + 1;
    bool any_timed = false;
    for (size_t i = 0; i < shape->report.outcome_count; i++) {
        any_timed |= outcome_has_time(shape->report.outcomes[i].status);
    }
    return shape->report.kind == REPORT_MEASURED && any_timed;
}

// What the shape may take, beside the others so far, before the total is behind.
static double allowance_ns(const struct shared_run *run, size_t index)
{
    const struct shape_result *shape = &run->shapes[index];
    double own_ns = index < run->done ? shape->report.outcomes[0].time_ns : 0;
    double left_ns = BEHIND * run->whole->incumbent_ns - total_ns(run);
    return fmax(own_ns + left_ns / shape->order->weight, 1);
}

// Each shape first races its part of the incumbent's total, which stops a loser as soon as it would
// alone. One that lost there is timed in full only if the other shapes make up for it.
static void race(struct shared_run *run, const struct best_times *best)
{
    double incumbent_ns = run->whole->incumbent_ns;
    for (size_t i = 0; i < run->count; i++) {
        double part_ns =
            best ? incumbent_ns * best->shape_ns[i] / best->total_ns : allowance_ns(run, i);
        bool is_hopeless = total_ns(run) > HOPELESS * incumbent_ns && !run->whole->keeps_losers;
        if (is_hopeless || !run_shape(run, i, part_ns)) {
            return;
        }
    }
    for (size_t i = 0; best && i < run->count && total_ns(run) < BEHIND * incumbent_ns; i++) {
        if (run->shapes[i].report.outcomes[0].status == OUTCOME_SLOW &&
            !run_shape(run, i, allowance_ns(run, i))) {
            return;
        }
    }
}

static void remember(const struct shared_run *run, struct map *memory)
{
    if (memory->count >= MOST_REMEMBERED) {
        map_clear(memory, free);
    }
    struct best_times *best = xcalloc(1, sizeof *best + run->count * sizeof(double));
    best->total_ns = total_ns(run);
    best->count = run->count;
    for (size_t i = 0; i < run->count; i++) {
        best->shape_ns[i] = run->shapes[i].report.outcomes[0].time_ns;
    }
    union map_value *place = map_put(memory, &run->whole->workload_id, sizeof(struct digest), NULL);
    free(place->pointer);
    place->pointer = best;
}

void shared_order_run(const struct order *order, const struct order_runner *runner,
                      struct map *memory, struct report *out)
{
    size_t count = order->other_shape_count + 1;
    struct shared_run run = {order, runner, xcalloc(count, sizeof *run.shapes), .count = count};
    for (size_t i = 0; i < count; i++) {
        run.shapes[i].order = i ? &order->other_shapes[i - 1] : order;
    }
    const union map_value *known = map_find(memory, &order->workload_id, sizeof(struct digest));
    const struct best_times *best = known ? known->pointer : NULL;
    best = best && best->count == count ? best : NULL;
    if (order->kind == ORDER_TRIAL && order->incumbent_ns > 0 && !order->no_cutoff) {
        race(&run, best);
    } else {
        for (size_t i = 0; i < count && run_shape(&run, i, 0); i++) {
        }
    }
    *out = shared_total(run.shapes, run.done, count);
    if (order->kind != ORDER_AUDIT && out->outcome_count && out->outcomes[0].status == OUTCOME_OK &&
        total_ns(&run) > 0 && (!best || total_ns(&run) < best->total_ns)) {
        remember(&run, memory);
    }
    for (size_t i = 0; i < run.done; i++) {
        report_clear(&run.shapes[i].report);
    }
    free(run.shapes);
}
