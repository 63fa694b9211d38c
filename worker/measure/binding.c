#include "worker/measure/binding.h"

#include "schema/records/elements.h"
#include "worker/measure/memory.h"

static bool check_scratch(const struct workload *workload, const struct launch *launch,
                          double memory_limit, struct error *err)
{
    const double WORTH_ASKING = 64e6;
    double bytes = 0;
    for (size_t i = 0; i < workload->arg_count; i++) {
        const struct workload_arg *arg = &workload->args[i];
        if (arg->role != ARG_SCRATCH) {
            continue;
        }
        bytes +=
            (double)(uint64_t)launch->values[i].integer * (double)element_infos[arg->type].size;
        if (bytes > memory_limit) {
            return error_input(err,
                               "scratch '%s' takes it to %.0f MB, above the worker's limit of "
                               "%.0f MB for a candidate; rule such sizes out with a constraint",
                               arg->name, bytes / 1e6, memory_limit / 1e6);
        }
    }
    return bytes < WORTH_ASKING || bytes <= memory_available() ||
           error_failed(err, "the worker lacks %.0f MB of free memory for scratch", bytes / 1e6);
}

void scratch_fill(const struct workload_arg *arg, unsigned char poison, void *data, size_t size)
{
    struct workload_arg sized = *arg;
    sized.count = size / element_infos[arg->type].size;
    if (arg->has_range) {
        elements_generate(&sized, 0, data);
    } else {
        memset(data, poison, size);
    }
}

void *scalar_new(const struct workload_arg *arg, struct arg_value value)
{
    const size_t WIDEST_VECTOR = 512;
    void *bytes = aligned_alloc(WIDEST_VECTOR, (arg->count / WIDEST_VECTOR + 1) * WIDEST_VECTOR);
    if (!bytes) {
        abort();
    }
    if (arg->member_count) {
        elements_generate(arg, 0, bytes);
    } else {
        element_store(arg->type, bytes, 0, value);
    }
    return bytes;
}

bool binding_make(struct binding *binding, const struct dataset *dataset,
                  const struct launch *launch, double memory_limit, struct error *err)
{
    size_t count = dataset->workload.arg_count;
    *binding = (struct binding){dataset, xcalloc(count, sizeof *binding->args),
                                xcalloc(count, sizeof *binding->scalars),
                                xcalloc(count, sizeof *binding->scratch)};
    if (launch->value_count != count) {
        return error_failed(err, "a launch has %zu values for %zu args", launch->value_count,
                            count);
    }
    if (!check_scratch(&dataset->workload, launch, memory_limit, err)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        const struct workload_arg *arg = dataset->args[i].spec;
        size_t size = (size_t)launch->values[i].integer * element_infos[arg->type].size;
        if (arg->role == ARG_SCRATCH &&
            !buffer_map(&binding->scratch[i], size, dataset->args[i].placement, err)) {
            return error_wrap(err, "scratch '%s'", arg->name);
        }
        if (arg->role == ARG_SCRATCH && dataset->args[i].poison) {
            scratch_fill(arg, dataset->args[i].poison, binding->scratch[i].data, size);
        }
        binding->args[i] = binding_buffer(binding, i)->data;
        if (arg->role == ARG_SCALAR) {
            binding->args[i] = binding->scalars[i] = scalar_new(arg, launch->values[i]);
        }
    }
    return true;
}

void binding_clear(struct binding *binding)
{
    for (size_t i = 0; binding->dataset && i < binding->dataset->workload.arg_count; i++) {
        buffer_unmap(&binding->scratch[i]);
        free(binding->scalars[i]);
    }
    free(binding->args);
    free(binding->scalars);
    free(binding->scratch);
    *binding = (struct binding){0};
}

void binding_reset(const struct binding *binding, enum arg_role role)
{
    const struct workload *workload = &binding->dataset->workload;
    dataset_reset(binding->dataset, role);
    for (size_t i = 0; i < workload->arg_count; i++) {
        const struct workload_arg *arg = &workload->args[i];
        if (scratch_is_reset(arg, role)) {
            scratch_fill(arg, arg_poison(arg), binding->scratch[i].data, binding->scratch[i].size);
        }
    }
}

size_t binding_host_args(const struct binding *binding, void **out)
{
    const struct workload *workload = &binding->dataset->workload;
    size_t count = 0;
    for (size_t i = 0; i < workload->arg_count; i++) {
        if (workload->args[i].memory != MEMORY_LOCAL) {
            out[count++] = binding->args[i];
        }
    }
    return count;
}

const struct buffer *binding_buffer(const struct binding *binding, size_t index)
{
    const struct dataset_arg *arg = &binding->dataset->args[index];
    return arg->spec->role == ARG_SCRATCH ? &binding->scratch[index] : &arg->live;
}

static void describe_access(const struct binding *binding, size_t index, uintptr_t address,
                            const char *verb, struct error *why)
{
    const struct buffer *buffer = binding_buffer(binding, index);
    arg_describe_access(binding->dataset->args[index].spec, buffer->size,
                        (intptr_t)(address - (uintptr_t)buffer->data), verb, why);
}

bool binding_check_bounds(const struct binding *binding, bool inputs_too, struct error *why)
{
    for (size_t i = 0; i < binding->dataset->workload.arg_count; i++) {
        bool is_sealed = binding->dataset->args[i].spec->role == ARG_IN && !inputs_too;
        const unsigned char *damage = is_sealed ? NULL : buffer_damage(binding_buffer(binding, i));
        if (damage) {
            describe_access(binding, i, (uintptr_t)damage, "wrote", why);
            return false;
        }
    }
    return true;
}

bool binding_explain_fault(const struct binding *binding, uintptr_t address, struct error *why)
{
    for (size_t i = 0; binding->dataset && i < binding->dataset->workload.arg_count; i++) {
        if (buffer_covers(binding_buffer(binding, i), address)) {
            describe_access(binding, i, address, "read or wrote", why);
            return true;
        }
    }
    return false;
}
