// Made-up machines: files under the test's folder, which tune then reads in place of /sys and
// /proc.
#pragma once

// `path` is absolute, as on a real machine.
void machine_write(const char *path, const char *contents);

// Gives CPUs 0, 1 and so on an attribute, from `values` with spaces between, and puts them online.
void machine_write_cpus(const char *attribute, const char *values);
