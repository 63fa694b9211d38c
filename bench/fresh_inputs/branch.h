#pragma once

// Keeps the compiler from turning the branch that holds it into a conditional move.
#define STAY_A_BRANCH() __asm__ volatile("")
