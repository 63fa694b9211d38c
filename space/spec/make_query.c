#include "space/spec/make_query.h"

// Takes the place of a function's result, and before its name makes it an empty variable.
#define UNKNOWN "\1"

struct rewriter {
    const struct make_query *query;
    struct text *out;
    uint64_t undecided; // A bit for each open conditional, the innermost lowest.
    size_t open_defines;
    bool in_rule;
    bool next_has_tab;
};

// As strcspn(), but it passes over whatever is in brackets.
static size_t span(const char *text, const char *stops)
{
    size_t at = 0;
    for (size_t depth = 0; text[at] && (depth || !strchr(stops, text[at])); at++) {
        depth += text[at] == '(' || text[at] == '{';
        depth -= depth && (text[at] == ')' || text[at] == '}');
    }
    return at;
}

// What follows the line's first word if that is one of `words`, and is not assigned to. Else null.
static const char *after(const char *line, const char *words)
{
    size_t length = strcspn(line, " \t(#");
    char *word = xformat(" %.*s ", (int)length, line);
    bool found = strstr(words, word);
    free(word);
    const char *rest = line + length + strspn(line + length, " \t");
    return found && rest[strspn(rest, ":?+!")] != '=' ? rest : NULL;
}

// Adds a line. A query for rules calls no function but $(strip), and any query skips $(error),
// which usually objects to the environment or to a knob that has no value yet.
static void add_line(struct rewriter *rewriter, const char *text, size_t length)
{
    bool wants_rules = !rewriter->query->variable;
    for (const char *at = text, *end = text + length; at < end; at++) {
        if (*at == '$' && (at[1] == '(' || at[1] == '{')) {
            const char *name = at + 2;
            bool is_call = strchr(" \t:", name[strcspn(name, " \t:$)}")]);
            if (wants_rules ? is_call && !after(name, " strip ") : after(name, " error ") != NULL) {
                text_format(rewriter->out, "%s$%c" UNKNOWN, wants_rules ? UNKNOWN : "", *++at);
                continue;
            }
        }
        size_t count = wants_rules && text_starts_with(at, "$$") ? 2 : 1;
        text_add_bytes(rewriter->out, at, count);
        at += count - 1;
    }
    text_add(rewriter->out, "\n");
}

// Has make do `action` with $(tune_text). Only `define` can hold any text, such as a lone bracket.
static void add_action(struct rewriter *rewriter, const char *action, const char *text,
                       size_t length)
{
    text_add(rewriter->out, "define tune_text\n\t");
    char *padded = xformat("%.*s ", (int)length, text); // It may end in a backslash.
    add_line(rewriter, padded, length + 1);
    text_format(rewriter->out, "endef\n$(call %s)\n", action);
    free(padded);
}

static bool add_conditional(struct rewriter *rewriter, const char *line)
{
    bool opens = after(line, " ifeq ifneq ifdef ifndef ");
    bool closes = after(line, " endif ");
    if (!opens && !closes && !after(line, " else ")) {
        return false;
    }
    if (opens) {
        // A knob often chooses among a recipe's lines, so all of them count.
        bool is_in_recipe =
            rewriter->in_rule && rewriter->next_has_tab && !rewriter->query->variable;
        rewriter->undecided = rewriter->undecided << 1 |
                              (is_in_recipe || strings_contain(&rewriter->query->undecided, line));
    }
    if (opens && !rewriter->query->variable) {
        text_format(rewriter->out, "define tune_line\n%s \nendef\n", line);
        add_action(rewriter, "tune_check", line, span(line, "#"));
    }
    if (!(rewriter->undecided & 1)) {
        add_line(rewriter, line, strlen(line));
    }
    rewriter->undecided >>= closes;
    return true;
}

static void add_statement(struct rewriter *rewriter, const char *line)
{
    bool wants_rules = !rewriter->query->variable;
    const char *bare = line;
    for (const char *rest; (rest = after(bare, " export override "));) {
        bare = rest;
    }
    const char *sign = bare + span(bare, ":=#");
    bool assigns = sign[strspn(sign, ":")] == '=';
    const char *included = after(bare, " include -include sinclude ");
    rewriter->open_defines = after(bare, " define ") != NULL;
    rewriter->in_rule = *sign == ':' && !assigns && !included && !rewriter->open_defines;
    if (rewriter->open_defines) {
        add_line(rewriter, bare, wants_rules ? 0 : strlen(bare));
    } else if (assigns && wants_rules &&
               (rewriter->undecided || (sign > bare && sign[-1] == '!'))) {
        text_format(rewriter->out, "%.*s = " UNKNOWN "\n", (int)(bare - line + span(bare, ":=?+!")),
                    line);
    } else if (included) {
        add_action(rewriter, "tune_include", included, span(included, "#"));
    } else if (rewriter->in_rule && wants_rules) {
        add_action(rewriter, "tune_targets", bare, sign - bare);
        add_action(rewriter, "tune_prerequisites", sign + 1, span(sign + 1, "#"));
    } else if (assigns || after(bare, " undefine ") ||
               (*bare == '$' && !rewriter->in_rule && !wants_rules)) {
        add_line(rewriter, line, strlen(line));
    }
}

static void rewrite_line(struct rewriter *rewriter, const char *line)
{
    bool wants_rules = !rewriter->query->variable;
    const char *start = line + strspn(line, " \t");
    if (rewriter->open_defines > 0) {
        rewriter->open_defines += after(start, " define ") != NULL;
        rewriter->open_defines -= after(start, " endef ") != NULL;
        add_line(rewriter, start, wants_rules ? 0 : strlen(start));
    } else if (rewriter->in_rule && *line == '\t') {
        if (wants_rules) {
            add_action(rewriter, "tune_prerequisites", start, strlen(start));
        }
    } else if (*start && *start != '#' && !add_conditional(rewriter, start)) {
        add_statement(rewriter, start);
    }
}

void make_query_add_file(struct make_query *query, const char *name, const char *contents)
{
    struct rewriter rewriter = {query, .out = &query->definitions};
    struct text line = {0};
    text_format(rewriter.out, "define tune_file_%s\n", name);
    for (const char *at = contents; *at; at += *at == '\n') {
        size_t length = strcspn(at, "\n");
        text_add_bytes(&line, at, length - (length > 0 && at[length - 1] == '\r'));
        at += length;
        if (*at && text_ends_with(line.data, "\\")) {
            line.data[line.length - 1] = ' ';
        } else {
            rewriter.next_has_tab = text_starts_with(at, "\n\t");
            rewrite_line(&rewriter, line.data);
            line.length = 0;
        }
    }
    text_add(rewriter.out, "endef\n");
    text_clear(&line);
}

char *make_query_take(struct make_query *query, const char *main_name)
{
    static const char script[] = {
#include "space/spec/make_query.mk.inc"
    };
    text_format(&query->definitions,
                "tune_variable = %s\ntune_main = %s\ntune_reply = %s\ntune_unknown = %s\n%s",
                query->variable ? query->variable : "", main_name, MAKE_REPLY, UNKNOWN, script);
    return text_take(&query->definitions);
}
