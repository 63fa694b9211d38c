// The iterations that loops and affine conditions give the statements under them.
#pragma once

#include "loops/model/affine.h"

void place_forget_wraps(struct place *place);

// Moves the place into the loop's body. False unless the bounds are affine.
bool place_enter_loop(struct place *place, const struct ir_statement *loop);

// Narrows two copies of one place to where the condition holds, and where it does not. False,
// leaving their domains alone, unless it is affine.
bool place_branch(struct place *taken, struct place *skipped, const struct ir_expr *condition);

// Narrows `sizes` by the lower bounds on parameters that `domain` needs to have any points.
isl_set *domain_require_points(isl_set *sizes, isl_set *domain);
