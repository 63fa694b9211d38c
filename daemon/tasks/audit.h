// Builds what a contender's audit needs beyond its own artifact: the default's, and its launches
// on other sizes.
#pragma once

#include "daemon/tasks/task_run.h"

struct audit_build;

// On the loop. Takes over what the task has built already.
struct audit_build *audit_build_new(const struct task_run *task, bool wants_sanitized);
void audit_build_free(struct audit_build *audit, struct task_run *task);

// On a pool thread, once the artifact is built. A failure is of the surroundings.
bool audit_build_run(struct audit_build *audit, const struct artifact *artifact,
                     const struct build_place *place, struct error *err);

// On the loop, once the task's workload is ready: offers its files to workers.
void audit_build_finish(struct audit_build *audit, struct task_run *task);

// Lends the order its plan. If the audit is held on a reduced problem, it replaces the workload and
// the launch too, and returns that shape_text(). Else null.
const char *audit_build_fill_order(const struct audit_build *audit, struct order *order);

// As problem_launch(). Flags that ask for OpenMP without "threads" mean all cores, as they do in
// the user's program.
bool task_launch(const struct problem *problem, const uint32_t *config, struct launch *out,
                 struct error *err);

// A copy of the bytes that the task holds for this configuration. Empty if it has none.
struct text task_built_bytes(const struct task_run *task, const char *config);

// side_build.c, on a pool thread: builds for a problem that has other flags or another shape.
// `config` is JSON, or null for the reference. Empty if it does not build.
struct text side_build(const struct task_run *task, const struct problem *problem,
                       const char *config, const struct build_place *place);
