// The manual: README.md and docs/. A page is named by its path from the top of the checkout.
#pragma once

#include "tests/support/shell.h"

const struct strings *manual_pages(void);

// The text lasts until the test ends.
const char *manual_read(const char *page);

// Runs its commands in the test's folder, as tests/docs/page.awk describes. Fails the test, with
// the page's line, if one of them fails.
void manual_run(const char *page, bool full);
