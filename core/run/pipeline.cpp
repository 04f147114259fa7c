#include "core/run/pipeline.h"

#include <oneapi/tbb/parallel_pipeline.h>

#include <atomic>
#include <chrono>

#include "core/base/text.h"
#include "core/base/threads.h"
#include "core/io/output_file.h"
#include "core/run/elements.h"
#include "core/run/memory_budget.h"
#include "core/run/memory_check.h"
#include "core/run/name_check.h"
#include "core/run/output_check.h"
#include "core/run/shot_window.h"
#include "system/machine.h"

namespace limn {
namespace {

namespace fs = std::filesystem;
using Status = FrameReport::Status;

constexpr int most_frames_in_flight = 8;

Job checked(Job job, Warnings& warnings) {
  job.passes.check();
  const Look::Steps& steps = job.look.steps();
  if (job.matte && (job.output.keep_passes || job.elements))
    throw usage_error("{} does not apply to a matte", job.elements ? "--elements" : "--keep-passes");
  if (job.elements) element_names(steps);
  for (const std::string& warning : job.look.warnings()) warnings.warn(warning);
  return job;
}

void check_svg(const Job& job) {
  if (job.matte) throw usage_error("SVG holds only ink's lines, and a matte is made of pixels; write PNG or EXR");
  if (job.elements || job.output.keep_passes || job.output.type || !job.output.compression.empty())
    throw usage_error("SVG has no pixels for --elements, --keep-passes, --type or --compression to apply to");
  for (const Step& step : job.look.steps()) step.check_svg();
}

/// None for SVG.
std::optional<OutputPlan> plan_for(const fs::path& output, const Job& job, Warnings& warnings) {
  const std::string stated = lower_case(job.output.format_name), extension = lower_case(output.extension().string());
  if (stated == "svg" || extension == ".svg") {
    if (stated == "svg" ? !extension.empty() && io::find_format(extension.substr(1)) != nullptr : !stated.empty())
      throw usage_error("--format {} contradicts the name {}", stated, output.string());
    check_svg(job);
    return std::nullopt;
  }
  OutputPlan plan(output, job.output, job.color, warnings);
  check_layers(job, *plan.format, warnings);
  return plan;
}

}  // namespace

struct Pipeline::Flight {
  FrameReport report;
  std::optional<ShotWindow> window;
  std::string bytes;
  std::int64_t pixels = 0;

