// The body of every opcode.
#pragma once

#include "runtime/instructions/bodies/any_values.hpp"
#include "runtime/instructions/bodies/arithmetic.hpp"
#include "runtime/instructions/bodies/blocks.hpp"
#include "runtime/instructions/bodies/control.hpp"
#include "runtime/instructions/bodies/events.hpp"
#include "runtime/instructions/bodies/field_tests.hpp"
#include "runtime/instructions/bodies/loads.hpp"
#include "runtime/instructions/bodies/loops.hpp"
#include "runtime/instructions/bodies/nodes.hpp"
#include "runtime/instructions/bodies/variables.hpp"
#include "runtime/instructions/bodies/writes.hpp"
