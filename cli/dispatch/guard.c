#include "cli/dispatch/guard.h"

#include <inttypes.h>

#include "cli/dispatch/call.h"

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
    const struct translation translation = variant_translation(library, variant);
    struct text guard = {0};
    for (size_t i = 0; i < interface->open.count; i++) {
        text_format(&guard, "%s >= %" PRId64 " && ", interface->open_spellings.items[i],
                    least_size(library, interface->open.items[i]));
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

// `failure` reads "on m=1,n=3, it crashes".
static bool refute_constraints(const struct library *library, const struct variant *variant,
                               const char *failure, struct error *err)
{
    char *title = variant_title(library, variant);
    char *words = variant_words(variant);
    const char *shape = failure + strlen("on ");
    error_set(err, ERROR_FAILED,
              "the constraints are not complete: they admit %s, but %s\n"
              "To see it: tune try %s --shape %.*s %s",
              title, failure, library->spec->path, (int)strcspn(shape, " ") - 1, shape, words);
    free(words);
    free(title);
    return false;
}

bool guard_decide(struct lookup_request *lookup_request, const struct library *library,
                  struct variant *variant, const struct audit_result *audit, struct error *err)
{
    const struct audit_findings *findings = &audit->findings;
    bool is_complete = library->spec->constraints_complete;
    char *obstacle = NULL;
    if (findings->is_wrong_on_size && is_complete) {
        return refute_constraints(library, variant, findings->failed_size, err);
    }
    if (findings->failed_size) {
        obstacle = xstrdup(findings->failed_size);
    } else if (audit->verdict != AUDIT_PASSED) {
        obstacle = xstrdup(audit->reason);
    } else if (findings->sizes_passed == 0) {
        obstacle = xstrdup("none was found to check it on");
    } else if (write_guard(library, variant, err)) {
        return true;
    } else if (is_complete) {
        return error_wrap(err, "%s", library->spec->path);
    } else {
        obstacle = xstrdup(err->message);
    }
    char *title = variant_title(library, variant);
    lookup_request_note(lookup_request, xformat("%s serves no untuned shape: %s", title, obstacle));
    free(title);
    free(obstacle);
    return true;
}
