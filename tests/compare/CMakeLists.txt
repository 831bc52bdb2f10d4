add_library(sutra-players OBJECT EXCLUDE_FROM_ALL fighter_player.cpp random_edits.cpp phrases.cpp village.cpp village_bindings.cpp
            village_expressions.cpp village_player.cpp village_rules.cpp)
target_link_libraries(sutra-players PUBLIC sutra-random-rules)
target_precompile_headers(sutra-players PRIVATE ../support/support.hpp)
sutra_test_target(sutra-players)

# compare.sh builds the transcript by itself. This target is for the lint, and for a run under the sanitizers.
add_executable(sutra-transcript EXCLUDE_FROM_ALL transcript.cpp doctest_runtime.cpp)
target_link_libraries(sutra-transcript PRIVATE sutra-players sutra-random-rules)
sutra_configure(sutra-transcript)
