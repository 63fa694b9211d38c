// What a farm's jobs may reach on the server.
#pragma once

#include "daemon/services/services.h"

// Completes the policy that sandbox_policy_read() began: hides the state folder and the secret
// variables, and grants what the launcher needs. Call it once that folder exists, and before any
// thread starts.
bool job_policy_complete(const struct server_options *options, struct error *err);
