#include "core/passes/catalog.h"

#include <algorithm>

#include "core/text.h"

namespace limn {
namespace {

constexpr PassKind all_kinds[] = {PassKind::beauty, PassKind::depth,    PassKind::normal, PassKind::id,
                                  PassKind::albedo, PassKind::position, PassKind::decoy};
/// Blender's compositor writes a view layer that holds colour alone.
constexpr std::string_view composite = "Composite";

/// If `name` is `word`, alone or after a view layer, that view layer.
std::optional<std::string> view_layer_before(const std::string& name, std::string_view word) {
  const std::string lower = lower_case(name);
  if (word.starts_with('*')) {
    const std::size_t dot = lower.rfind('.');
    if (lower.find(word.substr(1, word.size() - 2), dot + 1) == std::string::npos) return std::nullopt;
    return dot == std::string::npos ? "" : name.substr(0, dot);
  }
  if (lower == word) return "";
  if (lower.ends_with("." + std::string(word))) return name.substr(0, name.size() - word.size() - 1);
  return std::nullopt;
}

bool mentions(const io::Header& header, std::string_view start) {
  const auto starts = [&](const auto& item) { return item.name.starts_with(start); };
  return start.empty() || std::any_of(header.parts.begin(), header.parts.end(), [&](const io::Part& part) {
           return std::any_of(part.channels.begin(), part.channels.end(), starts) ||
                  std::any_of(part.attributes.begin(), part.attributes.end(), starts);
         });
}

/// The channels that the layer would supply as that kind of pass; none if it has the wrong shape.
std::vector<int> channels_as(const Layer& layer, PassKind kind) {
  std::vector<int> channels = layer.in_order();
  switch (kind) {
    case PassKind::beauty:
      return !layer.pick("rgb").empty() || (!layer.pick("y").empty() && channels.size() < 3) ? channels
                                                                                             : std::vector<int>();
    case PassKind::depth: return layer.pick("z").empty() ? std::vector{channels.front()} : layer.pick("z");
    case PassKind::id: channels.resize(channels.size() < 3 ? 1 : 3); return channels;
    case PassKind::decoy: return channels;
    default: channels.resize(channels.size() < 3 ? 0 : 3); return channels;
  }
}

Found whole(const Layer& layer) { return {layer.part, layer.in_order(), layer.label()}; }

bool same_name(std::string_view a, std::string_view b) { return lower_case(a) == lower_case(b); }

}  // namespace

Catalog::Catalog(const io::Header& header)
    : header_(header), layers_(find_layers(header)), views_(find_views(layers_, header)) {
  for (const PassKind kind : {PassKind::beauty, PassKind::depth, PassKind::normal, PassKind::id}) {
    if (!view_layers_.empty()) break;
    for (const Layer& layer : layers_) {
      const std::optional<Match> found = match(layer, kind);
      if (!found || found->view_layer.empty()) continue;
      if (std::count(view_layers_.begin(), view_layers_.end(), found->view_layer) == 0)
        view_layers_.push_back(found->view_layer);
    }
  }
  if (!views_.empty()) view_ = views_.front();
  if (!view_layers_.empty()) view_layer_ = view_layers_.front();
}

bool Catalog::choose(std::string_view name) {
  for (const bool exactly : {true, false}) {
    for (auto [names, chosen] : {std::pair{&view_layers_, &view_layer_}, {&views_, &view_}}) {
      for (const std::string& known : *names) {
        if (exactly ? known != name : !same_name(known, name)) continue;
        *chosen = known;
        return true;
      }
    }
  }
  return false;
}

void Catalog::follow(const Found& pass) {
  for (const Layer& layer : layers_) {
    if (layer.part != pass.part || std::count(layer.channels.begin(), layer.channels.end(), pass.channels.front()) == 0)
      continue;
    if (!layer.view.empty()) view_ = layer.view;
    if (!owner(layer).empty()) view_layer_ = owner(layer);
  }
}

std::string Catalog::owner(const Layer& layer) const {
  std::string longest;
  for (const std::string& name : view_layers_) {
    if (name.size() > longest.size() && (layer.name.starts_with(name + ".") || layer.part_name.starts_with(name + ".")))
      longest = name;
  }
  return longest;
}

bool Catalog::in_scope(const Layer& layer) const {
  const std::string holder = owner(layer);
  const auto rendered =
      std::find_if(view_layers_.begin(), view_layers_.end(), [](const std::string& name) { return name != composite; });
  const bool lends_passes = view_layer_ == composite && rendered != view_layers_.end() && holder == *rendered;
  return in_view(layer) && (holder.empty() || holder == view_layer_ || lends_passes);
}

std::optional<Catalog::Match> Catalog::match(const Layer& layer, PassKind kind) const {
  if (channels_as(layer, kind).empty()) return std::nullopt;
  int rank = 0;
  for (const PassNames& row : pass_names()) {
    if (row.kind != kind) continue;
    for (const std::string_view word : split(row.names, ',')) {
      ++rank;
      for (const std::string* name : {&layer.name, &layer.part_name}) {
        const std::optional<std::string> view_layer = view_layer_before(*name, word);
        if (view_layer && mentions(header_, row.only_with)) return Match{&layer, &row, rank, *view_layer};
      }
    }
  }
  return std::nullopt;
}

bool Catalog::is_known(const Layer& layer) const {
  return std::any_of(std::begin(all_kinds), std::end(all_kinds),
                     [&](PassKind kind) { return match(layer, kind).has_value(); });
}

std::optional<Found> Catalog::best_of(const std::vector<Match>& matches, PassKind kind) const {
  const auto order = [&](const Match& m) {
    return std::pair(m.rank, !m.view_layer.empty() && m.view_layer != view_layer_);
  };
  const auto best = std::min_element(matches.begin(), matches.end(),
                                     [&](const Match& a, const Match& b) { return order(a) < order(b); });
  if (best == matches.end()) return std::nullopt;
  const auto label = [](const Layer& layer) {
    return layer.loose && !layer.part_name.empty() ? layer.part_name : layer.label();
  };
  Found found{best->layer->part, channels_as(*best->layer, kind), label(*best->layer)};
  if (best->row != nullptr) found.convention = best->row->convention;
  for (const Match& other : matches) {
    if (&other != &*best && order(other) == order(*best)) found.rivals.push_back(label(*other.layer));
  }
  return found;
}

std::optional<Found> Catalog::find(PassKind kind) const {
  std::vector<Match> matches;
  for (const Layer& layer : layers_) {
    if (!in_scope(layer)) continue;
    std::optional<Match> found = match(layer, kind);
    if (kind == PassKind::beauty && layer.label().empty() && !channels_as(layer, kind).empty())
      found = Match{&layer, nullptr, 0, ""};
    if (!found || match(layer, PassKind::decoy)) continue;
    if (kind == PassKind::depth && layer.loose && layer.part_name.empty()) {
      // A loose Z is the depth of whatever shares its part, so that must be the beauty.
      const std::optional<Found> beauty = find(PassKind::beauty);
      if (beauty && beauty->part != layer.part && found->rank > 1) continue;
    }
    matches.push_back(*found);
  }
  return matches.empty() ? guess(kind) : best_of(matches, kind);
}

std::optional<Found> Catalog::guess(PassKind kind) const {
  std::vector<Match> matches;
  for (const Layer& layer : layers_) {
    if (!in_scope(layer) || is_known(layer)) continue;
    // Bare channels in a part of any name come first. Cryptomatte's layers are numbered, and its preview is not.
    const auto numbers_it = [&](const Layer& other) {
      const std::string_view name = other.label();
      return name.ends_with("00") && other.channels.size() == 4 &&
             layer.label().starts_with(name.substr(0, name.size() - 2));
    };
    if (kind == PassKind::beauty && !channels_as(layer, kind).empty() &&
        std::none_of(layers_.begin(), layers_.end(), numbers_it)) {
      matches.push_back({&layer, nullptr, layer.name.empty() ? 0 : 1, ""});
    }
    static constexpr PassNames mitsuba{PassKind::depth, "", Convention::ray_depth};
    const std::string only = layer.components.size() == 1 && !layer.loose ? layer.components.front() : "";
    if (kind == PassKind::depth && (only == "z" || only == "t"))
      matches.push_back({&layer, only == "t" ? &mitsuba : nullptr, 0, ""});
    if (kind == PassKind::id && only == "i") matches.push_back({&layer, nullptr, 0, ""});
  }
  std::optional<Found> found = best_of(matches, kind);
  if (found) found->guessed = layers_.size() > 1;
  return found;
}

std::optional<Found> Catalog::named(std::string_view name) const {
  const auto search = [&](auto is_name, bool scoped) -> std::optional<Found> {
    const auto either = [&](const std::string& known) {
      return is_name(known) || (known.starts_with(view_layer_ + ".") && is_name(known.substr(view_layer_.size() + 1)));
    };
    for (const Layer& layer : layers_) {
      if (scoped && !in_view(layer)) continue;
      const io::Part& part = header_.parts[layer.part];
      if (either(layer.name) || either(layer.part_name) || is_name(layer.view + "." + layer.name) ||
          (!layer.part_name.empty() && is_name(part.name))) {
        return whole(layer);
      }
      for (const int channel : layer.channels) {
        const std::string& full = part.channels[channel].name;
        if (either(full) || is_name(part.name + "." + full)) return Found{layer.part, {channel}, full};
      }
    }
    return std::nullopt;
  };
  for (const bool scoped : {true, false}) {
    if (auto found = search([&](std::string_view known) { return known == name; }, scoped)) return found;
    if (auto found = search([&](std::string_view known) { return same_name(known, name); }, scoped)) return found;
  }
  for (const Layer& layer : layers_) {
    if (same_name(header_.parts[layer.part].name, name)) return whole(layer);
  }
  std::optional<Found> beauty = find(PassKind::beauty);
  const std::string letters = beauty && beauty->channels.size() < 3 ? "ya" : "rgba";
  if (beauty && (same_name(name, "rgba") || same_name(name, "rgb"))) return beauty;
  const std::size_t component = name.size() == 1 ? letters.find(lower_case(name)) : std::string::npos;
  if (beauty && component < beauty->channels.size())
    return Found{beauty->part, {beauty->channels[component]}, std::string(name)};
  return std::nullopt;
}

std::optional<Found> Catalog::main_layer() const {
  std::vector<const Layer*> scoped;
  for (const Layer& layer : layers_) {
    if (in_scope(layer)) scoped.push_back(&layer);
  }
  if (scoped.size() == 1 || (!scoped.empty() && scoped.front()->label().empty())) return whole(*scoped.front());
  return std::nullopt;
}

std::vector<std::string> Catalog::labels() const {
  std::vector<std::string> labels;
  for (const Layer& layer : layers_) {
    if (in_view(layer)) labels.push_back(layer.label().empty() ? "RGBA" : layer.label());
  }
  return labels;
}

}  // namespace limn
