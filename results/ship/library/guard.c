// The untuned shapes that a variant serves.
#include <inttypes.h>

#include "results/ship/library/steps.h"

// The least value of an open variable that an untuned shape may have: 1, unless a tuned one has
// less.
static int64_t least_size(const struct library *library, const char *variable)
{
    int64_t least = 1;
    for (size_t i = 0; i < library->shape_count; i++) {
        int64_t value = *shape_get(&library->shapes[i].shape, variable);
        least = value < least ? value : least;
    }
    return least;
}

// The constraints, the least sizes, and that the other keys follow from the open variables.
static bool write_guard(const struct library *library, struct variant *variant, struct error *err)
{
    const struct interface *interface = &library->interface;
    struct text guard = {0};
    for (size_t i = 0; i < interface->open.count; i++) {
        text_format(&guard, "%s >= %" PRId64 " && ", interface->open_spellings.items[i],
                    least_size(library, interface->open.items[i]));
    }
    bool ok = true;
    for (size_t i = 0; ok && i < interface->key_count; i++) {
        text_format(&guard, "shape.key[%zu] == ", i);
        ok = translate_formula(&variant->translation,
                               library->spec->args[interface->keys[i]].amount, &guard, err);
        text_add(&guard, " && ");
    }
    ok = ok && translate_rules(&variant->translation, &guard, err);
    variant->guard = ok ? text_take(&guard) : NULL;
    text_clear(&guard);
    return ok;
}

// `failure` reads "on m=1,n=3, it crashes".
static bool report_incomplete_constraints(const struct library *library,
                                          const struct variant *variant, const char *failure,
                                          struct error *err)
{
    const char *shape = failure + strlen("on ");
    error_set(err, ERROR_FAILED,
              "the constraints are not complete: they admit %s, but %s\n"
              "To see it: tune try %s --shape %.*s %s",
              variant->title, failure, library->spec->path, (int)strcspn(shape, " ") - 1, shape,
              variant->words);
    return false;
}

bool variant_decide_guard(const struct library *library, struct variant *variant,
                          const struct audit_result *audit, struct error *err)
{
    const struct audit_findings *findings = &audit->findings;
    bool is_complete = library->spec->constraints_complete;
    const char *reason = NULL;
    if (findings->is_wrong_on_size && is_complete) {
        return report_incomplete_constraints(library, variant, findings->failed_size, err);
    }
    if (findings->failed_size) {
        reason = findings->failed_size;
    } else if (audit->verdict != AUDIT_PASSED) {
        reason = audit->reason;
    } else if (findings->sizes_passed == 0) {
        reason = "none was found to check it on";
    } else if (write_guard(library, variant, err)) {
        return true;
    } else if (is_complete) {
        return error_wrap(err, "%s", library->spec->path);
    } else {
        reason = err->message;
    }
    query_note(&library->handover->query,
               xformat("%s serves no untuned shape: %s", variant->title, reason));
    return true;
}
