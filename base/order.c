#include "base/order.h"

void order_clear(struct order *order)
{
    for (size_t i = 0; i < order->launch_count; i++) {
        launch_clear(&order->launches[i]);
    }
    free(order->launches);
    workload_clear(&order->workload);
    *order = (struct order){0};
}

void report_clear(struct report *report)
{
    for (size_t i = 0; i < report->outcome_count; i++) {
        outcome_clear(&report->outcomes[i]);
    }
    free(report->outcomes);
    free(report->message);
    *report = (struct report){0};
}
