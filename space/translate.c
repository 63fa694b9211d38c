#include "space/translate.h"

#include <inttypes.h>

#include "space/layout.h"

enum {
    LONGEST_LIST = 4096,
};

struct translator {
    const struct translation *translation;
    struct variable *unknowns;
    const char *text;
    struct error *err;
};

struct term {
    char *code; // Null if it could not be translated.
    bool is_real;
};

// How C spells an operation or a function, with $ for each operand in turn.
static const struct spelling {
    enum operation op;
    const char *function;
    const char *of_wholes;
    const char *of_reals; // Null if C cannot.
    enum {
        GIVES_ALIKE,
        GIVES_WHOLE,
        GIVES_REAL
    } gives;
} spellings[] = {
    {OP_ADD, NULL, "tune_add($, $, &fault)", "($ + $)", GIVES_ALIKE},
    {OP_SUBTRACT, NULL, "tune_subtract($, $, &fault)", "($ - $)", GIVES_ALIKE},
    {OP_MULTIPLY, NULL, "tune_multiply($, $, &fault)", "($ * $)", GIVES_ALIKE},
    {OP_DIVIDE, NULL, "tune_divide($, $, &fault)", "tune_divide($, $, &fault)", GIVES_REAL},
    {OP_FLOOR_DIVIDE, NULL, "tune_floor_divide($, $, &fault)", NULL, GIVES_WHOLE},
    {OP_MODULO, NULL, "tune_modulo($, $, &fault)", NULL, GIVES_WHOLE},
    {OP_POWER, NULL, "tune_power($, $, &fault)", NULL, GIVES_WHOLE},
    {OP_SHIFT_LEFT, NULL, "tune_shift_left($, $, &fault)", NULL, GIVES_WHOLE},
    {OP_SHIFT_RIGHT, NULL, "tune_shift_right($, $, &fault)", NULL, GIVES_WHOLE},
    {OP_BIT_AND, NULL, "($ & $)", NULL, GIVES_WHOLE},
    {OP_BIT_OR, NULL, "($ | $)", NULL, GIVES_WHOLE},
    {OP_BIT_XOR, NULL, "($ ^ $)", NULL, GIVES_WHOLE},
    {OP_LESS, NULL, "($ < $)", "($ < $)", GIVES_WHOLE},
    {OP_LESS_EQUAL, NULL, "($ <= $)", "($ <= $)", GIVES_WHOLE},
    {OP_GREATER, NULL, "($ > $)", "($ > $)", GIVES_WHOLE},
    {OP_GREATER_EQUAL, NULL, "($ >= $)", "($ >= $)", GIVES_WHOLE},
    {OP_EQUAL, NULL, "($ == $)", "($ == $)", GIVES_WHOLE},
    {OP_NOT_EQUAL, NULL, "($ != $)", "($ != $)", GIVES_WHOLE},
    {OP_NOT, NULL, "(!$)", "(!$)", GIVES_WHOLE},
    {OP_AND, NULL, "($ ? $ : 0)", "($ ? $ : 0)", GIVES_ALIKE},
    {OP_OR, NULL, "($ ?: $)", "($ ?: $)", GIVES_ALIKE},
    {OP_CHOOSE, NULL, "($ ? $ : $)", "($ ? $ : $)", GIVES_ALIKE},
    {OP_CALL, "min", "tune_min($, $)", NULL, GIVES_WHOLE},
    {OP_CALL, "max", "tune_max($, $)", NULL, GIVES_WHOLE},
    {OP_CALL, "pow", "tune_power($, $, &fault)", NULL, GIVES_WHOLE},
    {OP_CALL, "abs", "tune_abs($, &fault)", "__builtin_fabs($)", GIVES_ALIKE},
    {OP_CALL, "int", "$", "tune_truncate($, &fault)", GIVES_WHOLE},
    {OP_CALL, "floor", "$", "tune_floor($, &fault)", GIVES_WHOLE},
    {OP_CALL, "ceil", "$", "tune_ceil($, &fault)", GIVES_WHOLE},
    {OP_CALL, "float", "((double)$)", "$", GIVES_REAL},
    {OP_CALL, "bool", "($ != 0)", "($ != 0)", GIVES_WHOLE},
};

const char *translate_prelude(void)
{
    static const char prelude[] = {
#include "space/templates/arithmetic.h.inc"
    };
    return prelude;
}

static struct term refuse(const struct translator *translator, const struct node *node)
{
    caret_error(translator->err, translator->text, node->position,
                "a library cannot work this out at run time");
    return (struct term){0};
}

// The index of the unknown, or their count.
static size_t find_unknown(const struct translator *translator, const struct node *node)
{
    size_t i = 0;
    while (i < translator->translation->unknowns->count &&
           (node->op != OP_VARIABLE || node->variable != &translator->unknowns[i])) {
        i++;
    }
    return i;
}

static bool is_known(const struct translator *translator, const struct node *node)
{
    bool known = find_unknown(translator, node) == translator->translation->unknowns->count;
    for (uint32_t i = 0; known && i < node->child_count; i++) {
        known = is_known(translator, node->children[i]);
    }
    return known;
}

