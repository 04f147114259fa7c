#pragma once

#include <cstdint>
#include <optional>
#include <string>

/// What the machine, and the process's cgroups and limits, allow. `root` stands for / in tests.
namespace limn::system {

/// The tightest quota of the process's cgroup and those above it, version 1 or 2, in whole CPUs.
std::optional<int> cgroup_cpus(const std::string& root = "");
/// The same for memory, in bytes.
std::optional<std::int64_t> cgroup_memory(const std::string& root = "");

/// The limit on the address space, as `ulimit -v` sets.
std::optional<std::int64_t> address_limit();
/// The least of those limits and the machine's memory.
std::int64_t usable_memory();
/// The most that the process has held in memory so far.
std::int64_t peak_memory();

}  // namespace limn::system
