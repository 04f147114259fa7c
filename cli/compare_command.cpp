#include "cli/compare_command.h"

#include <algorithm>
#include <cstdlib>

#include "cli/console.h"
#include "cli/report_page.h"
#include "core/compare/json_report.h"
#include "core/compare/run.h"
#include "core/compare/verdict.h"
#include "core/run/frame_list.h"
#include "system/terminal.h"

namespace limn::cli {
namespace {

using compare::Result;
using compare::Status;

std::string line_for(const Result& result) {
  if (result.status == Status::failed) return fmt::format("FAILED {}: {}", result.pair.name, result.reason);
  const std::string figures = result.figures ? ": " + compare::describe(*result.figures) : "";
  return result.status == Status::updated ? fmt::format("updated {}{}", result.pair.reference, figures)
                                          : fmt::format("passed {}{}", result.pair.name, figures);
}

class Summary {
 public:
  void add(const Result& result) {
    ++total_;
    ++counts_[static_cast<int>(result.status)];
    worst_ = std::max(worst_, result.status);
    if (result.status >= Status::failed && result.pair.frame) bad_frames_.push_back(*result.pair.frame);
  }

  int total() const { return total_; }
  ExitStatus status() const {
    return worst_ == Status::error ? file_failed : worst_ == Status::failed ? different : done;
  }

  std::string line() const {
    constexpr std::array words{"passed", "updated", "failed", "could not be compared"};
    std::string text = fmt::format("{} of {} passed", counts_[0], total_);
    for (std::size_t i = 1; i < counts_.size(); ++i) {
      if (counts_[i] > 0) text += fmt::format(", {} {}", counts_[i], words[i]);
    }
    return bad_frames_.empty() ? text : fmt::format("{}: --frames {}", text, format_frames(bad_frames_));
  }

 private:
  int total_ = 0;
  std::array<int, 4> counts_{};
  Status worst_ = Status::passed;
  std::vector<int> bad_frames_;
};

/// The user's own words, but for those that only say what to write.
std::vector<std::string> judging_arguments(const Invocation& invocation, const Params& params) {
  std::vector<std::string> words = invocation.arguments;
  for (const Setting& setting : invocation.settings) {
    const Param* param = find_param(params, setting.key);
    if (param == nullptr || param->group == "Output") continue;
    for (const std::string& value : setting.values) {
      const bool stands_alone = param->kind == Param::Kind::flag && value == "true";
      words.push_back(stands_alone ? "--" + setting.key : fmt::format("--{}={}", setting.key, value));
    }
  }
  return words;
}

class CompareCommand final : public Command {
 public:
  Description describe() const override {
    return {"compare",
            "Check images against their references.",
            {{"ACTUAL", "An image, a sequence such as 'shot.####.exr', or a folder."},
             {"REFERENCE", "What it should be: another of the same kind, or a folder that holds one of its name."}},
            "limn compare renders golden --tolerance 2/255 --html report.html"};
  }

  Params params() override {
    Params all = criteria_.params();
    const auto set_frames = [this](const std::string& given, const std::filesystem::path&) {
      frames_ = parse_frames(given);
    };
    add_group(
        all, "What to compare",
        {{"frames", "Frames such as 1001-1100x2,1200, which must all be there. Default: all that either side has.",
          Param::Kind::value, "LIST", set_frames}});
    add_group(all, "Output", outputs_.params());
    add_group(all, "Output", {flag("json", json_, "Print one line of JSON for each pair.")});
    return all;
  }

  ExitStatus run(const Invocation& invocation) override {
    const compare::Inputs inputs{invocation.arguments[0], invocation.arguments[1],
                                 criteria_.ignore.value_or(Source{}).file, frames_};
    const char* command = std::getenv("LIMN_UPDATE_COMMAND");
    outputs_.acceptance = {judging_arguments(invocation, params()), command != nullptr ? command : "", outputs_.update};
    outputs_.html_page = report_page;
    compare::run_comparison(inputs, criteria_, outputs_, warnings(),
                            [this](const Result& result, std::size_t total) { report(result, total); });
    show_status("");
    if (!json_ && summary_.total() > 1) print_result(summary_.line() + "\n");
    return summary_.status();
  }

 private:
  void report(const Result& result, std::size_t total) {
    summary_.add(result);
    if (result.status == Status::error) print_error(result.reason);
    if (json_) {
      print_result(json_line(compare::as_json(result)));
    } else if (result.status != Status::error && (result.status != Status::passed || total == 1)) {
      print_result(one_line(line_for(result)) + "\n");
    }
    if (total > 1 && system::errors_go_to_terminal())
      show_status(fmt::format("compared {} of {}", summary_.total(), total));
  }

  compare::Criteria criteria_;
  compare::Outputs outputs_;
  std::vector<int> frames_;
  bool json_ = false;
  Summary summary_;
};

}  // namespace

std::unique_ptr<Command> make_compare_command() { return std::make_unique<CompareCommand>(); }

}  // namespace limn::cli
