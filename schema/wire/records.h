// The tables of the structs that travel inside requests and replies.
#pragma once

#include "schema/wire/record.h"

extern const struct record_field device_record[];
extern const struct record_field launch_record[];
extern const struct record_field workload_record[];
extern const struct record_field order_record[];
extern const struct record_field outcome_record[];
extern const struct record_field audit_findings_record[];
extern const struct record_field report_record[];
extern const struct record_field job_request_record[];
extern const struct record_field job_status_record[];
