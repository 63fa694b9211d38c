// The names that reports use for base/json_writer.h.
#pragma once

#include "base/json_writer.h"

#define stream_open json_open
#define stream_close json_close
#define stream_count json_put_integer
#define stream_text json_put_text
#define stream_owned json_put_owned
#define stream_raw json_put_raw
#define stream_number json_put_number
#define stream_rounded json_put_rounded
#define stream_bool json_put_bool
#define stream_strings json_put_strings
