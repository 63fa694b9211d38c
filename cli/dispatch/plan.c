// Decides which shapes, processors and variants a library has.
#include "cli/answers/answer_text.h"
#include "cli/answers/handover.h"
#include "cli/dispatch/fallback.h"
#include "cli/dispatch/merge.h"

enum {
    MOST_PICKS = 64, // Of one shape, as candidates for merging.
};

struct planner {
    struct library *library;
    struct handover *handover;
    struct lookup_request *lookup_request; // The hand-over's.
    const struct library_wishes *wishes;
    bool *is_won;      // For each shape, whether some processor has a winner.
    struct error *why; // The first of the asked shapes has none. Its kind is ERROR_NONE if unknown.
};

static bool check_shapes(const struct planner *planner, struct error *err)
{
    const struct lookup_request *lookup_request = planner->lookup_request;
    for (size_t i = 1; i < lookup_request->shape_count; i++) {
        const char *name = interface_hidden_difference(&planner->library->interface,
                                                       &lookup_request->shapes[0].shape,
                                                       &lookup_request->shapes[i].shape);
        if (name) {
            return error_input(err,
                               "the shapes differ in %s, which no argument passes, so a call could "
                               "not choose between them: make it an integer arg, or choose with "
                               "--shape",
                               name);
        }
    }
    return true;
}

// Takes over `shape`.
static void add_shape(const struct planner *planner, struct shape shape)
{
    struct lookup_request *lookup_request = planner->lookup_request;
    const struct shape *first = &lookup_request->shapes[0].shape;
    bool wanted = !arguments_has(lookup_request->args, "shape") && shape.count == first->count &&
                  !interface_hidden_difference(&planner->library->interface, first, &shape);
    for (size_t i = 0; wanted && i < lookup_request->shape_count; i++) {
        wanted = !shape_equal(&lookup_request->shapes[i].shape, &shape);
    }
    if (!wanted) {
        shape_clear(&shape);
        return;
    }
    lookup_request->shapes = xrealloc(lookup_request->shapes, lookup_request->shape_count + 1,
                                      sizeof *lookup_request->shapes);
    lookup_request->shapes[lookup_request->shape_count++] = (struct spec_shape){shape, 1};
}

static int compare_shapes(const void *one, const void *other)
{
    const struct shape *a = &((const struct spec_shape *)one)->shape;
    const struct shape *b = &((const struct spec_shape *)other)->shape;
    for (size_t i = 0; i < a->count; i++) {
        if (a->variables[i].value != b->variables[i].value) {
            return a->variables[i].value < b->variables[i].value ? -1 : 1;
        }
    }
    return 0;
}

static bool note_stored_task(void *context, const struct stored_task *stored_task,
                             struct error *err)
{
    const struct planner *planner = context;
    const struct task_record *task = stored_task->task;
    if (!stored_task->best_config || task->origin || standing_is_stale(stored_task->standing) ||
        !device_kind_is_wanted(task->device, planner->wishes->devices)) {
        return true;
    }
    struct device device;
    struct shape shape = {0};
    bool ok = device_from_json(&device, task->device_json, err);
    if (ok && abi_same_architecture(device.abi, planner->wishes->abi)) {
        processors_add(&planner->library->processors, &device, planner->wishes->abi);
        ok = shape_from_json(&shape, task->shape, err);
        add_shape(planner, shape);
    }
    device_clear(&device);
    return ok;
}

static bool survey_store(struct planner *planner, struct error *err)
{
    struct lookup_request *lookup_request = planner->lookup_request;
    const struct lookup_subject subject = kernel_operand_subject(&lookup_request->kernel, NULL);
    if (!lookup_request_open(lookup_request, planner->why) && !lookup_request->store) {
        return true;
    }
    if (planner->why->kind != ERROR_NO_ANSWER) {
        planner->why->kind = ERROR_NONE; // Several devices are no mistake here.
    }
    bool ok = stored_tasks_each(lookup_request->store, &subject, note_stored_task, planner, err) ||
              err->kind == ERROR_NO_ANSWER;
    // The order in which they were tuned must not show in the library.
    qsort(lookup_request->shapes + planner->lookup_request->asked_count,
          lookup_request->shape_count - planner->lookup_request->asked_count,
          sizeof *lookup_request->shapes, compare_shapes);
    return ok;
}

