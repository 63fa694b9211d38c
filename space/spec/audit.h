// What a spec means for the audit of a contender.
#pragma once

#include "schema/records/order.h"
#include "space/spec/spec.h"

// Names what an audit's verdict depends on beyond the version: the constraints on the shape, and
// the default. Empty where there is nothing to audit.
struct digest_hex spec_audit_terms(const struct spec *spec, const struct space *space);

// A problem on other values of its run-time sizes, which the constraints admit for the contender.
struct other_size {
    struct problem *problem;
    enum audit_size_kind kind;
    bool admits_default;
};

struct other_sizes {
    struct other_size *items;
    size_t count;
    size_t runtime_count; // These come first, and differ only in the manifest's `runtime_sizes`.
};

// Chooses those that tend to expose what a kernel assumes: the least, odd and unequal ones, larger
// ones and the tuned one's neighbours. Configurations are JSON, and `device` may be null.
struct other_sizes other_sizes_choose(const struct problem *problem,
                                      const struct spec_manifest *manifest,
                                      const struct device *device, const char *contender,
                                      const char *default_config);
void other_sizes_clear(struct other_sizes *sizes);