  /// Times the work, unless the frame is already settled. Any failure is this frame's alone.
  void attempt(double& seconds, auto work) {
    if (report.status != Status::written) return;
    const auto start = std::chrono::steady_clock::now();
    try {
      work();
    } catch (const std::exception& error) {
      const bool names_its_file = dynamic_cast<const Error*>(&error) != nullptr;
      report.status = Status::failed;
      report.error = (names_its_file ? "" : io::display_name(report.input) + ": ") + explain(error);
    }
    seconds += std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }
};

Pipeline::Pipeline(Job job, const fs::path& input, const fs::path& output, ShotOptions options, Warnings& warnings)
    : job_(checked(std::move(job), warnings)),
      options_(std::move(options)),
      warnings_(warnings),
      plan_(plan_for(output, job_, warnings)),
      shot_(input, job_.sources(), options_.frames, warnings, job_.look.moves(),
            options_.missing.value_or(MissingFrames::skip)),
      output_(output) {
  if (job_.look.moves() && !is_sequence())
    still_frame_ = job_.look.is_keyed() ? frame_for_keys(shot_, input, warnings) : shot_.number_in_name().value_or(1);
  job_.look.check_at(is_sequence() ? shot_.frames() : std::vector{still_frame_});
  check_output_names();
  for (std::size_t i = 0; i < shot_.frames().size(); ++i) {
    if (options_.chunk.holds(i, shot_.frames().size())) frames_.push_back(shot_.frames()[i]);
  }
  check_neighbours_fit(job_, shot_, options_.memory, warnings);
  check_names(job_, shot_, warnings);
  check_nothing_lost();
}

/// A renderer's empty placeholder is not a frame.
bool Pipeline::is_skipped(const fs::path& output) const {
  std::error_code absent;
  return options_.skip_existing && fs::is_regular_file(output, absent) && fs::file_size(output, absent) > 0;
}

void Pipeline::check_nothing_lost() const {
  const OverwriteGuard guard(shot_.all_files(), "choose another output, or give --overwrite-input");
  const bool guarded = !job_.output.overwrite_input;
  for (const int frame : shot_.frames()) {  // Those of other chunks too, so that all are refused alike.
    const fs::path output = output_of(frame);
    if (guarded) guard.check_not_input(output);
    if (options_.skip_existing && guard.is_input(output)) {
      throw usage_error(
          "--skip-existing cannot tell whether {} is finished, as it is an input too; drop it, and name the "
          "frames still to do with --frames",
          output.string());
    }
  }
  std::vector<std::string> steps;
  for (const Step& step : job_.look.steps()) steps.push_back(step.name());
  std::vector<fs::path> outputs;
  for (const int frame : frames_) {
    fs::path output = output_of(frame);
    if (is_skipped(output)) continue;
    if (guarded) guard.check_no_pass_lost(output, job_.output.keep_passes ? shot_.input(frame) : fs::path(), steps);
    outputs.push_back(std::move(output));
  }
  check_writable(outputs);
}

void Pipeline::check_output_names() const {
  const std::string name = output_.text();
  const bool streams = name == "-" && plan_ && (plan_->format->name == "png" || plan_->format->name == "jpeg");
  if (shot_.is_sequence() && !output_.is_sequence() && options_.frames.size() != 1 && !streams) {
    if (name == "-")
      throw usage_error("a sequence on standard output needs --format png or jpeg, whose frames can be told apart");
    throw usage_error("every frame would be written to {}; put #### in the output's name", name);
  }
  if (!shot_.is_sequence() && output_.is_sequence()) {
    throw usage_error("{} has a frame mark, but the input is one file; write its frame number as #### too", name);
  }
}

std::shared_ptr<Pipeline::Flight> Pipeline::start(int frame, ShotWindow& window) const {
  auto flight = std::make_shared<Flight>();
  flight->report = {is_sequence() ? std::optional(frame) : std::nullopt, shot_.input(shot_.shown_at(frame)),
                    output_of(frame)};
  if (is_skipped(flight->report.output)) flight->report.status = Status::skipped;
  if (shot_.shown_at(frame) != frame) {  // The frame that is held has been drawn on, so it is read anew.
    flight->window.emplace(job_, plan_ ? &*plan_ : nullptr, shot_, warnings_).move_to(shot_.shown_at(frame));
    return flight;
  }
  window.move_to(is_sequence() ? frame : still_frame_);
  flight->window.emplace(window);
  return flight;
}

void Pipeline::read(Flight& flight) const {
  FrameTask& task = flight.window->current();
  task.open();
  if (options_.dry_run) {
    flight.report.status = Status::planned;
  } else {
    flight.pixels = task.read().area();
  }
}

void Pipeline::fly(std::size_t& next, ShotWindow& window, int width, const std::function<bool(Flight&)>& land) const {
  using Token = std::shared_ptr<Flight>;
  std::atomic<bool> open = true;
  const auto starting = [&](tbb::flow_control& flow) {
    if (next < frames_.size() && open) return start(frames_[next++], window);
    flow.stop();
    return Token();
  };
  const auto working = [&](Token flight) {
    flight->attempt(flight->report.read_seconds, [&] { read(*flight); });
    flight->attempt(flight->report.effect_seconds, [&] { flight->window->current().draw(*flight->window); });
    flight->attempt(flight->report.write_seconds, [&] { flight->bytes = flight->window->current().encode(); });
    flight->window.reset();
    return flight;
  };
  const auto landing = [&](const Token& flight) {
    if (!land(*flight)) open = false;
  };
  using tbb::filter_mode;
  tbb::parallel_pipeline(width, tbb::make_filter<void, Token>(filter_mode::serial_in_order, starting) &
                                    tbb::make_filter<Token, Token>(filter_mode::parallel, working) &
                                    tbb::make_filter<Token, void>(filter_mode::serial_in_order, landing));
}

void Pipeline::run(const std::function<void(const FrameReport&)>& report) const {
  MemoryBudget budget(options_.memory, system::peak_memory(), std::min(thread_count() + 1, most_frames_in_flight),
                      job_.look.neighbours());
  ShotWindow window(job_, plan_ ? &*plan_ : nullptr, shot_, warnings_);
  const auto replacing = job_.output.overwrite_input ? io::Replacing::input : io::Replacing::output;
  bool stopped = false;
  for (std::size_t next = 0; next < frames_.size() && !stopped;) {
    const int width = budget.frames();
    fly(next, window, width, [&](Flight& flight) {
      if (stopped) return false;
      const bool is_ready = flight.report.status == Status::written;
      flight.attempt(flight.report.write_seconds,
                     [&] { io::write_file(flight.report.output, flight.bytes, replacing); });
      const bool broke_the_stream = is_ready && flight.report.output == "-";
      stopped = flight.report.status == Status::failed && (options_.fail_fast || broke_the_stream);
      report(flight.report);
      if (is_ready && budget.frames() == width)
        budget.measure(system::peak_memory(), busy_frame_bytes(flight.pixels, job_.look.has_lines()));
      return !stopped && budget.frames() == width;
    });
  }
}

}  // namespace limn
