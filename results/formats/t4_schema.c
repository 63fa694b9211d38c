#include <math.h>

#include "results/formats/t4.h"

static bool absent_or(const struct slice *object, const char *key, enum slice_kind kind)
{
    const struct slice *member = slice_member(object, key);
    return !member || member->kind == kind;
}

static bool times_fit(const struct slice *times)
{
    bool ok = slice_is(times, SLICE_OBJECT);
    SLICE_EACH(time, times)
    {
        bool is_list = slice_equals(slice_key(time), "runtimes");
        ok = ok && time->kind == (is_list ? SLICE_ARRAY : SLICE_NUMBER);
    }
    return ok;
}

static bool measurements_fit(const struct slice *measurements)
{
    bool ok = !measurements || measurements->kind == SLICE_ARRAY;
    SLICE_EACH(item, measurements)
    {
        ok = ok && item->kind == SLICE_OBJECT && absent_or(item, "name", SLICE_STRING) &&
             absent_or(item, "unit", SLICE_STRING) &&
             (absent_or(item, "value", SLICE_NUMBER) || absent_or(item, "value", SLICE_STRING) ||
              absent_or(item, "value", SLICE_ARRAY));
    }
    return ok;
}

static bool numbers_are_finite(const struct slice *json)
{
    for (const struct slice *slice = json; slice < json + json->span; slice++) {
        if (slice->kind == SLICE_NUMBER && !isfinite(slice_number(slice, 0))) {
            return false;
        }
    }
    return true;
}

bool t4_fits_schema(const struct entry *entry)
{
    const struct slice *json = entry->json;
    return numbers_are_finite(json) && times_fit(slice_member(json, "times")) &&
           measurements_fit(slice_member(json, "measurements")) &&
           absent_or(json, "timestamp", SLICE_STRING) &&
           absent_or(json, "objectives", SLICE_ARRAY) &&
           slice_is(slice_member(json, "correctness"), SLICE_NUMBER) &&
           slice_equals(slice_member(json, "invalidity"),
                        t4_invalidity(entry->status, entry->breaks_constraints));
}
