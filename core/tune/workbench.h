#pragma once

#include <filesystem>
#include <functional>
#include <mutex>

#include "core/tune/toml_merge.h"

namespace limn::tune {

/// The unsaved work on one recipe. It is kept in the user's state folder under the recipe's real path, so every tab and
/// every run of limn tune shares it. Any thread may use it.
class Workbench {
 public:
  /// What one page has done since it last heard.
  struct Change {
    std::string from, text;  ///< The work as it then was, and as the page now has it.
    std::string base;        ///< The recipe's text that `from` goes on from.
    Choices choices{};
    bool reopens = false;  ///< Go back to that base, so that conflicts that were settled since are asked again.
  };

  struct State {
    std::string from, text, base;  ///< For the page's next Change.
    std::optional<std::string> on_disk{};
    std::vector<Conflict> conflicts{};  ///< Until each has a choice, what the other side wrote stays out of `text`.
    std::string problem{};              ///< Why the recipe cannot be read, or the work cannot be kept.
  };

  explicit Workbench(std::filesystem::path recipe) : recipe_(std::move(recipe)) {}

  /// None if there is no such file. Throws a usage Error if it is no text.
  std::optional<std::string> recipe_on_disk() const;
  /// Merges the change into the kept work, and into that whatever has become of the recipe's file.
  State sync(const Change& change);
  /// Then writes the recipe, unless there are conflicts or `check` throws.
  State save(const Change& change, const std::function<void(const std::string& text)>& check);

 private:
  struct Work {
    std::string base, text;
    bool operator==(const Work&) const = default;
  };

  std::filesystem::path file() const;
  std::optional<Work> kept() const;
  /// Returns why it could not, or nothing.
  std::string keep(const Work& work);

  std::filesystem::path recipe_;
  std::optional<Work> unwritten_;  ///< Stands in for the file while that cannot be written.
  std::recursive_mutex mutex_;
};

}  // namespace limn::tune
