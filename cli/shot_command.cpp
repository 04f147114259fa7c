#include "cli/shot_command.h"

#include "cli/console.h"
#include "cli/progress.h"
#include "core/base/json.h"
#include "core/base/path_param.h"
#include "system/terminal.h"

namespace limn::cli {
namespace {

const char* status_name(FrameReport::Status status) {
  constexpr const char* names[] = {"written", "skipped", "failed", "planned"};
  return names[static_cast<int>(status)];
}

}  // namespace

Argument ShotCommand::input_argument() {
  return {"INPUT", "A render, a sequence such as 'shot.####.exr', or - for standard input."};
}

Params ShotCommand::params() {
  Param output = file_path("output", "OUTPUT", output_,
                           "The file or sequence to write, or - for standard output. Its extension picks the format.");
  output.short_name = "o";
  Params all{common(output)};
  add_group(all, "", own_params());
  add_group(all, "", flags_.params());
  if (!wedge_key().empty()) add_group(all, "Wedges", wedges_.params(wedge_key()));
  add_group(all, "Sequences", shot_.params());
  add_group(all, "Running", {flag("json", json_, "Print one line of JSON for each frame.")});
  return all;
}

void ShotCommand::print_report(const FrameReport& report) const {
  const bool failed = report.status == FrameReport::Status::failed;
  if (failed) print_error(report.error);
  if (json_) {
    print_result(json_line(
        {{"frame", report.frame ? Json(*report.frame) : Json()},
         {"input", report.input.string()},
         {"output", report.output.string()},
         {"status", status_name(report.status)},
         {"error", failed ? Json(report.error) : Json()},
         {"seconds",
          {{"read", report.read_seconds}, {"effects", report.effect_seconds}, {"write", report.write_seconds}}}}));
  } else if (shot_.dry_run && report.status == FrameReport::Status::planned) {
    print_result(one_line(report.input.string() + " -> " + report.output.string()) + "\n");
  }
}

Job ShotCommand::make_job(const Invocation& invocation, const std::vector<std::string>& variant) {
  Job job;
  prepare(job, invocation, variant);
  const Settings flags = settings_for(job.params(), invocation.settings);
  if (!flags_.passes.view_layers.empty()) job.passes.view_layers.clear();
  apply_settings(job.params(), flags);
  return job;
}

ExitStatus ShotCommand::run_wedges(const Invocation& invocation) {
  for (const Setting& flag : invocation.settings) {
    for (const char* unfit : {"keep-passes", "elements", "overwrite-input", "chunk", "skip-existing"}) {
      if (flag.key == unfit) throw usage_error("{} does not apply to --wedge or --crop", flag.origin);
    }
    for (const Wedge& wedge : wedges_.wedges) {
      if (wedge.key == "passes." + flag.key || wedge.key == "output." + flag.key)
        throw usage_error("{} would override --wedge {}; drop it", flag.origin, wedge.key);
    }
  }
  const auto make_variant = [&](const std::vector<std::string>& variant) { return make_job(invocation, variant); };
  print_report(write_wedges(wedges_, make_variant, invocation.arguments.back(), output_, shot_, warnings()));
  return done;
}

ExitStatus ShotCommand::run(const Invocation& invocation) {
  if (output_.empty()) throw usage_error("-o OUTPUT is missing; for example: {}", describe().example);
  if (output_ == "-" && json_) throw usage_error("--json and -o - both want standard output; drop one");
  if (output_ == "-" && !shot_.dry_run && system::output_is_terminal())
    throw usage_error("-o - would write an image to the terminal; pipe it, or name a file");
  if (wedges_.given()) return run_wedges(invocation);
  const Pipeline pipeline(make_job(invocation, {}), invocation.arguments.back(), output_, shot_, warnings());

  std::optional<Progress> progress;
  if (pipeline.is_sequence() && !shot_.dry_run) progress.emplace(pipeline.frames().size());
  std::vector<int> failed;
  std::size_t reported = 0;
  pipeline.run([&](const FrameReport& report) {
    print_report(report);
    ++reported;
    if (report.status == FrameReport::Status::failed) failed.push_back(report.frame.value_or(0));
    if (progress) progress->advance(report.status != FrameReport::Status::skipped);
  });
  progress.reset();
  if (!failed.empty() && pipeline.is_sequence()) {
    const std::vector<int>& frames = pipeline.frames();
    const std::size_t untried = frames.size() - reported;
    std::vector<int> to_do = failed;
    to_do.insert(to_do.end(), frames.begin() + static_cast<std::ptrdiff_t>(reported), frames.end());
    print_error(fmt::format("{} of {} frames failed{}: --frames {}", failed.size(), frames.size(),
                            untried > 0 ? fmt::format(", and {} were not tried", untried) : "", format_frames(to_do)));
  }
  return failed.empty() ? done : file_failed;
}

}  // namespace limn::cli
