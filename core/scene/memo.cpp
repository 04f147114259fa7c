#include "core/scene/memo.h"

#include <algorithm>

#include "core/base/threads.h"

namespace limn {

std::size_t Memo::size() const {
  const std::lock_guard lock(mutex_);
  return entries_.size();
}

std::any Memo::result_for(std::any key, const std::function<bool(const std::any&)>& matches,
                          const std::function<std::any()>& make) {
  std::unique_lock lock(mutex_);
  const auto known = std::ranges::find_if(entries_, [&](const auto& entry) { return matches(entry->key); });
  if (known != entries_.end()) {
    entries_.splice(entries_.begin(), entries_, known);
  } else {
    entries_.emplace_front(std::make_shared<Entry>())->key = std::move(key);
    if (entries_.size() > capacity) entries_.pop_back();
  }
  const std::shared_ptr<Entry> entry = entries_.front();
  lock.unlock();
  exclusively(entry->making, [&] {
    if (!entry->result.has_value()) entry->result = make();
  });
  return entry->result;
}

}  // namespace limn
