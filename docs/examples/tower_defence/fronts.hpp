// The two ways to play. Each gives the exit status.
#pragma once

class World;

int play_in_window(World& world);
/// Takes one command a line from standard input.
int play_headless(World& world);
