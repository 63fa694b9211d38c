// Finds what won before the kernel was edited.
#include "results/lookup/state.h"

struct search {
    const struct lookup *lookup;
    const char *shape;
    bool any_shape;
    bool is_tuned;           // Today's version has a winner on the shape, or is doubted there.
    struct task_record last; // The newest earlier task with a winner: on the shape, if one is.
};

static bool consider_task(void *context, const struct task_record *task)
{
    struct search *search = context;
    bool on_shape = strcmp(task->shape, search->shape) == 0;
    if (task->origin || task->superseded) {
        return true;
    }
    if (strcmp(task->version, search->lookup->version) == 0) {
        search->is_tuned |= on_shape && (task->has_results || task->doubted);
        return true;
    }
    bool is_better = search->last.id ? on_shape && strcmp(search->last.shape, search->shape) != 0
                                     : on_shape || search->any_shape;
    if (is_better && task->has_results && !task->doubted &&
        objective_equal(task->objective, spec_objective(search->lookup->spec))) {
        task_record_clear(&search->last);
        search->last = task_record_copy(task);
    }
    return true;
}

// False if the earlier costs are of other shapes or weights than today's would be.
static bool totals_alike(const struct spec *spec, const struct task_record *task)
{
    struct spec *old = lookup_stored_spec(task->spec, task->kernel);
    bool alike = (old && old->shares_winner) == spec->shares_winner;
    for (size_t i = 0; alike && spec->shares_winner && i < spec->shape_count; i++) {
        alike = old->shape_count == spec->shape_count &&
                shape_equal(&old->shapes[i].shape, &spec->shapes[i].shape) &&
                old->shapes[i].weight == spec->shapes[i].weight;
    }
    spec_free(old);
    return alike;
}

static bool find_in(const struct lookup *lookup, const struct task_record *task,
                    const struct shape *shape, const struct strings *limits, size_t top,
                    struct answer *out, struct error *err)
{
    struct lookup earlier = *lookup;
    earlier.version = (char *)task->version;
    earlier.shapes = NULL;
    earlier.is_earlier = true;
    bool ok = lookup_find_within(&earlier, shape, LOOKUP_NEAREST, limits, top, out, err);
    neighbours_free(earlier.shapes);
    out->version = lookup->version;
    out->is_earlier = true;
    if (ok && !totals_alike(lookup->spec, task)) {
        xstrset(&out->from_shape, task->shape);
    }
    return ok;
}

bool lookup_find_earlier(struct lookup *lookup, const struct shape *shape, enum lookup_reach reach,
                         const struct strings *limits, size_t top, struct answer *out,
                         struct error *err)
{
    const struct spec *spec = lookup->stored_spec ? NULL : lookup->spec;
    bool is_shared = spec && spec_shares_winner_with(spec, shape);
    char *json = shape_json(is_shared ? &spec->shapes[0].shape : shape);
    struct search search = {lookup, json, .any_shape = is_shared || reach == LOOKUP_NEAREST};
    const struct task_filter filter = {.kernel = lookup->kernel,
                                       .device = lookup->device,
                                       .shape = search.any_shape ? NULL : json};
    *out = (struct answer){0};
    bool ok = !spec || reach == LOOKUP_EXACT ||
              store_each_task(lookup->store, &filter, consider_task, &search, err);
    if (ok && (!search.last.id || search.is_tuned)) {
        error_set(err, ERROR_NO_ANSWER, "no earlier version of %s has a winner", lookup->kernel);
        ok = false;
    }
    ok = ok && find_in(lookup, &search.last, shape, limits, top, out, err);
    task_record_clear(&search.last);
    free(json);
    return ok;
}
