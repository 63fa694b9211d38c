// Finds or makes the dataset on which an order's kernels run.
#include "worker/measure/dataset_cache.h"
#include "worker/measure/expected_outputs.h"
#include "worker/measure/fingerprints.h"
#include "worker/measure/measurement.h"

static bool tries_reference(const struct order *order)
{
    return order->workload.reference_is_candidate && order->launch_count == 1 &&
           order->kind != ORDER_AUDIT &&
           launch_equal(&order->workload.reference, &order->launches[0]);
}

static struct dataset *make_dataset(const struct runner *runner, const struct order *order,
                                    struct reference_candidate *reference, struct error *err)
{
    const struct spawner *spawner = runner->spawner;
    // Filling buffers is done without a claim, so it must be free to avoid the timing cores.
    sched_setaffinity(0, sizeof spawner->all_cpus, &spawner->all_cpus);
    if (!dataset_cache_make_room(spawner->datasets, &order->workload, err)) {
        return NULL;
    }
    struct dataset *dataset =
        dataset_new(&order->workload_id, &order->workload, runner->files, err);
    bool ready = dataset && expected_outputs_find(dataset, runner,
                                                  reference->is_trial ? reference : NULL, err);
    if (!ready) {
        dataset_free(dataset);
        return NULL;
    }
    if (order->workload.reference_is_candidate) {
        dataset->reference_candidate = fingerprint_of_dataset(dataset);
    }
    dataset_cache_add(spawner->datasets, dataset);
    return dataset;
}

// True if its run as the reference was all that the race needs. Outputs that come from files were
// not that run's, so they are verified here.
static bool settle_by_reference_run(const struct measurement *measurement, const struct lap *lap)
{
    struct race race = {.rules = measurement_rules(measurement)};
    if (lap->calls == 0 || measurement->order->kind == ORDER_FINAL ||
        race_add(&race, lap) == RACE_GOES_ON ||
        !dataset_verify(measurement->dataset, &(struct error){0})) {
        return false;
    }
    struct outcome *out = &measurement->report->outcomes[0];
    race_conclude(&race, out);
    metrics_set(&out->metrics, METRIC_ERROR, dataset_error(measurement->dataset));
    return true;
}

bool measurement_find_dataset(struct measurement *measurement, struct error *err)
{
    const struct order *order = measurement->order;
    const struct runner *runner = measurement->runner;
    struct reference_candidate reference = {.is_trial = tries_reference(order)};
    measurement->dataset = dataset_cache_find(runner->spawner->datasets, &order->workload_id);
    if (!measurement->dataset) {
        measurement->dataset = make_dataset(runner, order, &reference, err);
        measurement->report->outcomes[0] = reference.run.outcome;
    }
    if (!measurement->dataset) {
        measurement->is_settled = reference.failed;
        return reference.failed;
    }
    if (order->kind != ORDER_AUDIT) {
        measurement->report->reference_candidate = measurement->dataset->reference_candidate;
    }
    measurement->is_settled = settle_by_reference_run(measurement, &reference.run.lap);
    return true;
}
