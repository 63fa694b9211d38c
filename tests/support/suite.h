// What a test program is made of. Each test runs in a process and an empty folder of its own.
#pragma once

#include <check.h>
#include <string.h>

#include "base/error.h"

// Each test file defines this, and adds its tests with tcase_add_test().
void add_tests(TCase *tests);

// For add_tests(): a group of tests that needs what a machine may lack. CTest runs it by itself, as
// FOLDER/PROGRAM/NAME, and reports a skip unless it `can_run`. `name` must be a literal, which the
// build looks for.
TCase *optional_tests(const char *name, bool can_run, const char *need);

#define assert_ok(call, err) ck_assert_msg(call, "%s: %s", #call, (err).message)

#define assert_contains(text, part) check_contains(text, part, true, __FILE__, __LINE__)
#define assert_lacks(text, part) check_contains(text, part, false, __FILE__, __LINE__)
void check_contains(const char *text, const char *part, bool wanted, const char *file, int line);

// Makes the file's folders too.
void write_file(const char *path, const char *contents);

// As write_file(), with each ' turned into ", so that JSON is readable in C.
void write_json(const char *path, const char *contents);

// The text lasts until the test ends.
const char *read_file(const char *path);

// Of a file in the test's folder. It lasts until the test ends.
const char *absolute_path(const char *name);

// What a farm's programs need on this kernel, or "". Those on the PATH get it by themselves.
const char *kernel_flag(void);

// Frees `memory` when the test ends.
void *until_test_ends(void *memory);
