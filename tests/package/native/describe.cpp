#include <sutra/sutra.hpp>

int main() { return sutra::write_file("vocabulary.json", sutra::Sutra<>().vocabulary()) ? 0 : 1; }
