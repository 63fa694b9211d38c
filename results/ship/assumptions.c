#include "results/ship/assumptions.h"

#include <inttypes.h>

#include "results/ship/library/interface.h"
#include "space/expr/expr.h"

// Takes over `sentence`.
static void add(struct strings *out, char *sentence)
{
    strings_add_unique(out, sentence);
    free(sentence);
}

void assumptions_of_audit(const char *lines, struct strings *out)
{
    struct strings sentences = strings_of_lines(lines);
    for (size_t i = 0; i < sentences.count; i++) {
        strings_add_unique(out, sentences.items[i]);
    }
    strings_clear(&sentences);
}

void assumptions_of_spec(const struct spec *spec, bool is_wrapped, struct strings *out)
{
    for (size_t i = 0; i < spec->arg_count; i++) {
        const struct spec_arg *arg = &spec->args[i];
        if (is_wrapped && arg_follows_knobs(arg)) {
            continue;
        }
        if (arg->align) {
            add(out, xformat("%s is aligned to %zu bytes", arg->name, (size_t)arg->align));
        }
        if (is_wrapped && arg_is_literal(arg)) {
            add(out, xformat("the argument %s is %s, or the call aborts", arg->name, arg->amount));
        }
        if (arg->fill && arg->role == ARG_SCRATCH) {
            add(out, xformat("%s is filled with %s before each call", arg->name, arg->fill));
        }
    }
    if (!spec->reentrant) {
        strings_add_unique(out, "only one thread calls it at a time");
    }
}

static bool limits_passed_size(const struct answer *answer, const char *constraint)
{
    bool limits = false;
    for (size_t i = 0; i < answer->shape.count; i++) {
        const char *name = answer->shape.variables[i].name;
        limits |= expr_mentions(constraint, name) && spec_passes(answer->spec, name);
    }
    return limits;
}

// "n % B == 0, where B=16".
static char *with_knobs(const struct answer *answer, const struct pick *pick, const char *formula)
{
    struct text text = {0};
    text_add(&text, formula);
    for (size_t knob = 0; knob < space_knob_count(answer->space); knob++) {
        const char *name = space_knob_name(answer->space, knob);
        if (expr_mentions(formula, name)) {
            char *value = space_choice_word(answer->space, knob, pick->choices[knob]);
            text_format(&text, "%s%s=%s", text.length > strlen(formula) ? " " : ", where ", name,
                        value);
            free(value);
        }
    }
    return text_take(&text);
}

static void add_constraints(const struct answer *answer, const struct pick *pick,
                            struct strings *out)
{
    for (size_t i = 0; i < space_constraint_count(answer->space); i++) {
        const char *constraint = space_constraint_text(answer->space, i);
        if (limits_passed_size(answer, constraint)) {
            add(out, with_knobs(answer, pick, constraint));
        }
    }
}

static void add_arg(const struct answer *answer, const struct pick *pick,
                    const struct spec_arg *arg, struct strings *out)
{
    char *amount = with_knobs(answer, pick, arg->amount);
    add(out, xformat(arg->role == ARG_SCALAR ? "the argument %s is %s" : "the length of %s is %s",
                     arg->name, amount));
    free(amount);
}

static void add_threads(const struct answer *answer, const struct pick *pick, struct strings *out)
{
    int64_t threads = space_evaluate(answer->space, answer->spec->threads, pick->choices);
    if (threads > 0) {
        add(out, xformat("it runs on %" PRId64 " thread%s: call omp_set_num_threads(%" PRId64
                         ") first, or set OMP_NUM_THREADS",
                         threads, threads == 1 ? "" : "s", threads));
    }
}

void assumptions_of_answer(const struct answer *answer, const struct pick *pick, bool is_wrapped,
                           struct strings *out)
{
    assumptions_of_audit(pick->assumptions, out);
    const struct spec *spec = answer->spec;
    if (!spec) {
        return;
    }
    assumptions_of_spec(spec, is_wrapped, out);
    add_constraints(answer, pick, out);
    for (size_t i = 0; !is_wrapped && i < spec->arg_count; i++) {
        if (arg_follows_knobs(&spec->args[i]) || arg_is_literal(&spec->args[i])) {
            add_arg(answer, pick, &spec->args[i], out);
        }
    }
    if (!is_wrapped) {
        add_threads(answer, pick, out);
    }
}

void assumptions_note(struct query *query, const struct strings *assumptions)
{
    query_notes(query, "the kernel assumes: ", assumptions);
}
