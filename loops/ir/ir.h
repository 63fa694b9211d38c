// A C function as the scheduler sees it: typed, with macros expanded and no side effects in its
// expressions. tune-parse writes it as JSON, and tune-loops reads that.
#pragma once

#include <cjson/cJSON.h>

#include "base/error.h"
#include "base/text.h"

enum ir_kind {
    IR_SIGNED,
    IR_UNSIGNED,
    IR_REAL,
    IR_OTHER, // Structs, bool, complex, long double... No expression has such a type.
};

struct ir_type {
    enum ir_kind kind;
    unsigned bytes;
};

// As C spells it with no header: "unsigned char", "long long", "double".
const char *ir_type_name(struct ir_type type);

static inline bool ir_is_integer(struct ir_type type)
{
    return type.kind == IR_SIGNED || type.kind == IR_UNSIGNED;
}

static inline bool ir_same_type(struct ir_type a, struct ir_type b)
{
    return a.kind == b.kind && a.bytes == b.bytes;
}

enum ir_storage {
    IR_PARAMETER,
    IR_LOCAL,
    IR_GLOBAL, // Also a static local, and a local whose address is taken: a pointer may reach it.
};

// A scalar, an array, or a pointer that is used as an array.
struct ir_variable {
    char *name;   // As the source has it, so two variables may share one.
    size_t index; // In the function's `variables`.
    enum ir_storage storage;
    struct ir_type type;      // Of an element.
    size_t rank;              // Subscripts to reach an element: 0 for a scalar, 1 for `float *`.
    struct ir_expr **extents; // Of each dimension, as declared. Null where unknown.
    bool is_pointer;          // It may overlap others. True of a parameter declared as an array.
    bool is_restrict;
};

enum ir_operator {
    IR_CONSTANT,    // `text` is a literal of exactly `type`. An integer's value is in `integer`.
    IR_ACCESS,      // Of `variable`, with its `rank` subscripts as operands.
    IR_UNARY,       // `text` is "-", "~" or "!".
    IR_BINARY,      // `text` is the operator. C's conversions are explicit in the operands.
    IR_CONDITIONAL, // Three operands.
    IR_CONVERT,     // Of the one operand to `type`, whether written or implied.
    IR_CALL,        // `text` names a pure function of the C library: "expf", "sqrt", "abs".
};

// Integer constant expressions are folded. Each node has one parent.
struct ir_expr {
    enum ir_operator op;
    struct ir_type type;
    char *text;
    int64_t integer;
    const struct ir_variable *variable;
    struct ir_expr **operands;
    size_t operand_count;
};

// Null gives null.
struct ir_expr *ir_expr_copy(const struct ir_expr *expr);
void ir_expr_free(struct ir_expr *expr);

enum ir_form {
    IR_ASSIGN,  // target = value. `x += e` is `x = x + e`, and `a = b = e` is a block of two.
    IR_DECLARE, // Of `variable`, with `value` as its first value if it has one.
    IR_FOR,     // for (variable = value; condition; variable += step) body
    IR_IF,      // if (condition) body else otherwise
    IR_BLOCK,   // body
    IR_OPAQUE,  // Anything else. `body` has the statements nested in it, such as a `while`'s.
};

struct ir_block {
    struct ir_statement **items;
    size_t count;
};

struct ir_statement {
    enum ir_form form;
    unsigned line;
    // Its bytes in the function's `source`, with its semicolon. Equal if the statement cannot be
    // replaced by itself: it is part of a macro's expansion, or of a statement that was split.
    size_t begin;
    size_t end;
    struct ir_expr *target; // An IR_ACCESS.
    struct ir_expr *value;
    struct ir_expr *condition;
    // A loop's is an integer that its body does not assign, and whose value after the loop
    // nothing reads. Otherwise the loop is opaque, as it is if a jump enters or leaves it.
    const struct ir_variable *variable;
    int64_t step; // Not 0.
    struct ir_block body;
    struct ir_block otherwise;
    char *reason;     // Why it is opaque: "it calls rand(), whose effects are unknown".
    size_t *mentions; // The indices of the variables that an opaque statement names.
    size_t mention_count;
};

NEVER_NULL struct ir_statement *ir_block_add(struct ir_block *block, enum ir_form form);
void ir_block_clear(struct ir_block *block);

struct ir_function {
    char *name;
    char *source; // The whole file that defines it, as it is on disk.
    size_t begin; // Of the definition in `source`, before any `static` or attribute.
    struct ir_variable **variables; // The parameters come first, in order.
    size_t variable_count;
    struct ir_block body;

    // C conditions, valid at the start of the body, that hold as long as the macros and typedefs
    // in the function mean what they meant here: "(N) == 512".
    struct strings assumptions;
    struct strings reserved; // Names that new code must not use: macros, and names at file scope.
};

// Reads what ir_function_json() wrote.
struct ir_function *ir_function_from_json(const cJSON *json, struct error *err);
char *ir_function_json(const struct ir_function *function);
void ir_function_free(struct ir_function *function);
