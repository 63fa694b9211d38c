// The tables of the structs that travel inside requests and replies.
#pragma once

#include "schema/wire/record.h"

extern const struct record device_record;
extern const struct record launch_record;
extern const struct record order_record;
extern const struct record outcome_record;
extern const struct record audit_findings_record;
extern const struct record report_record;
extern const struct record job_request_record;
extern const struct record job_status_record;
