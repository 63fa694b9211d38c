// What has been built from one spec's files, kept for its other shapes. Where shapes are passed at
// run time, they all get the same code. Any number of threads may use it.
#pragma once

#include "base/hash.h"
#include "toolchain/toolchain.h"

struct build_cache *build_cache_new(void);
void build_cache_free(struct build_cache *cache);

// `recipe` covers all that can change the build. Both accept a null cache, which holds nothing.
// Fills `out` as the first build did, or returns false.
bool build_cache_recall(struct build_cache *cache, const struct digest *recipe, struct build *out);

// Only what succeeded is kept, and only while there is room.
void build_cache_keep(struct build_cache *cache, const struct digest *recipe,
                      const struct build *build);
