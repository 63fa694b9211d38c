// A knob's choices, sorted into classes that the constraints cannot tell apart.
//
// A leaf is a largest part of a constraint that uses only this knob, such as `ROWS[2] * 4`. Choices
// are in one class if they give each leaf the same value. A choice's position is its place when the
// classes are laid end to end.
#pragma once

#include "space/expr/bound.h"
#include "space/knobs/knob.h"

enum {
    DOMAIN_BLOCK_BITS = 3, // A block of tier t, from 1, is 8^t neighbouring classes.
    DOMAIN_MAX_TIERS = 8,
};

#define DOMAIN_NO_CLASS UINT32_MAX

struct domain {
    const struct knob *knob;
    uint32_t offset; // Only the choices from here on are considered,
    uint32_t span;   // and only so many.
    const struct node **leaves;
    size_t leaf_count;
    uint32_t class_count;

    // All are null until a scan, and the classes are then equal slices of the span.
    uint32_t *class_of;  // For each choice in the span.
    uint32_t *members;   // The choice at each position.
    uint32_t *starts;    // Each class's first position, and the end.
    struct value *table; // A row of the leaves' values for each class.

    // A row of the leaves' bounds for each block. The last tier has just one.
    struct bound *hulls[DOMAIN_MAX_TIERS + 1];
    unsigned tier_count;
};

// Finds the classes, once the leaves have been added. Of a knob with millions of values, each
// choice is a class. `choices` is scratch space for a configuration.
void domain_scan(struct domain *domain, uint32_t *choices);

// Drops the other classes, and renumbers these. Only after a scan that made a table.
void domain_keep(struct domain *domain, const bool *kept);
void domain_clear(struct domain *domain);

// A leaf's value as the table would hold it: a list or a string is only a token for itself.
struct value domain_evaluate(const struct domain *domain, size_t leaf, const uint32_t *choices);

static inline uint32_t domain_start(const struct domain *domain, uint32_t class_id)
{
    return domain->starts ? domain->starts[class_id]
                          : class_id * (domain->span / domain->class_count);
}

static inline uint32_t domain_member(const struct domain *domain, uint32_t position)
{
    return domain->members ? domain->members[position] : domain->offset + position;
}

static inline uint32_t domain_class(const struct domain *domain, uint32_t choice)
{
    uint32_t place = choice - domain->offset;
    if (place >= domain->span) {
        return DOMAIN_NO_CLASS;
    }
    return domain->class_of ? domain->class_of[place] : domain->class_count == 1 ? 0 : place;
}

// Some neighbouring classes.
struct class_range {
    uint32_t first;
    uint32_t end;
};

// How many choices they hold.
static inline uint32_t run_width(const struct domain *domain, struct class_range run)
{
    return domain_start(domain, run.end) - domain_start(domain, run.first);
}

static inline uint32_t run_draw(const struct domain *domain, struct class_range run,
                                struct rng *rng)
{
    uint32_t width = run_width(domain, run);
    uint32_t place = width > 1 ? rng_below(rng, width) : 0;
    return domain_member(domain, domain_start(domain, run.first) + place);
}
