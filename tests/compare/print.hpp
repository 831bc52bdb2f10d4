// The lines of a transcript.
#pragma once

#include <cstdio>
#include <string>

inline void print(const std::string& line) { std::puts(line.c_str()); }
