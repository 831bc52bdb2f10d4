// A game and this library must lay nlohmann::json out alike. Its version and its diagnostics options decide that.
#pragma once

#include <nlohmann/json_fwd.hpp>

#define SUTRA_DETAIL_QUOTE(word) #word
#define SUTRA_DETAIL_TEXT(macro) SUTRA_DETAIL_QUOTE(macro)

#if defined(JSON_DIAGNOSTICS) && JSON_DIAGNOSTICS
#define SUTRA_DETAIL_PARENTS "_with_JSON_DIAGNOSTICS"
#else
#define SUTRA_DETAIL_PARENTS ""
#endif
#if defined(JSON_DIAGNOSTIC_POSITIONS) && JSON_DIAGNOSTIC_POSITIONS
#define SUTRA_DETAIL_POSITIONS "_with_JSON_DIAGNOSTIC_POSITIONS"
#else
#define SUTRA_DETAIL_POSITIONS ""
#endif

// It goes on each function that JSON values pass through, and puts the layout in that function's symbol, so that a
// mismatch fails to link. MSVC's symbols already have the return type, and with it nlohmann's own ABI namespace.
#ifdef __GNUC__
#define SUTRA_JSON_LAYOUT                                                                      \
  [[gnu::abi_tag("json_" SUTRA_DETAIL_TEXT(NLOHMANN_JSON_VERSION_MAJOR) "_" SUTRA_DETAIL_TEXT( \
      NLOHMANN_JSON_VERSION_MINOR) "_" SUTRA_DETAIL_TEXT(NLOHMANN_JSON_VERSION_PATCH)          \
                     SUTRA_DETAIL_PARENTS SUTRA_DETAIL_POSITIONS)]]
#else
#define SUTRA_JSON_LAYOUT
#endif

namespace sutra::detail {

/// For an option that is defined between two includes, where no symbol shows it.
template <class Json>
constexpr bool has_declared_layout() {
  if constexpr (requires { sizeof(Json); })
    return sizeof(Json) <= 2 * sizeof(double) || sizeof(SUTRA_DETAIL_PARENTS SUTRA_DETAIL_POSITIONS) > 1;
  else
    return true;
}

}  // namespace sutra::detail
