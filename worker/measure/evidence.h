// Measures how far the right outputs are from exact, to set their tolerances. That takes further
// runs of the reference, so it is done only once a candidate's verdict hangs on it.
//
// The first runs have each real input nudged up or down, which shows an output's sensitivity. The
// next round every operation up and then down, which shows the rounding error also where it has
// one sign throughout, as in a very long sum.
#pragma once

#include "worker/measure/runner.h"

// The live outputs are the `candidate`'s, and stay. If they are off by no more than rounding might
// explain, gathers evidence until they pass, which sets `is_excused`, or there is no more to have.
// Fails only for a fault of the surroundings.
bool evidence_excuse(struct dataset *dataset, const struct runner *runner,
                     const struct launch *candidate, bool *is_excused, struct error *err);
