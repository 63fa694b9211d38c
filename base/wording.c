// The ways that we word things for people: near matches, durations, numbers and dates.
#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <time.h>

#include "base/text.h"

enum {
    LONGEST_WORD = 64
};

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

static bool same_letter(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

// Insertions, deletions, replacements and swaps of neighbours; letter case is free.
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
    size_t cost[LONGEST_WORD + 1][LONGEST_WORD + 1] = {{0}};
    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            cost[i][j] = smaller(smaller(cost[i - 1][j], cost[i][j - 1]) + 1,
                                 cost[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                same_letter(a[i - 2], b[j - 1])) {
                cost[i][j] = smaller(cost[i][j], cost[i - 2][j - 2] + 1);
            }
        }
    }
    return cost[a_length][b_length];
}

void suggestion_offer(struct suggestion *suggestion, const char *known)
{
    size_t typed_length = strlen(suggestion->typed);
    size_t known_length = strlen(known);
    if (typed_length > LONGEST_WORD || known_length > LONGEST_WORD) {
        return;
    }
    size_t distance = edit_distance(suggestion->typed, typed_length, known, known_length);
    bool near = distance <= 1 + typed_length / 4 && distance < known_length;
    if (near && (!suggestion->best || distance < suggestion->distance)) {
        suggestion->best = known;
        suggestion->distance = distance;
    }
}

struct short_text suggestion_text(const struct suggestion *suggestion)
{
    struct short_text out = {""};
    if (suggestion->best) {
        snprintf(out.text, sizeof out.text, "; did you mean '%s'?", suggestion->best);
    }
    return out;
}

struct short_text duration_text(double nanoseconds)
{
    static const char *const units[] = {"ns", "µs", "ms", "s"};
    size_t unit = 0;
    double amount = nanoseconds;
    for (; fabs(amount) >= 999.5 && unit + 1 < COUNT_OF(units); unit++) {
        amount /= 1000;
    }
    int decimals = fabs(amount) < 9.995 ? 2 : fabs(amount) < 99.95;
    struct short_text out;
    snprintf(out.text, sizeof out.text, "%.*f %s", decimals, amount, units[unit]);
    return out;
}

struct short_text number_text(double number)
{
    struct short_text out;
    for (int digits = 15; digits <= 17; digits++) {
        snprintf(out.text, sizeof out.text, "%.*g", digits, number);
        if (strtod(out.text, NULL) == number) {
            break;
        }
    }
    return out;
}

struct short_text date_text(double seconds)
{
    struct short_text out = {""};
    struct tm date;
    if (gmtime_r(&(time_t){(time_t)seconds}, &date)) {
        strftime(out.text, sizeof out.text, "%Y-%m-%dT%H:%M:%SZ", &date);
    }
    return out;
}
