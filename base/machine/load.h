// How much other programs slow this one.
#pragma once

// Keeps each core that we may use busy for a moment, and returns the time that took over the time
// that we had the cores: about 1 on an idle machine, and 3 if two other threads want each core.
double load_measure(void);
