#include "results/formats/timestamp.h"

#include <math.h>
#include <stdio.h>
#include <time.h>

static const double year_10000 = 253402300800;

double timestamp_read(const struct slice *timestamp)
{
    struct tm date = {0};
    const char *rest =
        slice_is(timestamp, SLICE_STRING) ? strptime(timestamp->text + 1, "%Y-%m-%d", &date) : NULL;
    rest = rest && (*rest == ' ' || *rest == 'T') ? strptime(rest + 1, "%H:%M:%S", &date) : NULL;
    if (!rest) {
        return 0;
    }
    char *zone = (char *)rest;
    double fraction = *rest == '.' ? strtod(rest, &zone) : 0;
    long offset = strptime(zone, "%z", &date) ? date.tm_gmtoff : 0;
    return (double)(timegm(&date) - offset) + fraction;
}

struct short_text timestamp_text(double seconds)
{
    struct short_text out = {""};
    if (seconds >= 0 && seconds < year_10000) {
        long long microseconds = llround(seconds * 1e6);
        time_t whole = microseconds / 1000000;
        struct tm date;
        size_t length = strftime(out.text, sizeof out.text, "%F %T", gmtime_r(&whole, &date));
        snprintf(out.text + length, sizeof out.text - length, ".%06lld+00:00",
                 microseconds % 1000000);
    }
    return out;
}
