// The generators share a header with the unit tests, so they need doctest, though without its main.
#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>
