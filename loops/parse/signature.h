// A function's parameters and result, in a spec's terms.
#pragma once

#include "loops/parse/unit.h"

// "float", "int32", "bool", "complex64", "floatx4". Null for any other type.
char *type_spec_name(CXType type);

// What a pointer, a reference or an array of any rank comes down to. Other types stay.
CXType type_item(CXType type);

// A list with each function of that name, as toolchain/signature.c reads it. It is empty if a
// template has the name too, since a call may then mean that.
NEVER_NULL char *signatures_json(const struct c_unit *unit, const char *name);
