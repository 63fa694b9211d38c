// Knobs that have been read, kept for the same spec's spaces on other shapes. Most knobs use no
// shape variable, or one whose values recur.
#pragma once

#include "space/knobs/knob.h"

// As knob_read(). The knob may borrow from `cache`, which may be null. Of the variables in `scope`,
// each has one value, an integer.
bool knob_cache_read(struct knob_cache *cache, struct knob *knob, const struct json *source,
                     const struct scope *scope, struct error *err);
