// The limit that control groups, of version 1 or 2, put on this process's CPU time.
#pragma once

// In CPUs: the least that its group or an ancestor allows, or INFINITY. Past it, Linux stops every
// process of the group until the period ends.
double cgroup_cpu_quota(void);