static struct term term_of_value(const struct translator *translator, const struct node *node,
                                 struct value value)
{
    if (value.kind == VALUE_FAULT) {
        return (struct term){xstrdup("tune_modulo(0, 0, &fault)"), false};
    }
    if (value.kind == VALUE_REAL) {
        return (struct term){xformat("(%a)", value.real), true};
    }
    return value_is_whole(value) ? (struct term){xformat("(%" PRId64 "LL)", value.integer), false}
                                 : refuse(translator, node);
}

static struct term term_of(const struct translator *translator, const struct node *node);

// Frees the operands.
static struct term apply(const struct translator *translator, const struct node *node,
                         const struct spelling *spelling, struct term *operands, size_t count)
{
    bool whole = true;
    bool translated = true;
    for (size_t i = 0; i < count; i++) {
        whole &= !operands[i].is_real;
        translated &= operands[i].code != NULL;
    }
    const char *pattern = whole ? spelling->of_wholes : spelling->of_reals;
    struct text code = {0};
    size_t used = 0;
    for (const char *at = pattern; translated && at && *at; at++) {
        if (*at != '$') {
            text_add_bytes(&code, at, 1);
        } else if (used++ < count) {
            text_add(&code, operands[used - 1].code);
        }
    }
    for (size_t i = 0; i < count; i++) {
        free(operands[i].code);
    }
    if (used != count) {
        text_clear(&code);
        return translated ? refuse(translator, node) : (struct term){0};
    }
    return (struct term){code.data,
                         spelling->gives == GIVES_ALIKE ? !whole : spelling->gives == GIVES_REAL};
}

static struct term term_of_operation(const struct translator *translator, const struct node *node,
                                     const struct spelling *spelling)
{
    struct term operands[3] = {0};
    size_t count = 0;
    for (uint32_t i = 0; i < node->child_count; i++) {
        if (node->op == OP_CALL && count == 2) { // min() and max() take any number.
            operands[0] = apply(translator, node, spelling, operands, count--);
        }
        operands[count++] = term_of(translator, node->children[i]);
    }
    return apply(translator, node, spelling, operands, count);
}

static struct term term_of_membership(const struct translator *translator, const struct node *node)
{
    struct arena arena = {0};
    struct value list =
        is_known(translator, node->children[1])
            ? node_evaluate(node->children[1], translator->translation->config, &arena)
            : value_fault(FAULT_TYPE);
    struct term sought = list.kind == VALUE_LIST && list.length <= LONGEST_LIST
                             ? term_of(translator, node->children[0])
                             : refuse(translator, node);
    struct text code = {0};
    text_add(&code, node->op == OP_IN ? "(" : "!(");
    for (uint32_t i = 0; sought.code && i < list.length; i++) {
        if (value_is_number(list.items[i])) {
            char *item = term_of_value(translator, node, list.items[i]).code;
            text_format(&code, "%s == %s || ", sought.code, item);
            free(item);
        }
    }
    struct term result = {sought.code ? xformat("%s0)", code.data) : NULL, false};
    text_clear(&code);
    free(sought.code);
    arena_clear(&arena);
    return result;
}

static struct term term_of(const struct translator *translator, const struct node *node)
{
    if (is_known(translator, node)) {
        return term_of_value(translator, node, node_try(node, translator->translation->config));
    }
    if (node->op == OP_VARIABLE) {
        const struct strings *names = translator->translation->spellings;
        return (struct term){xstrdup(names->items[find_unknown(translator, node)]), false};
    }
    if (node->op == OP_IN || node->op == OP_NOT_IN) {
        return term_of_membership(translator, node);
    }
    for (const struct spelling *row = spellings; row < spellings + COUNT_OF(spellings); row++) {
        if (row->op == node->op &&
            (!row->function || strcmp(row->function, node->function->name) == 0)) {
            return term_of_operation(translator, node, row);
        }
    }
    return refuse(translator, node);
}

bool translate_formula(const struct translation *translation, const char *formula, struct text *out,
                       struct error *err)
{
    const struct strings *names = translation->unknowns;
    struct variable *unknowns = xcalloc(names->count + 1, sizeof *unknowns);
    struct scope scope = {0};
    for (size_t i = 0; i < translation->space->scope.count; i++) {
        *ARRAY_PUSH(scope.variables, scope.count) = translation->space->scope.variables[i];
    }
    for (size_t i = 0; i < names->count; i++) {
        unknowns[i] = (struct variable){.name = names->items[i], .count = UINT32_MAX};
        *ARRAY_PUSH(scope.variables, scope.count) = &unknowns[i];
    }
    struct expr *expr = expr_new(formula, &scope, err);
    const struct translator translator = {translation, unknowns, formula, err};
    char *code = expr ? term_of(&translator, expr->root).code : NULL;
    bool ok = code != NULL;
    text_add(out, ok ? code : "");
    free(code);
    expr_free(expr);
    free(scope.variables);
    free(unknowns);
    return ok;
}

bool translate_rules(const struct translation *translation, struct text *out, struct error *err)
{
    const struct space *space = translation->space;
    text_add(out, "1");
    for (const struct rule *rule = space->rules; rule < space->rules + space->rule_count; rule++) {
        if (rule->unless && translation->config[rule->unless->variable.index] == 0) {
            continue;
        }
        text_add(out, " && ");
        if (!translate_formula(translation, rule->expr->text, out, err)) {
            return false;
        }
    }
    return true;
}
