#include "schema/records/workload.h"

const struct element_info element_infos[ELEMENT_TYPE_COUNT] = {
    [ELEMENT_INT8] = {"int8", "signed char", 1, .is_signed = true},
    [ELEMENT_UINT8] = {"uint8", "unsigned char", 1, .is_signed = false},
    [ELEMENT_INT16] = {"int16", "short", 2, .is_signed = true},
    [ELEMENT_UINT16] = {"uint16", "unsigned short", 2, .is_signed = false},
    [ELEMENT_INT32] = {"int32", "int", 4, .is_signed = true},
    [ELEMENT_UINT32] = {"uint32", "unsigned", 4, .is_signed = false},
    [ELEMENT_INT64] = {"int64", "__INT64_TYPE__", 8, .is_signed = true},
    [ELEMENT_UINT64] = {"uint64", "__UINT64_TYPE__", 8, .is_signed = false},
    [ELEMENT_HALF] = {"half", "_Float16", 2, .is_real = true, .is_signed = true},
    [ELEMENT_BFLOAT16] = {"bfloat16", "__bf16", 2, .is_real = true, .is_signed = true},
    [ELEMENT_FLOAT] = {"float", "float", 4, .is_real = true, .is_signed = true},
    [ELEMENT_DOUBLE] = {"double", "double", 8, .is_real = true, .is_signed = true},
};

struct workload_arg arg_as_launched(const struct workload_arg *arg, struct arg_value value)
{
    struct workload_arg launched = *arg;
    if (value.other_type > 0 && value.other_type <= ELEMENT_TYPE_COUNT && !arg->member_count) {
        launched.type = (enum element_type)(value.other_type - 1);
    }
    return launched;
}

struct launch launch_copy(const struct launch *launch)
{
    struct launch copy = *launch;
    copy.values = xmemdup(launch->values, launch->value_count * sizeof *launch->values);
    copy.grids = xmemdup(launch->grids, launch->grid_count * sizeof *launch->grids);
    for (struct grid *grid = copy.grids; grid < copy.grids + copy.grid_count; grid++) {
        grid->args = xmemdup(grid->args, grid->arg_count * sizeof *grid->args);
    }
    return copy;
}

void launch_clear_grids(struct launch *launch)
{
    while (launch->grid_count > 0) {
        free(launch->grids[--launch->grid_count].args);
    }
    free(launch->grids);
    launch->grids = NULL;
}

void launch_clear(struct launch *launch)
{
    launch_clear_grids(launch);
    free(launch->values);
    *launch = (struct launch){0};
}

struct digest launch_digest(const struct launch *launch)
{
    struct hasher *hasher = hasher_new();
    hasher_add(hasher, &launch->artifact, sizeof launch->artifact);
    hasher_add(hasher, &launch->threads, sizeof launch->threads);
    hasher_add(hasher, launch->values, launch->value_count * sizeof *launch->values);
    for (size_t i = 0; i < launch->grid_count; i++) {
        const struct grid *grid = &launch->grids[i];
        hasher_add(hasher, grid->groups.sizes, grid->groups.count * sizeof(uint64_t));
        hasher_add(hasher, grid->local.sizes, grid->local.count * sizeof(uint64_t));
        hasher_add(hasher, grid->args, grid->arg_count * sizeof *grid->args);
    }
    return hasher_finish(hasher);
}

bool launch_equal(const struct launch *a, const struct launch *b)
{
    const struct digest digests[] = {launch_digest(a), launch_digest(b)};
    return digest_equal(&digests[0], &digests[1]);
}

struct workload workload_copy(const struct workload *workload)
{
    struct workload copy = *workload;
    copy.backend = xstrdup(workload->backend);
    copy.args = xmemdup(workload->args, workload->arg_count * sizeof *copy.args);
    for (size_t i = 0; i < copy.arg_count; i++) {
        struct workload_arg *arg = &copy.args[i];
        arg->name = xstrdup(arg->name);
        arg->members = xmemdup(arg->members, arg->member_count * sizeof *arg->members);
        for (size_t j = 0; j < arg->member_count; j++) {
            arg->members[j].name = xstrdup(arg->members[j].name);
        }
    }
    copy.setup = launch_copy(&workload->setup);
    copy.reference = launch_copy(&workload->reference);
    copy.screen = launch_copy(&workload->screen);
    copy.libraries = xmemdup(workload->libraries, workload->library_count * sizeof *copy.libraries);
    return copy;
}

void workload_clear(struct workload *workload)
{
    for (size_t i = 0; i < workload->arg_count; i++) {
        for (size_t j = 0; j < workload->args[i].member_count; j++) {
            free(workload->args[i].members[j].name);
        }
        free(workload->args[i].members);
        free(workload->args[i].name);
    }
    free(workload->args);
    free(workload->backend);
    free(workload->libraries);
    launch_clear(&workload->setup);
    launch_clear(&workload->reference);
    launch_clear(&workload->screen);
    *workload = (struct workload){0};
}
