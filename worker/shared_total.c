#include "worker/shared_total.h"

#include <math.h>

#include "base/text.h"

static char *on_shape(const struct order *order, const char *message)
{
    return message ? xformat("on %s: %s", order->shape, message) : xformat("on %s", order->shape);
}

static void widen_range(char **total, const char *name, double value)
{
    char *least_name = xformat("%s" METRIC_LEAST_SUFFIX, name);
    double before = metrics_get(*total, name);
    double least = fmin(fmin(metrics_get(*total, least_name), before), value);
    metrics_set(total, name, fmax(before, value));
    if (least < fmax(before, value)) {
        metrics_set(total, least_name, least);
    }
    free(least_name);
}

static void add_metrics(char **total, const struct order *order, const char *metrics)
{
    struct strings names = {0};
    metrics_names(metrics, &names);
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        double before = metrics_get(*total, name);
        double value = metrics_get(metrics, name);
        if (order->objective.name && strcmp(order->objective.name, name) == 0) {
            metrics_set(total, name, (isnan(before) ? 0 : before) + order->weight * value);
        } else {
            widen_range(total, name, value);
        }
    }
    strings_clear(&names);
}

static void add_outcome(struct outcome *total, const struct order *order,
                        const struct outcome *part)
{
    double wall_ms = total->wall_ms + part->wall_ms;
    if (outcome_has_time(total->status) && !outcome_has_time(part->status)) {
        outcome_clear(total);
        *total = outcome_copy(part);
        char *message = on_shape(order, part->message);
        outcome_set_message(total, message);
        free(message);
    } else if (outcome_has_time(total->status)) {
        total->status = part->status == OUTCOME_SLOW ? OUTCOME_SLOW : total->status;
        total->time_ns += order->weight * part->time_ns;
        if (part->sample_count < total->sample_count) {
            total->sample_count = part->sample_count;
        }
        for (size_t i = 0; i < total->sample_count; i++) {
            total->samples[i] += order->weight * part->samples[i];
        }
        add_metrics(&total->metrics, order, part->metrics);
    }
    total->wall_ms = wall_ms;
}

static void add_findings(struct audit_findings *total, const struct audit_findings *part)
{
    struct strings lines = strings_of_lines(total->assumptions);
    struct strings more = strings_of_lines(part->assumptions);
    for (size_t i = 0; i < more.count; i++) {
        strings_add_unique(&lines, more.items[i]);
    }
    if (lines.count > 0) {
        free(total->assumptions);
        total->assumptions = strings_join(&lines, "\n");
    }
    if (part->failed_size && !total->is_wrong_on_size) {
        xstrset(&total->failed_size, part->failed_size);
        total->is_wrong_on_size = part->is_wrong_on_size;
    }
    total->sizes_passed += part->sizes_passed;
    total->is_own_reference |= part->is_own_reference;
    strings_clear(&more);
    strings_clear(&lines);
}

struct report shared_total(const struct shape_result *shapes, size_t done, size_t count)
{
    for (size_t i = 0; i < done; i++) {
        const struct report *part = &shapes[i].report;
        if (part->kind != REPORT_MEASURED) {
            return (struct report){part->kind, .message = on_shape(shapes[i].order, part->message)};
        }
    }
    struct report total = {REPORT_MEASURED,
                           .reference_candidate = shapes[0].report.reference_candidate};
    for (size_t launch = 0; launch < shapes[0].report.outcome_count; launch++) {
        struct outcome *outcome = ARRAY_PUSH(total.outcomes, total.outcome_count);
        *outcome = (struct outcome){done < count ? OUTCOME_SLOW : OUTCOME_OK,
                                    .sample_count = OUTCOME_MAX_SAMPLES};
        for (size_t i = 0; i < done; i++) {
            add_outcome(outcome, shapes[i].order, &shapes[i].report.outcomes[launch]);
        }
    }
    for (size_t i = 0; i < done; i++) {
        add_findings(&total.audit, &shapes[i].report.audit);
    }
    return total;
}
