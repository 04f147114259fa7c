#include "system/machine.h"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

namespace limn::system {
namespace {

using Limit = std::optional<std::int64_t>;

/// The file's number at that place, from 0, if it is above 0. No limit is written as "max" or -1.
Limit number_in(const std::string& file, int place = 0) {
  std::ifstream words(file);
  std::int64_t number = 0;
  for (int i = 0; i <= place; ++i) words >> number;
  return words && number > 0 ? Limit(number) : std::nullopt;
}

/// The least that read(folder, is version 2) gives for the controller's cgroup and those above it. In a container only
/// the top ones are there, and the top is the container's own.
Limit tightest(const std::string& root, const std::string& controller, auto read) {
  Limit least;
  std::ifstream lines(root + "/proc/self/cgroup");
  for (std::string id, controllers, path;
       std::getline(lines, id, ':') && std::getline(lines, controllers, ':') && std::getline(lines, path);) {
    const bool unified = controllers.empty();
    if (!unified && ("," + controllers + ",").find("," + controller + ",") == std::string::npos) continue;
    const std::string mount = root + "/sys/fs/cgroup" + (unified ? "" : "/" + controller);
    for (std::size_t end = path.size(); end != std::string::npos;
         end = end > 0 ? path.rfind('/', end - 1) : std::string::npos) {
      if (const Limit limit = read(mount + path.substr(0, end), unified))
        least = std::min(least.value_or(*limit), *limit);
    }
  }
  return least;
}

}  // namespace

std::optional<int> cgroup_cpus(const std::string& root) {
  const Limit cpus = tightest(root, "cpu", [](const std::string& folder, bool unified) {
    const Limit quota = number_in(folder + (unified ? "/cpu.max" : "/cpu.cfs_quota_us"));
    if (!quota) return Limit();
    const Limit period = unified ? number_in(folder + "/cpu.max", 1) : number_in(folder + "/cpu.cfs_period_us");
    return period ? Limit((*quota + *period - 1) / *period) : Limit();
  });
  return cpus ? std::optional(static_cast<int>(std::min<std::int64_t>(*cpus, INT32_MAX))) : std::nullopt;
}

Limit cgroup_memory(const std::string& root) {
  return tightest(root, "memory", [](const std::string& folder, bool unified) {
    return number_in(folder + (unified ? "/memory.max" : "/memory.limit_in_bytes"));
  });
}

Limit address_limit() {
  rlimit limit{};
  return getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur < INT64_MAX ? Limit(limit.rlim_cur) : std::nullopt;
}

std::int64_t usable_memory() {
  const std::int64_t installed = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  return std::min({installed, cgroup_memory().value_or(installed), address_limit().value_or(installed)});
}

/// getrusage would include the peak of the program that started this one.
std::int64_t peak_memory() {
  std::ifstream status("/proc/self/status");
  std::string word;
  while (status >> word && word != "VmHWM:") {
  }
  std::int64_t kilobytes = 0;
  status >> kilobytes;
  return kilobytes << 10;
}

}  // namespace limn::system
