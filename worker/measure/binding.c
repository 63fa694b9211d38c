#include "worker/measure/binding.h"

#include "schema/records/elements.h"
#include "worker/measure/conversion.h"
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

static bool bind_arg(struct binding *binding, size_t index, struct arg_value value,
                     struct error *err)
{
    const struct dataset_arg *given = &binding->dataset->args[index];
    const struct workload_arg *arg = &binding->specs[index];
    binding->specs[index] = arg_as_launched(given->spec, value);
    bool is_scratch = arg->role == ARG_SCRATCH;
    size_t size = (is_scratch ? (size_t)value.integer : arg->count) * element_infos[arg->type].size;
    if ((is_scratch || binding_converts(binding, index)) &&
        !buffer_map(&binding->own[index], size, given->placement, err)) {
        return error_wrap(err, "%s '%s'", is_scratch ? "scratch" : "arg", arg->name);
    }
    if (is_scratch && given->poison) {
        scratch_fill(arg, given->poison, binding->own[index].data, size);
    }
    binding->args[index] = binding_buffer(binding, index)->data;
    if (arg->role == ARG_SCALAR) {
        binding->args[index] = binding->scalars[index] = scalar_new(arg, value);
    }
    return true;
}

bool binding_make(struct binding *binding, const struct dataset *dataset,
                  const struct launch *launch, double memory_limit, struct error *err)
{
    size_t count = dataset->workload.arg_count;
    *binding = (struct binding){
        dataset, xcalloc(count, sizeof *binding->specs), xcalloc(count, sizeof *binding->args),
        xcalloc(count, sizeof *binding->scalars), xcalloc(count, sizeof *binding->own)};
    if (launch->value_count != count) {
        return error_failed(err, "a launch has %zu values for %zu args", launch->value_count,
                            count);
    }
    bool ok = check_scratch(&dataset->workload, launch, memory_limit, err);
    for (size_t i = 0; ok && i < count; i++) {
        ok = bind_arg(binding, i, launch->values[i], err);
    }
    if (ok) {
        binding_send(binding, ARG_IN);
        binding_send(binding, ARG_INOUT);
    }
    return ok;
}

void binding_send(const struct binding *binding, enum arg_role role)
{
    for (size_t i = 0; i < binding->dataset->workload.arg_count; i++) {
        const struct dataset_arg *arg = &binding->dataset->args[i];
        if (arg->spec->role != role || !binding_converts(binding, i)) {
            continue;
        }
        if (role == ARG_IN) {
            buffer_unseal(&binding->own[i]);
        }
        conversion_send(arg->spec, arg->live.data, binding->specs[i].type, binding->own[i].data);
    }
}

void binding_receive(const struct binding *binding, bool inputs_too)
{
    for (size_t i = 0; i < binding->dataset->workload.arg_count; i++) {
        const struct dataset_arg *arg = &binding->dataset->args[i];
        if (binding_converts(binding, i) && (inputs_too || arg_is_output(arg->spec))) {
            conversion_receive(arg->spec, arg->live.data, binding->specs[i].type,
                               binding->own[i].data);
        }
    }
}

void binding_clear(struct binding *binding)
{
    for (size_t i = 0; binding->dataset && i < binding->dataset->workload.arg_count; i++) {
        buffer_unmap(&binding->own[i]);
        free(binding->scalars[i]);
    }
    free(binding->specs);
    free(binding->args);
    free(binding->scalars);
    free(binding->own);
    *binding = (struct binding){0};
}

void binding_reset(const struct binding *binding, enum arg_role role)
{
    const struct workload *workload = &binding->dataset->workload;
    dataset_reset(binding->dataset, role);
    binding_send(binding, role);
    for (size_t i = 0; i < workload->arg_count; i++) {
        const struct workload_arg *arg = &binding->specs[i];
        if (scratch_is_reset(arg, role)) {
            scratch_fill(arg, arg_poison(arg), binding->own[i].data, binding->own[i].size);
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
    return binding->own[index].pages ? &binding->own[index] : &binding->dataset->args[index].live;
}

static void describe_access(const struct binding *binding, size_t index, uintptr_t address,
                            const char *verb, struct error *why)
{
    const struct buffer *buffer = binding_buffer(binding, index);
    arg_describe_access(&binding->specs[index], buffer->size,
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
