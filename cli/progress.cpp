#include "cli/progress.h"

#include <fmt/core.h>

#include <cmath>

#include "cli/console.h"
#include "system/terminal.h"

namespace limn::cli {

Progress::Progress(std::size_t total) : total_(total), on_terminal_(system::errors_go_to_terminal()) { show(); }

Progress::~Progress() {
  if (on_terminal_) keep_status();
}

void Progress::advance(bool took_work) {
  ++done_;
  worked_ += took_work ? 1 : 0;
  show();
}

void Progress::show() {
  const int percent = total_ == 0 ? 100 : static_cast<int>(100 * done_ / total_);
  if (!on_terminal_) {
    if (percent != percent_shown_) print_note(fmt::format("Progress: {}%", percent));
    percent_shown_ = percent;
    return;
  }
  constexpr int bar_width = 24;
  std::string line = fmt::format("[{:<{}}] {:3}%  {}/{}", std::string(percent * bar_width / 100, '='), bar_width,
                                 percent, done_, total_);
  if (worked_ > 0) {
    const double rate =
        static_cast<double>(worked_) / std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
    const long left = std::lround(static_cast<double>(total_ - done_) / rate);
    line += fmt::format("  {:.1f} frames/s  {}:{:02} left", rate, left / 60, left % 60);
  }
  show_status(line);
}

}  // namespace limn::cli
