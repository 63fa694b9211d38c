// What a disposable child does: it loads one candidate into itself, and takes its turns.
#pragma once

#include "worker/measure/turn.h"

_Noreturn void visitor_serve(const struct turn_plan *plan, const struct binding *binding,
                             struct slate *slate);
