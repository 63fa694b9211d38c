// Decimal numbers, read in another unit without a second rounding: 8.23 ms is 8230000 ns exactly.
#pragma once

// The double nearest to the JSON number that starts `text`, times 10^`shift`.
double decimal_read(const char *text, int shift);
