# compare.sh builds the transcript by itself. This target is for the lint, and for a run under the sanitizers.
add_executable(sutra-transcript EXCLUDE_FROM_ALL transcript.cpp random_edits.cpp doctest_runtime.cpp ../unit/random_rules.cpp
               ../unit/random_expressions.cpp ../unit/fighter.cpp ../unit/computed_rules.cpp ../unit/computed_blocks.cpp
               phrases.cpp village.cpp village_bindings.cpp village_expressions.cpp village_player.cpp village_rules.cpp)
target_include_directories(sutra-transcript PRIVATE ../support)
target_link_libraries(sutra-transcript PRIVATE sutra::sutra doctest::doctest)
sutra_configure(sutra-transcript)
