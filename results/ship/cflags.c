#include "results/ship/cflags.h"

#include "results/lookup/macros.h"
#include "results/ship/assumptions.h"
#include "results/ship/build_flags.h"
#include "results/ship/tuned_source.h"
#include "space/spec/compilers.h"
#include "space/spec/knob_use.h"
#include "toolchain/cpu/language.h"
#include "toolchain/toolchain.h"

// True if it is right both for $(...), which splits at spaces and keeps quotes, and for eval.
static bool is_plain(const char *word)
{
    struct text quoted = {0};
    text_add_shell_word(&quoted, word);
    bool plain = strcmp(quoted.data, word) == 0;
    text_clear(&quoted);
    return plain;
}

// True for the macro of a knob such as "{UNROLL}" in "flags", whose value is flags and no code.
static bool holds_flags(const struct spec *spec, const char *macro)
{
    const char *name = macro + strlen(spec->macro_prefix);
    char *flag = xformat("{%.*s}", (int)strcspn(name, "="), name);
    bool found = strings_contain(&spec->flags, flag);
    free(flag);
    return found;
}

// To C's preprocessor a comment is a space. Null if the macro needs quotes all the same.
static char *without_spaces(const char *macro)
{
    struct text joined = {0};
    char *copy = xstrdup(macro);
    bool plain = true;
    for (char *rest = copy; rest;) {
        const char *word = strsep(&rest, " ");
        plain = plain && (!*word || (is_plain(word) && !text_ends_with(word, "/")));
        text_format(&joined, "%s%s", joined.length && *word ? "/**/" : "", word);
    }
    free(copy);
    char *result = plain ? text_take(&joined) : NULL;
    text_clear(&joined);
    return result;
}

static bool has_c_preprocessor(const struct spec *spec)
{
    const struct language *language = spec ? language_named(spec->language) : NULL;
    return language && language->id != LANGUAGE_FORTRAN;
}

static void add_word(struct query *query, const char *word, struct text *line)
{
    text_add(line, line->length ? " " : "");
    text_add_shell_word(line, word);
    if (!is_plain(word)) {
        query_note(query, xstrdup("a flag is quoted for a shell, so pass the line through eval "
                                  "or Make, or use tune emit"));
    }
}

static void add_macro(struct query *query, const struct answer *answer, const char *macro,
                      struct text *line)
{
    const struct spec *spec = answer->spec;
    if (spec && (!is_plain(macro) || spec_has_many_flags(spec, answer->space)) &&
        holds_flags(spec, macro)) {
        return;
    }
    char *flag = xformat("-D%s", macro);
    char *joined = has_c_preprocessor(spec) ? without_spaces(flag) : NULL;
    if (joined) {
        text_format(line, "%s%s", line->length ? " " : "", joined);
    } else {
        add_word(query, flag, line);
    }
    free(joined);
    free(flag);
}

static void note_other_flags(struct query *query, const struct answer *answer,
                             const struct pick *pick, const struct strings *printed)
{
    struct strings all = {0};
    struct strings others = {0};
    toolchain_flags(answer->spec, answer->space, &answer->shape, pick->choices, &all);
    for (size_t i = 0; i < all.count; i++) {
        if (!strings_contain(printed, all.items[i])) {
            strings_add(&others, all.items[i]);
        }
    }
    if (others.count > 0) {
        char *line = strings_command_line(&others);
        char *compiler =
            compilers_version_of(answer->task_compiler, answer->spec, answer->space, pick->choices);
        query_note(query, xformat("it was measured with %s too, which you must add yourself, "
                                  "and compiled by %s",
                                  line, compiler));
        free(compiler);
        free(line);
    }
    strings_clear(&others);
    strings_clear(&all);
}

static bool write_line(struct query *query, const struct answer *answer, const struct pick *pick,
                       struct text *out, struct error *err)
{
    const struct spec *spec = answer->spec;
    struct strings macros = {0};
    struct strings flags = {0};
    bool ok = answer_macros(answer, pick, &macros, err) &&
              build_flags_of_knobs(query, answer, pick, &flags, err);
    build_flags_note_compiler(query, answer, pick);
    if (ok && spec && language_named(spec->language)) {
        if (spec->threads) {
            strings_add_unique(&flags, "-fopenmp");
        }
        note_other_flags(query, answer, pick, &flags);
    }
    struct text line = {0};
    for (size_t i = 0; ok && i < flags.count; i++) {
        add_word(query, flags.items[i], &line);
    }
    for (size_t i = 0; ok && i < macros.count; i++) {
        add_macro(query, answer, macros.items[i], &line);
    }
    if (ok) {
        text_format(out, "%s\n", line.data ? line.data : "");
    }
    text_clear(&line);
    strings_clear(&flags);
    strings_clear(&macros);
    return ok;
}

bool cflags_write(struct handover *handover, size_t top, struct text *out, struct error *err)
{
    struct query *query = &handover->query;
    struct answer answer = {0};
    struct strings assumptions = {0};
    bool ok = tuned_source_refuse_macros(query, query->kernel.spec, err) &&
              query_expect_one_shape(query, err) && query_open(query, err) &&
              handover_answer(handover, top, &answer, err) &&
              tuned_source_refuse_macros(query, answer.spec, err);
    for (size_t i = 0; ok && i < answer.pick_count; i++) {
        ok = write_line(query, &answer, &answer.picks[i], out, err);
        assumptions_of_answer(&answer, &answer.picks[i], false, &assumptions);
        if (i > 0 && !answer.picks[i].audited) {
            query_note(query, xformat("line %zu is not audited", i + 1));
        }
    }
    assumptions_note(query, &assumptions);
    strings_clear(&assumptions);
    answer_clear(&answer);
    return ok;
}
