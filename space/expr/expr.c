// Binds a parsed expression's names, and folds its constants.
#include "space/expr/node.h"
#include "space/expr/scanner.h"

struct local_name {
    const char *name;
    const struct local_name *outer;
};

struct resolver {
    struct expr *expr;
    const struct scope *scope;
    struct error *err;
};

static const struct named_constant {
    const char *name;
    struct value value;
} named_constants[] = {
    {"True", {.kind = VALUE_BOOLEAN, .integer = 1}},
    {"False", {.kind = VALUE_BOOLEAN}},
    {"None", {.kind = VALUE_NONE}},
};

static bool make_constant(struct node *node, struct value value)
{
    node->op = OP_CONSTANT;
    node->constant = value;
    node->child_count = 0;
    node->varies = false;
    return true;
}

static const struct variable *find_variable(const struct scope *scope, const char *name)
{
    for (size_t i = scope->count; i-- > 0;) {
        if (strcmp(scope->variables[i]->name, name) == 0) {
            return scope->variables[i];
        }
    }
    return NULL;
}

static bool bind_local(struct node *node, const struct local_name *locals)
{
    for (uint32_t depth = 0; locals; locals = locals->outer, depth++) {
        if (strcmp(locals->name, node->name) == 0) {
            node->op = OP_LOCAL;
            node->depth = depth;
            node->free_locals = depth + 1;
            return true;
        }
    }
    return false;
}

static bool refuse_name(const struct resolver *resolver, const struct node *node,
                        const struct local_name *locals)
{
    struct suggestion suggestion = {.typed = node->name};
    for (; locals; locals = locals->outer) {
        suggestion_offer(&suggestion, locals->name);
    }
    for (size_t i = 0; i < resolver->scope->count; i++) {
        suggestion_offer(&suggestion, resolver->scope->variables[i]->name);
    }
    for (size_t i = 0; i < COUNT_OF(named_constants); i++) {
        suggestion_offer(&suggestion, named_constants[i].name);
    }
    caret_error(resolver->err, resolver->expr->text, node->position, "unknown name '%.80s'%s",
                node->name, suggestion_text(&suggestion).text);
    return false;
}

static bool bind_name(const struct resolver *resolver, struct node *node,
                      const struct local_name *locals)
{
    if (bind_local(node, locals)) {
        return true;
    }
    const struct variable *variable = find_variable(resolver->scope, node->name);
    if (variable && variable->count == 1) {
        return make_constant(node, variable_value(variable, 0, &resolver->expr->arena));
    }
    if (variable) {
        node->op = OP_VARIABLE;
        node->variable = node->sole = variable;
        node->varies = true;
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(named_constants); i++) {
        if (strcmp(named_constants[i].name, node->name) == 0) {
            return make_constant(node, named_constants[i].value);
        }
    }
    return refuse_name(resolver, node, locals);
}

// In max(x) and min(x), a variable that holds numbers stands for the list of all its values.
static void expand_extreme(const struct resolver *resolver, struct node *call,
                           const struct local_name *locals)
{
    const char *name = call->function->name;
    if (call->child_count != 1 || (strcmp(name, "max") != 0 && strcmp(name, "min") != 0)) {
        return;
    }
    struct node *argument = call->children[0];
    if (argument->op == OP_NAME && !bind_local(argument, locals)) {
        const struct variable *variable = find_variable(resolver->scope, argument->name);
        if (variable && variable->values && value_is_number(variable->values[0])) {
            make_constant(argument, value_list(variable->values, variable->count));
        }
    }
}

// A fault is folded like any value, since a short circuit may yet skip it. A passed limit is not.
static bool fold(const struct resolver *resolver, struct node *node)
{
    if (node->varies || !node_stands_alone(node) || node->op == OP_CONSTANT) {
        return true;
    }
    struct value value = node_evaluate(node, NULL, &resolver->expr->arena);
    if (value.kind == VALUE_FAULT && value.fault == FAULT_LIMIT) {
        return expr_blame(resolver->expr, value, resolver->err);
    }
    return make_constant(node, value);
}

