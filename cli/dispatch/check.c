// Settles which shapes each variant may serve, by running it.
#include <inttypes.h>

#include "cli/dispatch/probes.h"
#include "cli/dispatch/source.h"
#include "cli/dispatch/steps.h"
#include "cli/dispatch/trial.h"
#include "cli/terminal.h"

static void withdraw_guard(const struct library *library, struct variant *variant, const char *why)
{
    char *title = variant_title(library, variant);
    terminal_say(stderr, "note: %s serves no untuned shape: %s\n", title, why);
    free(title);
    xstrset(&variant->guard, NULL);
}

// The constraints, the least sizes, and that the other keys follow from the open variables.
static bool write_guard(const struct library *library, struct variant *variant, struct error *err)
{
    const struct interface *interface = &library->interface;
    const struct translation translation = variant_translation(library, variant);
    struct text guard = {0};
    for (size_t i = 0; i < interface->open.count; i++) {
        text_format(&guard, "%s >= %" PRId64 " && ", interface->open_spellings.items[i],
                    probes_floor(library, interface->open.items[i]));
    }
    bool ok = true;
    for (size_t i = 0; ok && i < interface->key_count; i++) {
        text_format(&guard, "shape.key[%zu] == ", i);
        ok = translate_formula(&translation, arg_formula(library->spec, interface->keys[i]), &guard,
                               err);
        text_add(&guard, " && ");
    }
    ok = ok && translate_rules(&translation, &guard, err);
    variant->guard = ok ? text_take(&guard) : NULL;
    text_clear(&guard);
    return ok;
}

// Where this machine cannot run the variant's own code, the same source and knobs stand in.
static void flags_to_try(const struct library *library, const struct variant *variant,
                         struct strings *out)
{
    const struct processor *processor = &library->processors.items[variant->processor];
    variant_flags(variant, out);
    if (processor_runs_here(processor)) {
        flags_fit(out, processor);
        return;
    }
    struct device here;
    device_probe_cpu(&here);
    flags_retarget(out, library->abi, &here);
    device_clear(&here);
    char *title = variant_title(library, variant);
    terminal_say(stderr, "note: %s cannot run here, so it is checked as built for this machine\n",
                 title);
    free(title);
}

static bool judge_guard(const struct library *library, struct variant *variant,
                        const struct job_status *status, const struct strings *shapes,
                        struct error *err)
{
    char *failure = NULL;
    for (size_t i = 0; i < shapes->count; i++) {
        struct trial_verdict verdict = trial_verdict(status, shapes->items[i]);
        if (verdict.is_kernels_fault && library->spec->constraints_complete) {
            char *title = variant_title(library, variant);
            char *words = variant_words(variant);
            error_set(err, ERROR_FAILED,
                      "the constraints are not complete: they admit %s on %s, but %s\n"
                      "To see it: tune try %s --shape %s %s",
                      title, shapes->items[i], verdict.reason, library->spec->path,
                      shapes->items[i], words);
            free(words);
            free(title);
            free(failure);
            return false;
        }
        if (!verdict.passed && !failure) {
            failure = xformat("on %s, %s", shapes->items[i], verdict.reason);
        }
    }
    if (failure) {
        withdraw_guard(library, variant, failure);
    }
    free(failure);
    return true;
}

// `shapes` starts with the fallback's own.
static void drop_failed_shapes(const struct library *library, struct variant *variant,
                               const struct job_status *status, const struct strings *shapes)
{
    for (size_t i = variant->shape_count; i-- > 0;) {
        struct trial_verdict verdict = trial_verdict(status, shapes->items[i]);
        if (!verdict.passed) {
            char *title = variant_title(library, variant);
            terminal_say(stderr, "note: %s is left out%s%s: %s\n", title,
                         *shapes->items[i] ? " on " : "", shapes->items[i], verdict.reason);
            free(title);
            ARRAY_REMOVE(variant->shapes, variant->shape_count, i);
        }
    }
}

// The store vouches for a winner on its own shapes.
static void choose_shapes(const struct library *library, struct variant *variant,
                          struct strings *out)
{
    for (size_t i = 0; variant->is_fallback && i < variant->shape_count; i++) {
        strings_add_owned(out, shape_text(&library->shapes[variant->shapes[i]].shape));
    }
    size_t own_count = out->count;
    if (variant->guard) {
        probes_choose(library, variant, out);
    }
    if (variant->guard && out->count == own_count) {
        withdraw_guard(library, variant, "none was found to check it on");
    }
}

static bool check_variant(struct trials *trials, struct variant *variant, struct error *err)
{
    const struct library *library = trials->library;
    if (library_may_serve_untuned(library, variant->is_fallback) &&
        !write_guard(library, variant, err)) {
        if (library->spec->constraints_complete) {
            return error_wrap(err, "%s", library->spec->path);
        }
        withdraw_guard(library, variant, err->message);
    }
    struct strings shapes = {0};
    choose_shapes(library, variant, &shapes);
    if (shapes.count == 0) {
        return true;
    }
    struct strings flags = {0};
    struct job_status status;
    flags_to_try(library, variant, &flags);
    bool ok = trials_run(trials, variant, &flags, &shapes, &status, err) &&
              (!variant->guard || judge_guard(library, variant, &status, &shapes, err));
    if (ok && variant->is_fallback) {
        drop_failed_shapes(library, variant, &status, &shapes);
    }
    job_status_clear(&status);
    strings_clear(&flags);
    strings_clear(&shapes);
    return ok;
}

bool library_check(struct library *library, struct error *err)
{
    struct trials trials = {.library = library};
    bool ok = true;
    bool serves = false;
    for (size_t i = 0; ok && i < library->variant_count; i++) {
        struct variant *variant = &library->variants[i];
        ok = variant->shape_count == 0 || check_variant(&trials, variant, err);
        serves |= variant->shape_count > 0;
    }
    trials_end(&trials);
    return ok && (serves || error_failed(err, "no variant is left to serve any shape"));
}
