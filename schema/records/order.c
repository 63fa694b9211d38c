#include "schema/records/order.h"

#include "base/alloc.h"

void audit_size_clear(struct audit_size *size)
{
    free(size->shape);
    workload_clear(&size->workload);
    launch_clear(&size->contender);
    launch_clear(&size->baseline);
}

void audit_plan_clear(struct audit_plan *plan)
{
    for (size_t i = 0; i < plan->size_count; i++) {
        audit_size_clear(&plan->sizes[i]);
    }
    free(plan->sizes);
    launch_clear(&plan->baseline);
    *plan = (struct audit_plan){0};
}

struct audit_findings audit_findings_copy(const struct audit_findings *findings)
{
    struct audit_findings copy = *findings;
    copy.assumptions = xstrdup(findings->assumptions);
    copy.failed_size = xstrdup(findings->failed_size);
    return copy;
}

void audit_findings_clear(struct audit_findings *findings)
{
    free(findings->assumptions);
    free(findings->failed_size);
    *findings = (struct audit_findings){0};
}

void order_clear(struct order *order)
{
    free(order->objective.name);
    for (size_t i = 0; i < order->launch_count; i++) {
        launch_clear(&order->launches[i]);
    }
    free(order->launches);
    workload_clear(&order->workload);
    audit_plan_clear(&order->audit);
    for (size_t i = 0; i < order->other_shape_count; i++) {
        order_clear(&order->other_shapes[i]);
    }
    free(order->other_shapes);
    free(order->shape);
    *order = (struct order){0};
}

void report_clear(struct report *report)
{
    for (size_t i = 0; i < report->outcome_count; i++) {
        outcome_clear(&report->outcomes[i]);
    }
    free(report->outcomes);
    free(report->message);
    audit_findings_clear(&report->audit);
    *report = (struct report){0};
}
