#include "system/machine.h"

#include <doctest/doctest.h>

#include "core/base/error.h"
#include "core/run/memory_budget.h"
#include "tests/support/shot.h"

namespace core_machine {

using namespace limn;
using namespace limn::system;
using namespace limn::test;

TEST_CASE("the tightest quota of nested cgroups counts") {
  const Workspace root;
  CHECK(!cgroup_cpus(root / ""));
  root.write("proc/self/cgroup", "0::/farm/job:7/step\n");
  root.write("sys/fs/cgroup/farm/job:7/step/cpu.max", "max 100000\n");
  root.write("sys/fs/cgroup/farm/job:7/step/memory.max", "max\n");
  CHECK((!cgroup_cpus(root / "") && !cgroup_memory(root / "")));
  root.write("sys/fs/cgroup/farm/job:7/cpu.max", "250000 100000\n");
  root.write("sys/fs/cgroup/farm/cpu.max", "1600000 100000\n");
  root.write("sys/fs/cgroup/farm/memory.max", "8589934592\n");
  CHECK(cgroup_cpus(root / "") == 3);
  CHECK(cgroup_memory(root / "") == std::int64_t{8} << 30);
}

TEST_CASE("version 1 quotas count, also where a container shows only its own cgroup") {
  const Workspace root;
  root.write("proc/self/cgroup", "5:cpuset:/docker/abc\n4:cpu,cpuacct:/docker/abc\n3:memory:/docker/abc\n0::/\n");
  root.write("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
  root.write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
  CHECK(!cgroup_cpus(root / ""));
  root.write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "400000\n");
  root.write("sys/fs/cgroup/memory/memory.limit_in_bytes", "1048576\n");
  CHECK(cgroup_cpus(root / "") == 4);
  CHECK(cgroup_memory(root / "") == 1 << 20);
}

TEST_CASE("sizes of memory need a unit") {
  CHECK(parse_memory("300M") == 300 << 20);
  CHECK(parse_memory(" 1.5 GiB") == std::int64_t{3} << 29);
  CHECK(parse_memory("8gb") == std::int64_t{8} << 30);
  for (const char* text : {"300", "", "M", "-1G", "0K", "3Q", "1e99G", "99999999999T"})
    CHECK_THROWS_AS(parse_memory(text), Error);
}

TEST_CASE("the frames in flight follow what one is seen to take") {
  MemoryBudget budget(1000, 100, 8);
  CHECK(budget.frames() == 1);
  budget.measure(300);
  CHECK(budget.frames() == 4);
  budget.measure(950);
  CHECK(budget.frames() == 4);
  budget.measure(1500);  // Heavier frames have come.
  CHECK(budget.frames() == 2);
  budget.measure(1500);  // The peak stays where it was.
  CHECK(budget.frames() == 2);

  MemoryBudget tiny(10, 100, 8), ample(1000000, 100, 8);
  tiny.measure(300);
  ample.measure(300);
  CHECK((tiny.frames() == 1 && ample.frames() == 8));
}

TEST_CASE("a plain first frame does not let in more busy frames than fit") {
  MemoryBudget alone(1000, 100, 8), with_neighbours(1000, 100, 8, 2);
  for (MemoryBudget* budget : {&alone, &with_neighbours}) budget->measure(110, 200);
  CHECK(alone.frames() == 4);
  CHECK(with_neighbours.frames() == 2);
  alone.measure(120, 400);  // A larger frame.
  CHECK(alone.frames() == 2);
}

TEST_CASE("a shot is whole under any --memory") {
  const Workspace work;
  save_shot(work, {1, 2, 3, 4, 5});
  work.ok(blur_shot + Words{"--memory", "1K"});
  CHECK(work.list("out").size() == 5);
  work.fails(blur_shot + Words{"--memory", "300"}, 2, {"--memory", "300M"});
}

#ifndef LIMN_SANITIZE  // Which reserves terabytes of address space.
TEST_CASE("threads that cannot start are done without") {
  const Workspace work;
  save_shot(work, {1, 2, 3, 4}, 300);
  for (const std::string limits : {"ulimit -v 1000000", "ulimit -v 1000000; ulimit -s 200000"}) {
    const Outcome outcome = work.shell(limits + "; limn blur 'in/a.####.exr' -o 'out/b.####.exr' --threads 1024");
    CHECK_MESSAGE(outcome.status == 0, outcome.err);
  }
}
#endif

}  // namespace core_machine
