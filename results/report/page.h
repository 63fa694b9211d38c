// The one HTML page, with its styles and scripts inside it. It is a report or the dashboard.
#pragma once

#include "base/text.h"

// `kernel_reports` is a JSON array of what kernel_report_write() gives. With null, the page asks
// its server.
void page_write(const char *kernel_reports, struct text *out);
