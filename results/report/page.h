// The one HTML page, with its styles and scripts inside it. It is a report or the dashboard.
#pragma once

#include "base/text.h"

// `dossiers` is a JSON array of what dossier_write() gives. With null, the page asks its server.
void page_write(const char *dossiers, struct text *out);
