#include "results/report/page.h"

static const char html[] = {
#include "results/report/page/page.html.inc"
};
static const char style[] = {
#include "results/report/page/page.css.inc"
};
static const char chart_js[] = {
#include "results/report/page/chart.js.inc"
};
static const char common_js[] = {
#include "results/report/page/common.js.inc"
};
static const char dashboard_js[] = {
#include "results/report/page/dashboard.js.inc"
};
static const char report_js[] = {
#include "results/report/page/report.js.inc"
};

// Copies the template up to `marker`, and returns what follows that.
static const char *copy_until(const char *template, const char *marker, struct text *out)
{
    const char *found = strstr(template, marker);
    text_add_bytes(out, template, found - template);
    return found + strlen(marker);
}

// With no "<" in it, nothing that users wrote can end the element that holds it.
static void add_data(const char *json, struct text *out)
{
    while (*json) {
        size_t length = strcspn(json, "<");
        text_add_bytes(out, json, length);
        text_add(out, json[length] ? "\\u003c" : "");
        json += length + (json[length] != '\0');
    }
}

void page_write(const char *kernel_reports, struct text *out)
{
    const char *rest = copy_until(html, "/* style */", out);
    text_add(out, style);
    rest = copy_until(rest, "/* data */", out);
    add_data(kernel_reports ? kernel_reports : "null", out);
    rest = copy_until(rest, "/* library */", out);
    text_add(out, chart_js);
    rest = copy_until(rest, "/* scripts */", out);
    text_add(out, common_js);
    text_add(out, kernel_reports ? report_js : dashboard_js);
    text_add(out, rest);
}
