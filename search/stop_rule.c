#include "search/stop_rule.h"

#include <math.h>

static const double ACCEPTED_ODDS = 0.055;

// From a logistic regression on searches of recorded spaces. The count of near ties, the lead over
// the runners-up and the greatest acquisition value added nothing to it.
static const double POWER_OF_SIZE = 0.115;
static const double POWER_OF_IDLE = -0.49;
static const double POWER_OF_EXPECTED = 0.15;
static const double LEAST_EXPECTED = 1e-6;

const struct stop_rule stop_rule_on_cpu = {.least_idle = 15, .odds_factor = 0.57};

// GPUs have more isolated optima, and no recording was of a command.
const struct stop_rule stop_rule_elsewhere = {.least_idle = 40, .odds_factor = 0.8};

bool stop_rule_holds(const struct stop_rule *rule, double space_size, double idle,
                     double expected_better)
{
    double odds = rule->odds_factor * pow(space_size, POWER_OF_SIZE) * pow(idle, POWER_OF_IDLE) *
                  pow(expected_better + LEAST_EXPECTED, POWER_OF_EXPECTED);
    return odds < ACCEPTED_ODDS;
}
