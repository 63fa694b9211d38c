// What the parts that turn a function's tree into the IR share.
#pragma once

#include "loops/parse/compose.h"
#include "loops/parse/flow.h"
#include "loops/parse/layout.h"

// A call that is being inlined. Its parameters stand for its arguments.
struct c_frame {
    const struct c_node *call;
    const struct c_node *callee;
    const struct c_frame *caller;
    bool is_walked; // It is only looked into, so its own variables may appear.
};

struct c_reader {
    const struct c_forest *forest;
    const struct c_node *root;
    struct c_layout layout;
    struct ir_function *function;
    const struct c_symbol **symbols; // Of each of the function's variables.
    // For estimates: also quotients outside all loops, elements, and the constant extents of
    // arrays.
    bool substitutes_all;

    const struct c_frame *frame;
    size_t effort;           // Nodes read for this statement, which substitution can multiply.
    char *reason;            // Why the last expression could not be read.
    bool has_stray_continue; // The loop being read has one that did not become an `if`.
    bool uses_moved_pointer; // A pointer that the function itself sets has been used as an array.
    bool uses_plain_char;
};

// Makes the function, with its parameters. Closing leaves that to the caller.
void reader_open(struct c_reader *reader, const struct c_forest *forest, const struct c_node *root,
                 bool substitutes_all);
void reader_close(struct c_reader *reader);

// Each sets the reason, and gives null.
void *reader_refuse(struct c_reader *reader, const char *format, ...) PRINTF_LIKE(2);
void *reader_refuse_type(struct c_reader *reader, const struct c_node *node);

NEVER_NULL struct ir_variable *reader_variable(struct c_reader *reader,
                                               const struct c_symbol *symbol);

// Each is null, with a reason, if the IR cannot say it. An address is an access whose last
// subscript is an offset; a place is an access that may lack its last subscripts.
struct ir_expr *reader_value(struct c_reader *reader, const struct c_node *node);
struct ir_expr *reader_address(struct c_reader *reader, const struct c_node *node);
struct ir_expr *reader_place(struct c_reader *reader, const struct c_node *node);
struct ir_expr *reader_call(struct c_reader *reader, const struct c_node *call);

// The value or address for which a use of a temporary, or of an inlined parameter, stands. Null if
// the use must stay.
struct ir_expr *reader_substitute(struct c_reader *reader, const struct c_node *use);

// `node` defines a temporary, for every use of which something is substituted.
bool reader_is_substituted(struct c_reader *reader, const struct c_node *node);

// These append to `out`. With `ends_turn`, the end of `node` is the end of a loop's body.
void reader_body(struct c_reader *reader, const struct c_node *node, bool ends_turn,
                 struct ir_block *out);

// `node` may also be one declarator of a declaration.
void reader_statement(struct c_reader *reader, const struct c_node *node, bool ends_turn,
                      struct ir_block *out);

// These fail with a reason, and may leave a part of their statements in `out`.
bool reader_effect(struct c_reader *reader, const struct c_node *node, struct ir_block *out);
bool reader_declaration(struct c_reader *reader, const struct c_node *node, struct ir_block *out);
bool reader_loop(struct c_reader *reader, const struct c_node *node, struct ir_block *out);

NEVER_NULL struct ir_statement *reader_add(struct ir_block *out, enum ir_form form,
                                           const struct c_node *node);

// An opaque statement that stands for no text, and only parts those around it.
void reader_add_barrier(struct ir_block *out, const struct c_node *node, const char *reason);

// None of its statements can then be replaced by itself.
void reader_forget_ranges(struct ir_block *block, bool is_deep);

// Moves the statements of `from` to the end of `out`.
void reader_move(struct ir_block *out, struct ir_block *from);
