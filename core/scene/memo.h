#pragma once

#include <any>
#include <functional>
#include <list>
#include <memory>
#include <mutex>

namespace limn {

/// Keeps the last few slow results that belong to one frame. Any number of threads may use it: one makes
/// a result, and the others wait for that.
class Memo {
 public:
  /// Enough for the occlusion and several sets of steadied lines, which take five each.
  static constexpr std::size_t capacity = 24;

  /// make(), or what the same call gave for an equal key. `key` holds all that make() depends on. It names passes by
  /// their shared pointers, as those never change.
  template <class Key, class Make>
  auto recall(const Key& key, const Make& make) {
    using Tagged = std::pair<Key, const Make*>;  // The type of `make` tells the callers apart.
    const auto matches = [&](const std::any& other) {
      const auto* known = std::any_cast<Tagged>(&other);
      return known != nullptr && known->first == key;
    };
    return std::any_cast<decltype(make())>(result_for(Tagged(key, nullptr), matches, [&] { return std::any(make()); }));
  }

  std::size_t size() const;

 private:
  struct Entry {
    std::any key, result;
    std::mutex making;
  };

  std::any result_for(std::any key, const std::function<bool(const std::any&)>& matches,
                      const std::function<std::any()>& make);

  mutable std::mutex mutex_;
  std::list<std::shared_ptr<Entry>> entries_;  ///< From the last that was used.
};

}  // namespace limn
