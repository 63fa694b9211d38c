#include "results/lookup/explain.h"

#include "schema/store/survey.h"

enum {
    MOST_LISTED = 8
};

static void list_names(const struct strings *names, char *(*spell)(const char *), struct error *err)
{
    for (size_t i = 0; i < names->count && i < MOST_LISTED; i++) {
        char *name = spell(names->items[i]);
        error_append(err, "\n  %s", *name ? name : "(no variables)");
        free(name);
    }
    if (names->count > MOST_LISTED) {
        error_append(err, "\n  and %zu more", names->count - MOST_LISTED);
    }
}

void explain_list_shapes(const struct strings *shapes, struct error *err)
{
    list_names(shapes, shape_json_text, err);
}

bool explain_unknown_kernel(struct store *store, const char *kernel, struct error *err)
{
    struct strings kernels = {0};
    if (store_kernels(store, &kernels, err)) {
        struct suggestion suggestion = {.typed = kernel};
        for (size_t i = 0; i < kernels.count; i++) {
            suggestion_offer(&suggestion, kernels.items[i]);
        }
        error_set(err, ERROR_NO_ANSWER, "%s was never tuned%s%s", kernel,
                  suggestion_text(&suggestion).text, kernels.count ? "\nThe store has:" : "");
        list_names(&kernels, xstrdup, err);
    }
    strings_clear(&kernels);
    return false;
}

static const char *const reasons[] = {
    [MISS_UNTUNED] = "this shape was never tuned",
    [MISS_OTHER_VERSION] = "the source, a header, the flags or the arguments changed since it was "
                           "tuned",
    [MISS_NO_OK_TRIAL] = "no trial of it succeeded",
    [MISS_NONE_VALID] = "none of its ok trials is valid in the current space",
    [MISS_OLD_COMPILER] = "the compiler changed since it was tuned, and --exact refuses the old "
                          "result",
    [MISS_PAST_LIMITS] = "no trial is within the limits",
    [MISS_DOUBTED] = "its candidates agreed with each other and not with the default "
                     "configuration, so there is no winner; give the spec a \"reference\"",
};

static void list_alternatives(const struct picker *picker, struct neighbours *tuned,
                              struct error *err)
{
    struct strings nearest = {0};
    struct nearest_shape cursor = {0};
    for (const char *next; nearest.count < MOST_LISTED &&
                           (next = neighbours_next(tuned, &picker->answer->shape, &cursor));) {
        strings_add(&nearest, next);
    }
    if (nearest.count == 0) {
        error_append(err, "\nThe tuned shapes have other variables:");
    } else if (picker->reach == LOOKUP_NEAREST) {
        error_append(err, "\nNo tuned shape has a configuration that is valid there. The nearest:");
    } else {
        error_append(err, "\nWith --nearest it could borrow, unverified, from these tuned shapes:");
    }
    explain_list_shapes(nearest.count ? &nearest : neighbours_all(tuned), err);
    strings_clear(&nearest);
}

static void explain_nearest_miss(const struct picker *picker, struct error *err)
{
    const struct metric_limits limits = {&picker->limits, &picker->answer->shape};
    const struct outcome *outcome = &picker->nearest_miss;
    char *missing = limits_missing_metric(limits, outcome);
    char *broken = limits_broken(limits, outcome);
    char *metrics = metrics_text(outcome->metrics, NULL);
    if (missing) {
        err->kind = picker->answer->has_own_limits ? ERROR_INPUT : err->kind;
        error_append(err, ", since they have no metric '%s'. The best has", missing);
    } else {
        error_append(err, ". The nearest breaks %s, with", broken ? broken : "them");
    }
    error_append(err, " %s%stime %s", metrics, *metrics ? ", " : "",
                 duration_text(outcome->time_ns).text);
    if (picker->answer->may_lack_trials) {
        error_append(err, "\nSlower trials were cut off or left out: put the limit in the spec");
    }
    free(metrics);
    free(broken);
    free(missing);
}

bool explain_miss(const struct picker *picker, struct error *err)
{
    const struct lookup *lookup = picker->lookup;
    struct neighbours *tuned = lookup_shapes(picker->lookup, err);
    if (!tuned) {
        return false;
    }
    bool has_shapes = neighbours_all(tuned)->count > 0;
    enum miss miss = has_shapes ? picker->miss : MISS_OTHER_VERSION;
    char *shape = shape_text(&picker->answer->shape);
    error_set(err, ERROR_NO_ANSWER, "no result for %s%s%s on %s: %s", lookup->kernel,
              *shape ? " at " : "", shape, lookup->device, reasons[miss]);
    free(shape);
    if (miss == MISS_PAST_LIMITS) {
        explain_nearest_miss(picker, err);
    }
    if (miss <= MISS_OTHER_VERSION && has_shapes) {
        list_alternatives(picker, tuned, err);
    }
    return false;
}