static bool resolve(const struct resolver *resolver, struct node *node,
                    const struct local_name *locals)
{
    if (node->op == OP_NAME) {
        return bind_name(resolver, node, locals);
    }
    if (node->op == OP_CALL) {
        expand_extreme(resolver, node, locals);
    }
    for (uint32_t i = 0; i < node->child_count; i++) {
        struct node *child = node->children[i];
        bool binds = node->op == OP_FOR && i == 1;
        if (!resolve(resolver, child, binds ? &(struct local_name){node->name, locals} : locals)) {
            return false;
        }
        if (child->free_locals - binds > node->free_locals) {
            node->free_locals = child->free_locals - binds;
        }
        node_inherit(node, child);
    }
    return fold(resolver, node);
}

struct expr *expr_new(const char *text, const struct scope *scope, struct error *err)
{
    struct expr *expr = xcalloc(1, sizeof *expr);
    expr->text = arena_text(&expr->arena, text, strlen(text));
    expr->root = node_parse(expr->text, &expr->arena, err);
    if (!expr->root || !resolve(&(struct resolver){expr, scope, err}, expr->root, NULL)) {
        expr_free(expr);
        return NULL;
    }
    return expr;
}

void expr_free(struct expr *expr)
{
    if (expr) {
        arena_clear(&expr->arena);
        free(expr);
    }
}

bool expr_is_constant(const struct expr *expr)
{
    return !expr->root->varies;
}

static bool node_uses(const struct node *node, const struct variable *variable)
{
    bool uses = node->op == OP_VARIABLE && node->variable == variable;
    for (uint32_t i = 0; !uses && i < node->child_count; i++) {
        uses = node_uses(node->children[i], variable);
    }
    return uses;
}

bool expr_uses(const struct expr *expr, const struct variable *variable)
{
    return node_uses(expr->root, variable);
}

bool expr_mentions(const char *text, const char *name)
{
    if (!text || !strstr(text, name)) {
        return false;
    }
    struct arena arena = {0};
    struct scanner scanner = {.text = text, .arena = &arena};
    do {
        scanner_advance(&scanner);
    } while (scanner.kind != TOKEN_END && !scanner_at(&scanner, name));
    arena_clear(&arena);
    return scanner.kind != TOKEN_END;
}

bool expr_is_name(const char *text, const char *name)
{
    const char *start = text + strspn(text, " ");
    return text_starts_with(start, name) &&
           !start[strlen(name) + strspn(start + strlen(name), " ")];
}

struct value expr_evaluate(const struct expr *expr, const uint32_t *choices, struct arena *arena)
{
    return node_evaluate(expr->root, choices, arena);
}

bool expr_blame(const struct expr *expr, struct value fault, struct error *err)
{
    static const char *const causes[] = {
        [FAULT_ZERO_DIVISION] = "division by zero",
        [FAULT_OVERFLOW] = "overflow: the result does not fit in 64 bits",
        [FAULT_TYPE] = "this operation does not apply to values of that type",
        [FAULT_INDEX] = "the list has no such item",
        [FAULT_DOMAIN] = "this operation is not defined for that value",
        [FAULT_LIMIT] = "over the limit of 1048576 items in a list or range, or 4194304 in all",
    };
    caret_error(err, expr->text, fault.integer, "%s", causes[fault.fault]);
    return false;
}

bool expr_read_constant(const struct json *source, const struct scope *scope, struct arena *arena,
                        struct value *out, struct error *err)
{
    if (!json_require(source, err)) {
        return false;
    }
    if (!cJSON_IsString(source->item)) {
        *out = value_from_json(source->item, arena);
        return out->kind != VALUE_FAULT ||
               json_error(source, err, "expected finite numbers, strings, booleans or lists");
    }
    struct expr *expr = expr_new(source->item->valuestring, scope, err);
    if (expr) {
        *out = value_copy(expr_evaluate(expr, NULL, &expr->arena), arena);
    }
    bool ok = expr && (out->kind != VALUE_FAULT || expr_blame(expr, *out, err));
    if (!ok) {
        json_locate(source, err);
    }
    expr_free(expr);
    return ok;
}
