#pragma once

#include "core/run/shot.h"
#include "core/tune/preview.h"
#include "core/tune/workbench.h"

namespace limn::tune {

struct SessionOptions {
  std::filesystem::path recipe, input;
  Settings flags{};           ///< For passes and colour.
  std::vector<int> frames{};  ///< Empty for all.
  std::int64_t memory = 0;    ///< 0 for the default.
};

struct Answer {
  Json body;  ///< Has "error" if the request failed.
  Pixels pixels{};
};

/// Answers the page, which sends its text each time.
///
/// | start   |                                         | The controls, and the files' names                        |
/// | edit    | text, edits: [{op, path, value}], keeps | The new text, its tree, and the keys that gave way        |
/// | sync    | from, text, base, choices, reopens      | The work, merged with the disk's: see Workbench           |
/// | save    | The same                                | The same, and writes the recipe if nothing is in conflict |
/// | disk    | frame                                   | The frames as they now are on disk                        |
/// | keys    | text, frame                             | Each effect's keyed values there, with or without a frame |
/// | picture | text, frame, muted, pass or whose, held | A report, and the pixels of the result, a pass or overlay |
/// | check   | text, frame, muted                      | The report alone, with nothing drawn                      |
/// | values  | text, frame, muted, x, y, whose         | What is at a pixel                                        |
/// | survey  | text, frame, muted                      | The passes, the names, and the effects that cannot run    |
///
/// `keeps` is the path of the key that the user has set; others that cannot stand beside it are taken out. `whose` is a
/// selection: {step}, {step, entry} or {step, select}. A result has a `serial`. If the request says that it has `held`
/// the last one, the pixels may be a patch to that.
class Session {
 public:
  /// Throws an Error if the recipe is there but is no text.
  explicit Session(SessionOptions options);

  /// For one thread, except that any thread may ask for what is_quick().
  Answer answer(const std::string& verb, const std::string& request);
  static bool is_quick(const std::string& verb) { return verb == "edit" || verb == "start" || verb == "sync"; }
  /// Why there is no picture yet; empty if there is a frame.
  const std::string& absence() const { return absence_; }

 private:
  Answer dispatch(const std::string& verb, const Json& request);
  View view_of(const Json& request) const;
  Json start() const;
  Json edit(const Json& request) const;
  Json sync(const Json& request, bool saves);
  void find_frames();
  Json disk(int frame);
  Answer picture(const Json& request);
  void number_and_shorten(Answer& answer, const Json& held);

  SessionOptions options_;
  Workbench workbench_;
  Preview preview_;
  std::vector<Source> sources_;  ///< The last draft's. One of them may be what makes the shot a sequence.
  std::unique_ptr<ShotInputs> shot_;
  std::vector<int> frames_on_disk_;
  std::string absence_;
  Pixels last_result_;
  std::int64_t serial_ = 0;
};

}  // namespace limn::tune
