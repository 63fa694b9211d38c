// How far an output is from the expected one, as one number.
#include <math.h>

#include "schema/records/elements.h"
#include "worker/measure/compare_members.h"

enum {
    LANES = 16
};

struct extremes {
    double difference;
    double magnitude;
};

static void note(struct extremes *extremes, double difference, double magnitude)
{
    extremes->difference = difference > extremes->difference ? difference : extremes->difference;
    extremes->magnitude = magnitude > extremes->magnitude ? magnitude : extremes->magnitude;
}

// Goes through whole vectors, in a loop that compilers vectorise, and says how far it came. A NaN
// is never the larger.
#define DEFINE_SCAN(name, type, magnitude_of)                                                     \
    static size_t name(const type *got, const type *expected, size_t count, struct extremes *out) \
    {                                                                                             \
        type differences[LANES] = {0};                                                            \
        type magnitudes[LANES] = {0};                                                             \
        size_t done = 0;                                                                          \
        for (; done + LANES <= count; done += LANES) {                                            \
            for (size_t i = 0; i < LANES; i++) {                                                  \
                type difference = magnitude_of(got[done + i] - expected[done + i]);               \
                type magnitude = magnitude_of(expected[done + i]);                                \
                differences[i] = difference > differences[i] ? difference : differences[i];       \
                magnitudes[i] = magnitude > magnitudes[i] ? magnitude : magnitudes[i];            \
            }                                                                                     \
        }                                                                                         \
        for (size_t i = 0; i < LANES; i++) {                                                      \
            note(out, differences[i], magnitudes[i]);                                             \
        }                                                                                         \
        return done;                                                                              \
    }

DEFINE_SCAN(scan_floats, float, fabsf)
DEFINE_SCAN(scan_doubles, double, fabs)

static size_t scan_quickly(const struct comparison *comparison, struct extremes *out)
{
    const struct workload_arg *arg = comparison->arg;
    size_t done = 0;
    if (arg->type == ELEMENT_FLOAT && !arg->left_to_check) {
        done = scan_floats(comparison->got, comparison->expected, arg->count, out);
    } else if (arg->type == ELEMENT_DOUBLE && !arg->left_to_check) {
        done = scan_doubles(comparison->got, comparison->expected, arg->count, out);
    }
    if (!isfinite(out->difference + out->magnitude)) {
        *out = (struct extremes){0};
        return 0;
    }
    return done;
}

double comparison_error(const struct comparison *comparison)
{
    const struct workload_arg *arg = comparison->arg;
    if (memcmp(comparison->got, comparison->expected, arg->count * element_infos[arg->type].size) ==
        0) {
        return 0;
    }
    if (arg->member_count) {
        return compare_members_error(comparison);
    }
    bool has_gaps = arg->partial || arg->left_to_check;
    struct extremes extremes = {0};
    for (size_t i = comparison->unstable ? 0 : scan_quickly(comparison, &extremes); i < arg->count;
         i++) {
        double expected = element_load(arg->type, comparison->expected, i);
        double difference = fabs(element_load(arg->type, comparison->got, i) - expected);
        if (isfinite(difference) && !(comparison->unstable && comparison->unstable[i]) &&
            !(has_gaps && comparison_is_poison(comparison, comparison->expected, i))) {
            note(&extremes, difference, fabs(expected));
        }
    }
    return extremes.difference / (extremes.magnitude > 0 ? extremes.magnitude : 1);
}
