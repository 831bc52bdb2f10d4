// Stands in for the editor in a build that has no Node.
#include "commands/commands.hpp"
#include "console/terminal.hpp"

namespace cli {

int edit(const EditOptions& /*options*/) {
  fail({.message = "this sutra-cli was built without the editor",
        .fix = "run ./dev edit in Sutra's folder, install one of its packages, or build with -DSUTRA_BUILD_EDITOR=ON, "
               "which needs npm"});
}

}  // namespace cli
