#include "schema/records/outcome.h"

#include <locale.h>
#include <math.h>
#include <wchar.h>

#include "base/alloc.h"

enum {
    LONGEST_CAUSE = 240
};

static const char *const status_names[OUTCOME_STATUS_COUNT] = {
    "ok", "slow", "wrong", "crash", "timeout", "build_error",
};

const char *outcome_status_name(enum outcome_status status)
{
    return status_names[status];
}

bool outcome_status_parse(const char *name, enum outcome_status *out)
{
    for (size_t i = 0; i < COUNT_OF(status_names); i++) {
        if (strcmp(name, status_names[i]) == 0) {
            *out = i;
            return true;
        }
    }
    return false;
}

double outcome_value(const struct outcome *outcome, struct objective objective)
{
    if (!outcome_has_time(outcome->status)) {
        return 0;
    }
    return objective.name ? metrics_get(outcome->metrics, objective.name) : outcome->time_ns;
}

double outcome_cost(const struct outcome *outcome, struct objective objective)
{
    return objective_cost(objective, outcome_value(outcome, objective));
}

static int compare_numbers(const void *left, const void *right)
{
    double a = *(const double *)left;
    double b = *(const double *)right;
    return (a > b) - (a < b);
}

double quantile(double *values, size_t count, double fraction)
{
    qsort(values, count, sizeof *values, compare_numbers);
    double position = fraction * (double)(count - 1);
    size_t below = (size_t)position;
    size_t above = below + 1 < count ? below + 1 : below;
    return values[below] + (position - (double)below) * (values[above] - values[below]);
}

double outcome_spread(const struct outcome *outcome)
{
    size_t count = outcome->sample_count;
    if (count < 3) {
        return NAN;
    }
    double values[OUTCOME_MAX_SAMPLES];
    memcpy(values, outcome->samples, sizeof values);
    double median = quantile(values, count, 0.5);
    for (size_t i = 0; i < count; i++) {
        values[i] = fabs(values[i] - median);
    }
    return median != 0 ? quantile(values, count, 0.5) / fabs(median) : 0;
}

static void replace_invalid_utf8(char *text)
{
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    locale_t before = uselocale(utf8);
    for (size_t left = strlen(text), size; left > 0; text += size, left -= size) {
        size = mbrlen(text, left, &(mbstate_t){0});
        if (size > left) {
            *text = '?';
            size = 1;
        }
    }
    uselocale(before);
    if (utf8) {
        freelocale(utf8);
    }
}

void outcome_set_message(struct outcome *outcome, const char *message)
{
    char *copy = message && *message ? xstrndup(message, OUTCOME_MAX_MESSAGE) : NULL;
    if (copy) {
        replace_invalid_utf8(copy);
    }
    free(outcome->message);
    outcome->message = copy;
}

struct outcome outcome_copy(const struct outcome *outcome)
{
    struct outcome copy = *outcome;
    copy.message = xstrdup(outcome->message);
    copy.metrics = xstrdup(outcome->metrics);
    return copy;
}

void outcome_clear(struct outcome *outcome)
{
    free(outcome->message);
    free(outcome->metrics);
    *outcome = (struct outcome){0};
}

char *outcome_cause(enum outcome_status status, const char *message)
{
    message = message ? message : "";
    const char *error = status == OUTCOME_BUILD_ERROR ? strcasestr(message, "error:") : NULL;
    const char *start = error ? error : message + strspn(message, " \t\r\n");
    size_t length = strcspn(start, "\r\n");
    if (length > LONGEST_CAUSE) {
        for (length = LONGEST_CAUSE; length > 0 && (start[length] & 0xc0) == 0x80;) {
            length--;
        }
    }
    return length ? xstrndup(start, length) : xstrdup("no message");
}
