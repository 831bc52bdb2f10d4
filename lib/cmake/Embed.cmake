# Writes NAME.hpp into the current build folder, with the file's bytes as the array NAME.
function(sutra_embed name path)
  file(READ ${path} hex HEX)
  string(LENGTH "${hex}" digits)
  math(EXPR size "${digits} / 2")
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
  file(CONFIGURE OUTPUT ${name}.hpp CONTENT
       "#pragma once\n#include <array>\ninline constexpr std::array<unsigned char, ${size}> ${name}{${bytes}};\n")
endfunction()
