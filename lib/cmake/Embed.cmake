# Writes NAME.hpp into the current build folder, with the file's bytes as the array NAME.
function(sutra_embed name path)
  file(READ ${path} hex HEX)
  string(LENGTH "${hex}" digits)
  math(EXPR size "${digits} / 2")
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
  file(CONFIGURE OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/${name}.hpp CONTENT
       "#pragma once\n#include <array>\ninline constexpr std::array<unsigned char, ${size}> ${name}{${bytes}};\n")
endfunction()

# As a script, for a file that the build makes: cmake -DNAME=name -DFILE=path -DINTO=folder -P Embed.cmake
if(CMAKE_SCRIPT_MODE_FILE)
  set(CMAKE_CURRENT_BINARY_DIR ${INTO})
  sutra_embed(${NAME} ${FILE})
  file(TOUCH ${INTO}/${NAME}.hpp)
endif()
