// What passes between the server and a worker. A new member of these structs needs a row here.
#include <math.h>

#include "schema/records/device.h"
#include "schema/records/order.h"
#include "schema/wire/records.h"

#define OWNER struct device
const struct record_field device_record[] = {
    REQUIRED_TEXT(backend),
    REQUIRED_TEXT(model),
    FIELD(abi),
    FIELD(features),
    FIELD(label),
    FIELD(driver),
    ARRAY(limits, limit_count),
    FIELD(core_kind),
    FIELD(l1_bytes),
    FIELD(l2_bytes),
    {0},
};
#undef OWNER

#define OWNER struct arg_data
static const struct record_field arg_data_record[] = {
    FIELD(file), FIELD(offset), FIELD(process), FIELD(descriptor), {0},
};
#undef OWNER

#define OWNER struct arg_member
static const struct record_field arg_member_record[] = {
    REQUIRED_TEXT(name), ENUM(type, ELEMENT_TYPE_COUNT),
    FIELD(offset),       FIELD(length),
    FIELD(has_range),    FIELD(low),
    FIELD(high),         {0},
};
#undef OWNER

#define OWNER struct workload_arg
static const struct record_field workload_arg_record[] = {
    REQUIRED_TEXT(name),
    ENUM(type, ELEMENT_TYPE_COUNT),
    ENUM(role, ARG_ROLE_COUNT),
    ENUM(memory, MEMORY_COUNT),
    FIELD(count),
    FIELD(align),
    FIELD(has_range),
    FIELD(low),
    FIELD(high),
    RECORD(input, arg_data_record),
    FIELD(redraws),
    RECORD(expected, arg_data_record),
    FIELD(rtol),
    FIELD(atol),
    FIELD(partial),
    ENUM(precision, ELEMENT_TYPE_COUNT),
    FIELD(item_size),
    RECORD_LIST(members, member_count, arg_member_record),
    FIELD(left_to_check),
    FIELD(has_original),
    {0},
};
#undef OWNER

#define OWNER struct arg_value
static const struct record_field arg_value_record[] = {
    FIELD(integer),
    FIELD(real),
    FIELD(other_type),
    {0},
};
#undef OWNER

#define OWNER struct extent
static const struct record_field extent_record[] = {
    ARRAY(sizes, count),
    {0},
};
#undef OWNER

#define OWNER struct grid
static const struct record_field grid_record[] = {
    RECORD(groups, extent_record),
    RECORD(local, extent_record),
    LIST(args, arg_count),
    {0},
};
#undef OWNER

#define OWNER struct launch
const struct record_field launch_record[] = {
    FIELD(artifact),
    FIELD(code_size),
    FIELD(threads),
    RECORD_LIST(values, value_count, arg_value_record),
    RECORD_LIST(grids, grid_count, grid_record),
    {0},
};
#undef OWNER

#define OWNER struct workload
const struct record_field workload_record[] = {
    REQUIRED_TEXT(backend),
    FIELD(version),
    RECORD_LIST(args, arg_count, workload_arg_record),
    RECORD(setup, launch_record),
    RECORD(reference, launch_record),
    FIELD(reference_is_candidate),
    LIST(libraries, library_count),
    FIELD(has_check),
    FIELD(cold_cache),
    FIELD(forgives_noise),
    FIELD(one_caller),
    FIELD(timeout_s),
    FIELD(build_timeout_s),
    RECORD(screen, launch_record),
    {0},
};
#undef OWNER

#define OWNER struct audit_size
static const struct record_field audit_size_record[] = {
    REQUIRED_TEXT(shape),
    ENUM(kind, AUDIT_SIZE_KIND_COUNT),
    FIELD(is_for_library),
    RECORD(workload, workload_record),
    RECORD(contender, launch_record),
    RECORD(baseline, launch_record),
    {0},
};
#undef OWNER

#define OWNER struct audit_plan
static const struct record_field audit_plan_record[] = {
    RECORD(baseline, launch_record),
    FIELD(sanitized),
    FIELD(may_ask_for_sanitized),
    RECORD_LIST(sizes, size_count, audit_size_record),
    FIELD(budget_ms),
    {0},
};
#undef OWNER

#define OWNER struct order
const struct record_field order_record[] = {
    ENUM(kind, ORDER_KIND_COUNT),
    FIELD(workload_id),
    RECORD(workload, workload_record),
    RECORD_LIST(launches, launch_count, launch_record),
    FIELD(incumbent_ns),
    FIELD(no_cutoff),
    FIELD(keeps_losers),
    FIELD(discounts_load),
    FIELD(objective.name),
    FIELD(objective.maximize),
    FIELD(promising),
    FIELD(final_limit_ms),
    RECORD(audit, audit_plan_record),
    RECORD_LIST(other_shapes, other_shape_count, order_record),
    FIELD(shape),
    FIELD(weight),
    {0},
};
#undef OWNER

static bool check_outcome(const void *value, struct error *err)
{
    const struct outcome *outcome = value;
    bool finite = isfinite(outcome->time_ns) && isfinite(outcome->wall_ms);
    for (size_t i = 0; i < outcome->sample_count; i++) {
        finite = finite && isfinite(outcome->samples[i]);
    }
    if (outcome->message && strlen(outcome->message) > OUTCOME_MAX_MESSAGE) {
        return error_input(err, "the message is longer than %d bytes", OUTCOME_MAX_MESSAGE);
    }
    return finite ? metrics_check(outcome->metrics, err) : error_input(err, "a time is not finite");
}

#define OWNER struct outcome
const struct record_field outcome_record[] = {
    ENUM(status, OUTCOME_STATUS_COUNT),
    FIELD(time_ns),
    ARRAY(samples, sample_count),
    FIELD(message),
    FIELD(dissents),
    FIELD(wall_ms),
    FIELD(metrics),
    {.check = check_outcome},
};
#undef OWNER

#define OWNER struct audit_findings
const struct record_field audit_findings_record[] = {
    FIELD(assumptions),  FIELD(failed_size),      FIELD(is_wrong_on_size),
    FIELD(sizes_passed), FIELD(is_own_reference), {0},
};
#undef OWNER

#define OWNER struct fingerprint
static const struct record_field fingerprint_record[] = {
    FIELD(inputs),
    FIELD(exact),
    FIELD(projection),
    {0},
};
#undef OWNER

#define OWNER struct report
const struct record_field report_record[] = {
    ENUM(kind, REPORT_KIND_COUNT),
    RECORD_LIST(outcomes, outcome_count, outcome_record),
    FIELD(message),
    RECORD(audit, audit_findings_record),
    RECORD(reference_candidate, fingerprint_record),
    {0},
};
#undef OWNER
