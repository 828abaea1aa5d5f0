// Numbers and lists as users type them. `what` names the option in the InputError for bad text.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace warpgauge {

// A whole number: 1000003, 131,072, 0x20000, 2^20, 2**20, 2^31+1, 1<<20, 1e6, 16Mi or 4k.
std::uint64_t parse_count(std::string_view text, std::string_view what, std::uint64_t least = 0,
                          std::uint64_t most = UINT64_MAX);

// The same, where 100K and 100KB are 102,400, as in CUDA's tables.
std::uint64_t parse_bytes(std::string_view text, std::string_view what);

// Throws for "1,024,2,048", where some commas part values and some do not.
void refuse_digit_groups(std::string_view text, std::string_view what);

// Comma-separated counts and doubling ranges such as 2^10..2^28, without repeats.
std::vector<std::uint64_t> parse_counts(std::string_view text, std::string_view what,
                                        std::uint64_t least, std::uint64_t most);

// A finite decimal number.
double parse_real(std::string_view text, std::string_view what, double least, double most);

// The same, or a time such as 30s, 2min or 5ms, in units of `unit_s` seconds.
double parse_duration(std::string_view text, std::string_view what, double unit_s, double least,
                      double most);

// Comma-separated words, trimmed, without repeats. An empty word is an error.
std::vector<std::string> parse_list(std::string_view text, std::string_view what);

// The place of the name among the known ones, in any letter case.
std::size_t parse_choice(const std::string& name, std::string_view what,
                         const std::vector<std::string>& known);

}  // namespace warpgauge
