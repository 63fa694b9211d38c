// Decides which shapes, processors and variants a library has.
#include "client/derive.h"
#include "results/ship/library/steps.h"

enum {
    MOST_PICKS = 64, // Of one shape, as candidates for merging.
};

struct planner {
    struct library *library;
    struct query *query; // Its hand-over's.
    const struct library_options *options;
    bool *has_winner;        // For each shape, whether some processor has a winner.
    bool takes_old_versions; // This machine's winners from before an edit may be carried over.
    struct error why; // The first of the asked shapes has none. Its kind is ERROR_NONE if unknown.
};

static bool check_shapes(const struct planner *planner, struct error *err)
{
    const struct query *query = planner->query;
    for (size_t i = 1; i < query->shape_count; i++) {
        const char *name = interface_hidden_difference(
            &planner->library->interface, &query->shapes[0].shape, &query->shapes[i].shape);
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

static bool note_stored_task(void *context, const struct stored_task *stored, struct error *err)
{
    const struct planner *planner = context;
    const struct task_record *task = stored->task;
    bool is_wanted = planner->takes_old_versions ? stored->standing == STANDING_OLD_VERSION
                                                 : !standing_is_stale(stored->standing);
    if (!stored->best_config || task->origin || !is_wanted ||
        !device_kind_is_wanted(task->device, planner->options->devices)) {
        return true;
    }
    struct device device;
    struct shape shape = {0};
    bool ok = device_from_json(&device, task->device_json, err);
    if (ok && abi_same_architecture(device.abi, planner->library->abi) &&
        (!planner->takes_old_versions || device_is_this_machine(&device))) {
        processors_add(&planner->library->processors, &device, planner->library->abi);
        ok = shape_from_json(&shape, task->shape, err);
        if (!interface_hidden_difference(&planner->library->interface,
                                         &planner->query->shapes[0].shape, &shape)) {
            query_add_shape(planner->query, &shape);
        }
    }
    shape_clear(&shape);
    device_clear(&device);
    return ok;
}

static bool has_this_machine(const struct processors *processors)
{
    bool found = false;
    for (size_t i = 0; i < processors->count; i++) {
        found |= device_is_this_machine(&processors->items[i].device);
    }
    return found;
}

static bool survey_store(struct planner *planner, struct error *err)
{
    struct query *query = planner->query;
    const struct lookup_subject subject = kernel_ref_subject(&query->kernel, NULL);
    if (!query_open(query, &planner->why) && !query->store) {
        return true;
    }
    if (planner->why.kind != ERROR_NO_ANSWER) {
        planner->why.kind = ERROR_NONE; // Several devices are no mistake here.
    }
    bool ok = stored_tasks_each(query->store, &subject, note_stored_task, planner, err) ||
              err->kind == ERROR_NO_ANSWER;
    if (ok && query->options.reach != LOOKUP_EXACT &&
        !has_this_machine(&planner->library->processors)) {
        planner->takes_old_versions = true;
        ok = stored_tasks_each(query->store, &subject, note_stored_task, planner, err) ||
             err->kind == ERROR_NO_ANSWER;
    }
    // The order in which they were tuned must not show in the library.
    qsort(query->shapes + query->asked_count, query->shape_count - query->asked_count,
          sizeof *query->shapes, compare_shapes);
    return ok;
}

static void answers_free(struct answer *answers, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        answer_clear(&answers[i]);
    }
    free(answers);
}

static bool add_winners(struct planner *planner, size_t processor, struct error *err)
{
    struct query *query = planner->query;
    const struct lookup_subject subject =
        kernel_ref_subject(&query->kernel, planner->library->processors.items[processor].name);
    lookup_free(query->lookup);
    query->lookup = lookup_new(query->store, &subject, err);
    struct answer *answers = xcalloc(query->shape_count, sizeof *answers);
    bool ok = query->lookup != NULL;
    for (size_t i = 0; ok && i < query->shape_count; i++) {
        struct answer *answer = &answers[i];
        bool found = handover_find(planner->library->handover, i, MOST_PICKS, answer, err);
        bool is_refused = planner->library->handover->options.strict && answer->new_compiler;
        ok = found || (err->kind == ERROR_NO_ANSWER && !is_refused);
        planner->has_winner[i] |= found;
        if (found && answer->new_compiler) {
            query_note(query, answer_compiler_caveat(answer));
        }
    }
    ok = ok && library_add_variants(planner->library, processor, answers, false,
                                    planner->options->tolerance, err);
    answers_free(answers, query->shape_count);
    return ok;
}

// Says why the first shape without a winner has none, as a note or, if strict, as the error.
static bool report_untuned(struct planner *planner, struct error *err)
{
    struct query *query = planner->query;
    size_t count = 0;
    size_t first = 0;
    for (size_t i = query->asked_count; i-- > 0;) {
        first = planner->has_winner[i] ? first : i;
        count += !planner->has_winner[i];
    }
    if (count == 0) {
        return true;
    }
    struct answer answer = {0};
    *err = planner->why;
    if (query->lookup ? handover_find(planner->library->handover, first, 1, &answer, err)
                      : err->kind == ERROR_NONE) {
        error_set(err, ERROR_NO_ANSWER, "no %s device has a result for this version of %s",
                  planner->library->abi, planner->library->spec->name);
    }
    if (count > 1) {
        error_append(err, "\nIn all, %zu shapes have no result.", count);
    }
    bool ok =
        !planner->library->handover->options.strict && query_fall_back(query, first, &answer, err);
    answer_clear(&answer);
    return ok;
}

// With nothing tuned, -march=native keeps its meaning: this machine gets the default, built for it.
static void add_untuned_processors(const struct planner *planner)
{
    struct processors *processors = &planner->library->processors;
    if (processors->count == 0 && planner->options->devices->count == 0) {
        struct device here;
        device_probe_cpu(&here);
        processors_add(processors, &here, planner->library->abi);
        device_clear(&here);
    }
    processors_add_baseline(processors, planner->library->abi);
}

// The baseline gets the spec's default. Another processor gets a build of its own where that can be
// checked, is likely to be called, and differs from the baseline's.
static bool add_fallbacks(const struct planner *planner, struct error *err)
{
    struct library *library = planner->library;
    struct answer *defaults = xcalloc(library->shape_count, sizeof *defaults);
    bool may_be_called = library_may_serve_untuned(library, true);
    bool ok = true;
    for (size_t i = 0; ok && i < library->shape_count; i++) {
        may_be_called |= !planner->has_winner[i];
        ok = query_default(planner->query, i, &defaults[i], err);
    }
    size_t baseline = library->processors.count - 1;
    ok = ok && library_add_variants(library, baseline, defaults, true, 0, err);
    bool differs = ok && (library->spec->steps ||
                          flags_choose_instructions(
                              &library->variants[library->variant_count - 1].flags, library->abi));
    for (size_t i = 0; ok && may_be_called && differs && i < baseline; i++) {
        ok = !processor_runs_here(&library->processors.items[i]) ||
             library_add_variants(library, i, defaults, true, 0, err);
    }
    answers_free(defaults, library->shape_count);
    return ok;
}

bool library_plan(struct library *library, const struct library_options *options, struct error *err)
{
    struct query *query = &library->handover->query;
    interface_read(&library->interface, library->spec, &query->kernel.manifest.runtime_sizes);
    struct planner planner = {library, query, .options = options};
    bool ok = check_shapes(&planner, err) && survey_store(&planner, err) &&
              spec_derive(query->kernel.spec, query->shapes, query->shape_count, err);
    library->shapes = query->shapes;
    library->shape_count = query->shape_count;
    planner.has_winner = xcalloc(library->shape_count, sizeof *planner.has_winner);
    for (size_t i = 0; ok && i < library->processors.count; i++) {
        ok = add_winners(&planner, i, err);
    }
    add_untuned_processors(&planner);
    ok = ok && report_untuned(&planner, err) && add_fallbacks(&planner, err);
    free(planner.has_winner);
    return ok;
}
