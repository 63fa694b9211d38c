// What a kernel's body, and those of the functions that it calls, show of how it uses its
// parameters.
#pragma once

#include "loops/parse/draft/bounds.h"

enum {
    GRID_DIMENSIONS = 3
};

struct buffer_usage {
    struct ir_polynomial *reaches; // Its size is the largest, and unknown if there are none.
    size_t reach_count;
    bool is_declared; // The one reach is the size of an array parameter.
    bool is_guess;    // A use was not understood, or a reach was rounded up.
    bool is_read;     // Other than where it has just been written.
    bool is_written;
    double written_count; // By its first write, where size_on() has no shape. 0 if unknown.
    struct ir_polynomial written_index;
    const struct c_node *written_in; // The block of that write.
};

struct kernel_usage {
    struct c_reader reader; // Its function's first variables are the parameters.
    struct loop_scope scope;
    struct buffer_usage *buffers; // One for each parameter.
    size_t count;
    struct strings loop_ends; // The sizes up to which loops run,
    struct strings windows;   // and those that shorten a loop, as `k` does in `i < n - k`.
    size_t loop_depth;        // Of loops over whole extents.
    bool has_countable_loop;

    // Each must be at most 0, for subscripts to stay within the declared extents.
    struct ir_polynomial *excesses;
    size_t excess_count;

    // How many work-items an OpenCL kernel needs along each dimension.
    struct ir_polynomial grid[GRID_DIMENSIONS];
    size_t grid_rank;

    size_t conditions; // While walking: how many are around the statement,
    size_t depth;      // and how many loops that count towards `loop_depth`.
};

// Clear `out`, and leave it where it is.
void kernel_usage_read(struct kernel_usage *out, struct c_forest *forest,
                       const struct c_node *root);
void kernel_usage_clear(struct kernel_usage *usage);

// `node` reaches an element or, if it is an address, hands that on.
void kernel_usage_note(struct kernel_usage *usage, const struct c_node *node);

// Takes over `reach`.
void buffer_usage_add(struct buffer_usage *buffer, struct ir_polynomial reach);

// Has get_global_id() stand for counters, outside all loops.
void kernel_usage_enter_grid(struct kernel_usage *usage, struct c_forest *forest);

// An integer parameter at which no loop ends, else one at which one does, else null.
const struct ir_variable *kernel_usage_spare_size(const struct kernel_usage *usage);
