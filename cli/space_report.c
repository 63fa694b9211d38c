#include "cli/space_report.h"

#include "cli/terminal.h"
#include "space/explain.h"

enum {
    VALUES_WIDTH = 50,
    WIDEST_NAME = 32,
};

// Decimal digits, in threes. Anything else stays as it is.
static void add_grouped(struct text *out, const char *number)
{
    size_t length = strlen(number);
    bool plain = strspn(number, "0123456789") == length;
    for (size_t i = 0; i < length; i++) {
        text_format(out, "%s%c", plain && i && (length - i) % 3 == 0 ? "," : "", number[i]);
    }
}

// Counts that are differences of numbers above 2^53 are right only in their first digits.
static struct short_text size_text(struct space_size size, double raw)
{
    struct short_text out;
    bool exact = size.exact && raw < 0x1p53;
    snprintf(out.text, sizeof out.text, exact ? "%.0f" : "%.3g", size.count);
    struct text text = {0};
    text_add(&text, size.exact ? "" : "~");
    add_grouped(&text, out.text);
    snprintf(out.text, sizeof out.text, "%s", text.data);
    text_clear(&text);
    return out;
}

static void add_values(struct text *out, const struct space *space, size_t knob)
{
    uint32_t count = space_choice_count(space, knob);
    size_t limit = out->length + VALUES_WIDTH;
    for (uint32_t choice = 0; choice < count; choice++) {
        if (out->length > limit && choice + 2 < count) {
            text_add(out, " ...");
            choice = count - 1;
        }
        char *word = space_choice_word(space, knob, choice);
        text_format(out, " %s", *word ? word : "\"\"");
        free(word);
    }
}

static void add_notes(struct text *out, const struct knob_account *account, int indent)
{
    if (account->when) {
        text_format(out, "%*swhen %s\n", indent, "", account->when);
    }
    if (account->unused_count) {
        char *words = strings_join(&account->unused, " ");
        text_format(out, "%*snever valid: %s", indent, "", words);
        if (account->unused_count > account->unused.count) {
            text_format(out, " and %zu more", account->unused_count - account->unused.count);
        }
        text_add(out, "\n");
        free(words);
    }
}

static void add_knobs(struct text *out, const struct space *space,
                      const struct explanation *explanation)
{
    int width = 4;
    for (size_t i = 0; i < explanation->knob_count; i++) {
        int length = (int)strnlen(space_knob_name(space, i), WIDEST_NAME);
        width = length > width ? length : width;
    }
    text_format(out, "\n%-*s  %-8s %9s  Values\n", width, "Knob", "Kind", "Count");
    for (size_t i = 0; i < explanation->knob_count; i++) {
        text_format(out, "%-*s  %-8s %9u ", width, space_knob_name(space, i),
                    explanation->knobs[i].kind, space_choice_count(space, i));
        add_values(out, space, i);
        text_add(out, "\n");
        add_notes(out, &explanation->knobs[i], width + 22);
    }
}

static void add_rules(struct text *out, const struct explanation *explanation)
{
    static const char *const verdicts[] = {"", "  (always holds)", "  (never holds)"};
    double raw = explanation->raw_count;
    int width = (int)strlen(size_text((struct space_size){raw, true}, raw).text) + 1;
    width = width < 10 ? 10 : width;
    text_format(out, "\n%*s %7s  %*s  Constraint\n", width, "Removes", "", width, "Only it");
    for (size_t i = 0; i < explanation->rule_count; i++) {
        const struct rule_account *rule = &explanation->rules[i];
        text_format(out, "%*s %6.1f%%  %*s  %s%s\n", width, size_text(rule->removes, raw).text,
                    rule->removes.count / raw * 100, width, size_text(rule->only_removes, raw).text,
                    rule->text, verdicts[rule->verdict]);
        if (rule->bounds) {
            text_format(out, "%*s%s\n", 2 * width + 14, "", rule->bounds);
        }
    }
    if (explanation->rules_left_out) {
        text_format(out, "and %zu more\n", explanation->rules_left_out);
    }
}

void space_report_print(FILE *out, const char *title, const struct space *space,
                        struct walker *walker)
{
    struct space_size size = walker_count(walker, EFFORT_MUCH);
    struct explanation explanation = walker_explain(walker);
    char *valid = walker_count_text(walker);
    struct text report = {0};
    text_format(&report, "%s\n", title);
    add_knobs(&report, space, &explanation);
    if (explanation.rule_count) {
        add_rules(&report, &explanation);
    }
    text_format(&report, "\nRaw    %s\nValid  %s%s (%.3g%%%s)\n", explanation.raw,
                size.exact ? "" : "~", valid, size.count / explanation.raw_count * 100,
                size.exact ? "" : ", an estimate");
    terminal_say(out, "%s", report.data);
    text_clear(&report);
    free(valid);
    explanation_clear(&explanation);
}
