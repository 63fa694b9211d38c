#include "worker/measure/rotation.h"

// No branch predictor holds an outcome for each of more elements than this. Only a kernel that
// keeps its results, or that finds them in a cache, gains from repeating a larger input, and then
// its first call takes several times as long as later ones.
static const uint64_t LEARNABLE_ELEMENTS = 1 << 18;
static const double LEARNT_MUCH = 3;

static const double DIFFERENCE = 1.07;
static const double CLOCK_NS = 15; // What is lost in timing a call alone.

static bool rotates(const struct rotation *rotation, const struct dataset_arg *arg)
{
    return arg->is_random && arg->spec->count <= rotation->most_elements;
}

bool rotation_differs(double new_ns, double learnt_ns)
{
    return new_ns > DIFFERENCE * learnt_ns + CLOCK_NS;
}

bool rotation_begin(struct rotation *rotation, const struct dataset *dataset, double first_ns,
                    double steady_ns)
{
    // An input with more elements than the reference has time to read is a table to look things up
    // in. What is looked up rotates instead.
    const double ELEMENTS_A_NS = 10;
    double readable = dataset->reference_ns * ELEMENTS_A_NS;
    bool learnt_much = first_ns > LEARNT_MUCH * steady_ns && readable > (double)LEARNABLE_ELEMENTS;
    rotation->most_elements = learnt_much ? (uint64_t)readable : LEARNABLE_ELEMENTS;
    bool any = false;
    for (size_t i = 0; i < dataset->workload.arg_count; i++) {
        any |= rotates(rotation, &dataset->args[i]);
    }
    return any && rotation_differs(first_ns, steady_ns); // The first call had learnt nothing.
}

bool rotation_draw(struct rotation *rotation, const struct dataset *dataset, uint64_t set,
                   struct error *err)
{
    for (size_t i = 0; i < dataset->workload.arg_count; i++) {
        const struct dataset_arg *arg = &dataset->args[i];
        if (!rotates(rotation, arg)) {
            continue;
        }
        if (!rotation->has_own_buffers && arg->spec->role == ARG_IN &&
            !buffer_unshare(&arg->live, err)) {
            return false;
        }
        dataset_draw(dataset, i, set, arg->live.data);
    }
    rotation->has_own_buffers = true;
    return true;
}
