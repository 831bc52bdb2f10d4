// The small changes that a designer makes to a file between two reloads.
#pragma once

#include "../unit/random_rules.hpp"

/// Changes constants, inserts, removes, moves or names nodes, or adds or removes a state. Now and then the result
/// does not compile, which a reload must survive too.
json edited(json rules, RandomRules& random);
