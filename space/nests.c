// The loop nests that derived knobs belong to.
#include "space/layout.h"

// The length of the "L89_" or "L89_2_" that a derived knob's name starts with, or 0.
static size_t prefix_length(const struct space *space, size_t knob)
{
    const char *name = space_knob_name(space, knob);
    size_t length =
        knob >= space->macro_count && *name == 'L' ? strspn(name + 1, "0123456789_") : 0;
    return length ? length + 1 : 0;
}

size_t space_nests(const struct space *space, size_t *nests)
{
    size_t count = 0;
    for (size_t knob = 0; knob < space->knob_count; knob++) {
        size_t length = prefix_length(space, knob);
        size_t first = 0;
        while (prefix_length(space, first) != length ||
               strncmp(space_knob_name(space, first), space_knob_name(space, knob), length) != 0) {
            first++;
        }
        nests[knob] = !length ? 0 : first < knob ? nests[first] : ++count;
    }
    if (count == 1) {
        memset(nests, 0, space->knob_count * sizeof *nests);
    }
    return count > 1 ? count : 0;
}