static bool add_winners(struct planner *planner, size_t processor, struct error *err)
{
    struct lookup_request *lookup_request = planner->lookup_request;
    const struct lookup_subject subject = kernel_operand_subject(
        &lookup_request->kernel, planner->library->processors.items[processor].name);
    lookup_free(lookup_request->lookup);
    lookup_request->lookup = lookup_new(lookup_request->store, &subject, err);
    struct answer *answers = xcalloc(lookup_request->shape_count, sizeof *answers);
    bool ok = lookup_request->lookup != NULL;
    for (size_t i = 0; ok && i < lookup_request->shape_count; i++) {
        struct answer *answer = &answers[i];
        bool found = handover_find(planner->handover, i, MOST_PICKS, answer, err);
        bool is_refused = planner->wishes->strict && answer->new_compiler;
        ok = found || (err->kind == ERROR_NO_ANSWER && !is_refused);
        planner->is_won[i] |= found;
        if (found && answer->new_compiler) {
            lookup_request_note(lookup_request, answer_compiler_caveat(answer));
        }
    }
    ok = ok && merge_winners(planner->library, processor, answers, planner->wishes->tolerance, err);
    for (size_t i = 0; i < lookup_request->shape_count; i++) {
        answer_clear(&answers[i]);
    }
    free(answers);
    return ok;
}

// Says why the first shape without a winner has none, as a note or, if strict, as the error.
static bool report_untuned(struct planner *planner, struct error *err)
{
    size_t count = 0;
    size_t first = 0;
    for (size_t i = planner->lookup_request->asked_count; i-- > 0;) {
        first = planner->is_won[i] ? first : i;
        count += !planner->is_won[i];
    }
    if (count == 0) {
        return true;
    }
    struct answer answer = {0};
    *err = *planner->why;
    if (planner->lookup_request->lookup ? handover_find(planner->handover, first, 1, &answer, err)
                                        : err->kind == ERROR_NONE) {
        error_set(err, ERROR_NO_ANSWER, "no %s device has a result for this version of %s",
                  planner->wishes->abi, planner->library->spec->name);
    }
    if (count > 1) {
        error_append(err, "\nIn all, %zu shapes have no result.", count);
    }
    bool ok = !planner->wishes->strict &&
              lookup_request_fall_back(planner->lookup_request, first, &answer, err);
    answer_clear(&answer);
    return ok;
}

// With nothing tuned, -march=native keeps its meaning: this machine gets the default, built for it.
static void add_untuned_processors(const struct planner *planner)
{
    struct processors *processors = &planner->library->processors;
    if (processors->count == 0 && planner->wishes->devices->count == 0) {
        struct device here;
        device_probe_cpu(&here);
        processors_add(processors, &here, planner->wishes->abi);
        device_clear(&here);
    }
    processors_add_baseline(processors, planner->wishes->abi);
}

bool library_plan(struct library *out, struct handover *handover,
                  const struct library_wishes *wishes, struct error *err)
{
    struct lookup_request *lookup_request = &handover->lookup_request;
    *out =
        (struct library){&lookup_request->kernel, lookup_request->kernel.spec, .abi = wishes->abi};
    interface_read(&out->interface, out->spec, &lookup_request->kernel.manifest.runtime_sizes);
    struct error why = {0};
    struct planner planner = {out, handover, lookup_request, wishes, .why = &why};
    bool ok = check_shapes(&planner, err) && survey_store(&planner, err);
    out->shapes = lookup_request->shapes;
    out->shape_count = lookup_request->shape_count;
    planner.is_won = xcalloc(out->shape_count, sizeof *planner.is_won);
    for (size_t i = 0; ok && i < out->processors.count; i++) {
        ok = add_winners(&planner, i, err);
    }
    add_untuned_processors(&planner);
    ok = ok && report_untuned(&planner, err) && fallbacks_add(out, planner.is_won, err);
    free(planner.is_won);
    return ok;
}
